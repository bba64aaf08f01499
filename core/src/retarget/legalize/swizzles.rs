//! Moves swizzles to the operands of the chains of sums and products that feed `gl_Position`.
//!
//! ```text
//! (a + b).y + c   =>   a.y + b.y + c
//! ```
//!
//! The pass `narrow` does this anyway in a program that needs no other component. Two programs that
//! share a position must compute it alike, so it has to happen in all. It is legal because sums and
//! products work component by component.

use crate::ir::{Action, Exactness, Module, Op, Rewriter, Swizzle, Value};
use crate::opt::exactness::feeding_position;
use crate::opt::{Settings, dce};

/// How far down a chain a swizzle is carried.
const MAX_DEPTH: u32 = 3;

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    let has_swizzled_part = |&user: &Value| {
        let mut operands = module.operands(user).iter();
        matches!(module[user].exactness, Exactness::Invariant)
            && operands.any(|&operand| swizzled_part(module, user, operand).is_some())
    };
    if !module.instructions().iter().any(has_swizzled_part) {
        return false;
    }
    let feeds_position = feeding_position(module);
    let changed = module.rewrite(&mut |r: &mut Rewriter, user| {
        if feeds_position[user] {
            swizzle_inside(r, user, MAX_DEPTH);
        }
        Action::Keep
    });
    if changed {
        dce::run(module, settings);
    }
    changed
}

fn swizzled_part(module: &Module, user: Value, operand: Value) -> Option<(Value, Swizzle)> {
    let Op::Swizzle(swizzle) = module.op(operand) else {
        return None;
    };
    let part = module.operand(operand, 0);
    continues(module, user, part).then_some((part, swizzle))
}

fn swizzle_inside(r: &mut Rewriter, user: Value, depth: u32) {
    for index in 0..r.operand_count(user) {
        let operand = r.operand(user, index);
        let Some((part, swizzle)) = swizzled_part(r, user, operand).filter(|_| depth > 0) else {
            continue;
        };
        let picked = r.duplicate(part);
        r[picked].ty = r.ty(operand);
        for position in 0..r.operand_count(part) {
            let term = r.operand(part, position);
            if r.ty(term).is_vector() {
                let term = r.swizzle(term, swizzle);
                r.set_operand(picked, position, term);
            }
        }
        swizzle_inside(r, picked, depth - 1);
        let picked = r.insert(picked);
        r.set_operand(user, index, picked);
        r.changed = true;
    }
}

/// Whether `user` and its operand `part` form a chain that a driver may regroup, as `(a + b) + c`.
pub fn continues(module: &Module, user: Value, part: Value) -> bool {
    use crate::language::Math::{Add, MatrixProduct, Mul, Sub};
    let (outer, inner) = (&module[user], &module[part]);
    let is_associative = match (outer.op, inner.op) {
        (Op::Math(Add | Sub), Op::Math(Add | Sub)) | (Op::Math(Mul), Op::Math(Mul)) => {
            inner.ty.is_float() && !inner.ty.is_matrix()
        }
        (Op::Math(MatrixProduct), Op::Math(MatrixProduct)) => inner.ty.is_matrix(),
        _ => false,
    };
    is_associative && outer.precision == inner.precision && !module.is_floating(part)
}
