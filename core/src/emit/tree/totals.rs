//! Updates a running total right after each texture sample that it takes in.
//!
//! ```text
//! a = texture(..); b = texture(..); c = texture(..); color = a * a + b * b + c * c;
//!     =>   a = texture(..); t = a * a;   b = texture(..); t += b * b;   c = texture(..); ..
//! ```
//!
//! As one expression, the sum would be computed after the last sample, and all samples would occupy
//! registers until then. A statement for each step is not enough, as Mesa moves a variable that is
//! assigned once to its use. So all steps are assigned to the same variable.

use crate::arena::Table;
use crate::ir::{Exactness, Module, Op, Value};
use crate::language::Shape;

/// Estimates register pressure. It must be told of a function's expressions in their order.
#[derive(Default)]
pub struct Pressure {
    /// How many components of variables each expression reads.
    held: Table<Value, usize>,
    has_lookup: Table<Value, bool>,
    /// The position of the last statement so far that samples a texture.
    last_lookup: u32,
}

impl Pressure {
    pub fn start_function(&mut self) {
        self.last_lookup = 0;
    }

    pub fn note_operand(&mut self, module: &Module, user: Value, operand: Value, is_inline: bool) {
        if is_inline {
            self.held[user] += self.held[operand];
            self.has_lookup[user] |= self.has_lookup[operand];
        } else if !module.is_floating(operand) {
            self.held[user] += components(module, operand);
        }
        match module.op(user) {
            Op::Intrinsic(_) => self.has_lookup[user] = true,
            Op::Swizzle(_) => self.held[user] = self.held[user].min(components(module, user)),
            _ => {}
        }
    }

    pub fn note_statement(&mut self, value: Value, position: u32) {
        if self.has_lookup[value] {
            self.last_lookup = self.last_lookup.max(position);
        }
    }

    /// Whether `step`, which is at `position`, is a running total that its only user should update.
    pub fn is_total(&self, module: &Module, step: Value, position: u32, user: Value) -> bool {
        let computes = |value: Value| {
            matches!(module.op(value), Op::Math(_) | Op::Select)
                // A driver groups an invariant sum by how it is printed, so unrelated texture
                // samples must not change how we print it.
                && module[value].exactness != Exactness::Invariant
        };
        let is_renamed =
            || matches!((module[step].name, module[user].name), (Some(a), Some(b)) if a != b);
        self.last_lookup > position
            && computes(step)
            && computes(user)
            && module.ty(step) == module.ty(user)
            && module.ty(step).shape().is_some()
            && self.held[step] >= components(module, step)
            && !is_renamed()
    }
}

fn components(module: &Module, value: Value) -> usize {
    module.ty(value).shape().map_or(0, Shape::components)
}
