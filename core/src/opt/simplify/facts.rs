//! Uses inside a branch what its condition says, and after a guard what getting past it says.
//!
//! ```text
//! if (mode == 2) { if (mode > 0) A else B }   =>   if (mode == 2) { A }
//! ```
//!
//! It is legal wherever the test has passed, since a value never changes.

use crate::ir::{Module, Op, Rewriter, Value};
use crate::language::{Math, Stage, Type};

/// Only so many of the innermost facts are searched for an opposite comparison.
const SEARCHED: usize = 16;

/// The values that the rewriter replaces by constants for now.
#[derive(Default)]
pub struct Facts {
    assumed: Vec<Value>,
}

impl Facts {
    pub fn count(&self) -> usize {
        self.assumed.len()
    }

    /// Keeps the oldest `count` facts.
    pub fn forget(&mut self, r: &mut Rewriter, count: usize) {
        for value in self.assumed.drain(count..) {
            r.assume(value, None);
        }
    }

    pub fn learn(&mut self, r: &mut Rewriter, condition: Value, holds: bool) {
        let truth = r.boolean(holds);
        if !self.assume(r, condition, truth) {
            return;
        }
        let operands = r.operands(condition).to_vec();
        match (r.op(condition), holds) {
            (Op::Math(Math::Not), _) => self.learn(r, operands[0], !holds),
            (Op::Math(Math::And), true) | (Op::Math(Math::Or), false) => {
                self.learn(r, operands[0], holds);
                self.learn(r, operands[1], holds);
            }

            (Op::Math(Math::Equal), true) | (Op::Math(Math::NotEqual), false)
                if can_stand_for(r, operands[1], operands[0]) =>
            {
                self.assume(r, operands[0], operands[1]);
            }
            _ => {}
        }
    }

    fn assume(&mut self, r: &mut Rewriter, value: Value, constant: Value) -> bool {
        let is_new = !r.is_floating(value) && r.resolve(value) == value;
        if is_new {
            r.assume(value, Some(constant));
            self.assumed.push(value);
        }
        is_new
    }

    /// The outcome of a comparison whose opposite is known.
    pub fn decide(&self, r: &mut Rewriter, value: Value) -> Option<Value> {
        let (Op::Math(comparison), Type::BOOL) = (r.op(value), r.ty(value)) else {
            return None;
        };
        let minds_nan = r.ty(r.operand(value, 0)).is_float();
        let opposite = Op::Math(comparison.opposite(minds_nan)?);
        let is_opposite = |&&known: &&Value| {
            r.op(known) == opposite
                && r.operands(known) == r.operands(value)
                && r[known].precision == r[value].precision
        };
        let known = self.assumed.iter().rev().take(SEARCHED).find(is_opposite)?;
        let holds = r.constant_bool(r.resolve(*known))?;
        Some(r.boolean(!holds))
    }
}

/// Whether `constant` may replace a value that equals it.
fn can_stand_for(module: &Module, constant: Value, value: Value) -> bool {
    // A tessellation control stage must index its outputs by `gl_InvocationID` itself.
    let is_invocation = module.target.stage == Stage::TessControl
        && module
            .loaded(value)
            .is_some_and(|id| module[id].is_builtin());
    // Equal floats may still differ in the sign of zero, or in what a precision dropped.
    module.constant(constant).is_some() && !module.ty(value).is_float() && !is_invocation
}
