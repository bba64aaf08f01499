//! GLSL 1.10 and ES 1.00 have no array constructor, so such a value is put together in a variable.
//! It is legal anywhere, as a copy changes no value.

use crate::ir::{Action, Edge, Inst, Module, Op, Rewrite, Rewriter, Value};
use crate::language::{Fact, Feature};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    if module.target.offers(Feature::ArrayValues) || module.types.arrays.len() == 0 {
        return false;
    }
    module.rewrite(&mut InVariables)
}

struct InVariables;

impl Rewrite for InVariables {
    /// Fills each constant array once, at the start of the function, and not wherever it is read.
    fn start(&mut self, r: &mut Rewriter) {
        for user in r.instructions_of(r.function).to_vec() {
            if let (Op::Element, &[table, _]) = (r.op(user), r.operands(user))
                && r.constant(table).is_some()
                && r.types.contains_array(r.ty(table))
            {
                let precision = r[user].precision;
                r.copy_operand(user, 0, precision);
            }
        }
    }

    /// In ES 1.00, an array that a loop carries uses one variable in all iterations, as the loop's
    /// header has no room for a copy. A new value that reads the old one must not see it half
    /// assigned.
    fn edge(&mut self, r: &mut Rewriter, edge: Edge) {
        if !r.target.version.has(Fact::OnlyCountedLoops) {
            return;
        }
        for position in 0..r[edge].args.len() {
            let arg = r[edge].args[position];
            let Inst {
                op, ty, precision, ..
            } = r[arg];
            if r.types.contains_array(ty) && !r.is_floating(arg) && op != Op::Merge {
                let copy = r.add(Op::Copy, ty, precision, &[arg]);
                r[edge].args[position] = r.append(copy);
                r.changed = true;
            }
        }
    }

    fn inst(&mut self, r: &mut Rewriter, user: Value) -> Action {
        hold_constructed_arrays(r, user)
    }
}

fn hold_constructed_arrays(r: &mut Rewriter, user: Value) -> Action {
    for index in 0..r.operand_count(user) {
        let operand = r.operand(user, index);
        let is_constructed = matches!(r.op(operand), Op::Construct | Op::Constant(_));
        let is_part = r.op(user) == Op::Construct;
        if is_constructed && !is_part && r.types.contains_array(r.ty(operand)) {
            let precision = r[operand].precision;
            r.copy_operand(user, index, precision);
        }
    }
    Action::Keep
}
