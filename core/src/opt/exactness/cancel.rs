//! Finds the sums in which a term cancels itself, as in `t - (t - x)` or `(big + y) - big`. Such
//! code is written for the sake of its rounding error. So it must not move to another stage or to
//! the application, where the error would be different.

use crate::arena::Table;
use crate::ir::{Lane, Module, Op, Rate, Uniformity, Value};
use crate::language::Math;

/// A set of *terms*, with one bit for each. A term is a component of a value that is not itself a
/// sum, product, quotient or negation. With more than 128 terms, some share a bit, and we find more
/// sums than there are.
type Terms = u128;

/// The cancelling sums among `instructions`, and the sums, products and quotients that feed them.
pub fn feeding_cancelling_sums(module: &Module, instructions: &[Value]) -> Table<Value, bool> {
    let mut terms = TermsOf {
        module,
        uniformity: &module.uniformity(),
        known: Table::default(),
        next_bit: 0,
    };
    let mut feeds: Table<Value, bool> = Table::default();
    for &value in instructions {
        if is_linear(module, value) {
            feeds[value] = terms.combine(value);
        }
    }
    for &value in instructions.iter().rev() {
        if feeds[value] && (is_linear(module, value) || module.op(value).is_move()) {
            for &operand in module.operands(value) {
                feeds[operand] = true;
            }
        }
    }
    feeds
}

fn is_linear(module: &Module, value: Value) -> bool {
    use Math::*;
    let ty = module.ty(value);
    matches!(module[value].op, Op::Math(Neg | Add | Sub | Mul | Div))
        && ty.is_float()
        && !ty.is_matrix()
}

struct TermsOf<'a> {
    module: &'a Module,
    uniformity: &'a Uniformity,
    known: Table<Value, [Terms; 4]>,
    next_bit: u32,
}

impl TermsOf<'_> {
    /// Works out the terms of each component of an operation. Says whether it is a sum whose
    /// operands share a term.
    fn combine(&mut self, value: Value) -> bool {
        let module = self.module;
        let is_sum = matches!(module.op(value), Op::Math(Math::Add | Math::Sub));
        let mut meets = false;
        for lane in 0..module.width(value) {
            let mut all = 0;
            let is_uniform = |value| self.uniformity.rate_of_lane(value, lane) == Rate::Uniform;
            for &operand in module.operands(value) {
                // In `x * gain + y * gain`, the uniform only scales the terms and is not one itself.
                if !is_sum && is_uniform(operand) && !is_uniform(value) {
                    continue;
                }
                let terms = self.of(module.lane(operand, lane));
                meets |= is_sum && all & terms != 0;
                all |= terms;
            }
            self.known[value][lane as usize] = all;
        }
        meets
    }

    /// The terms of one component. If it has none yet, it becomes a term itself.
    fn of(&mut self, lane: Lane) -> Terms {
        let Lane::Of(value, lane) = lane else {
            return 0;
        };
        let terms = &mut self.known[value][lane as usize];
        if *terms == 0 {
            *terms = 1 << (self.next_bit % Terms::BITS);
            self.next_bit += 1;
        }
        *terms
    }
}
