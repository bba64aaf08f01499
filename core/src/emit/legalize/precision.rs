//! In the IR an operation carries its precision. In ES it takes that of its most precise operand,
//! so where the two differ an operand is copied to a variable of the right precision:
//!
//! ```text
//! highp add(3000.0, mediump x)   =>   highp float t = 3000.0;  t + x
//! ```

use super::best_precision;
use crate::arena::Table;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{Action, Exit, Module, Op, Rewriter, Stmt, Value, fold};
use crate::language::{Behavior, Math, Precision, Scalar, Type};

pub fn preserve(module: &mut Module, repeated: &Table<Value, bool>) {
    module.rewrite(&mut |r: &mut Rewriter, value| {
        match r.op(value) {
            Op::Select | Op::Construct | Op::Swizzle(_) | Op::Resize => {
                r[value].precision = highest(r, r.operands(value));
            }
            _ if !repeated[value] && r[value].precision != Precision::None => convert(r, value),
            _ => {}
        }
        Action::Keep
    });
    settle_unqualified(module);
}

impl Module {
    /// Whether ES gives values of this type a precision.
    pub(in crate::emit) fn takes_precision(&self, ty: Type) -> bool {
        match self.types.innermost(ty) {
            Type::Basic(shape) => {
                matches!(shape.scalar, Scalar::Float | Scalar::Int | Scalar::Uint)
            }
            other => matches!(other, Type::Opaque(_)),
        }
    }
}

/// The precision that an operand has in the text.
fn printed(module: &Module, value: Value) -> Precision {
    match module.takes_precision(module.ty(value)) && !module.is_floating(value) {
        true => module[value].precision,
        false => Precision::None,
    }
}

fn highest(module: &Module, values: &[Value]) -> Precision {
    let precisions = values.iter().map(|&value| printed(module, value));
    precisions.max().unwrap_or_default()
}

/// How many operands, from the first on, decide the precision of an operation.
fn deciding_operands(module: &Module, value: Value) -> usize {
    match module.op(value) {
        Op::Math(math) if math.has_fixed_precision() => 0,
        Op::Math(Math::Shl | Math::Shr | Math::BitfieldExtract) | Op::Convert => 1,
        Op::Math(Math::BitfieldInsert | Math::Choose) => 2,
        Op::Math(_) => module.operand_count(value),
        Op::Intrinsic(intrinsic) if intrinsic.behavior == Behavior::Derivative => 1,
        _ => 0,
    }
}

fn convert(r: &mut Rewriter, value: Value) {
    let (wanted, count) = (r[value].precision, deciding_operands(r, value));
    if count == 0 {
        return;
    }
    if !r.takes_precision(r.ty(r.operand(value, 0))) {
        return r[value].precision = Precision::None;
    }
    // Integers give the same results at a higher precision, and gain no speed at a lower one.
    for index in 0..count {
        let operand = r.operand(value, index);
        if printed(r, operand) > wanted && r.ty(operand).is_float() {
            copy_operand(r, value, index);
        }
    }
    let operands = &r.operands(value)[..count];
    if highest(r, operands) < wanted && !is_same_at_any_precision(r, value) {
        let variable = operands.iter().position(|&operand| !r.is_floating(operand));
        copy_operand(r, value, variable.unwrap_or(0));
    }
}

/// A comparison rounds nothing, so only a constant that a lower precision cannot hold matters.
fn is_same_at_any_precision(module: &Module, value: Value) -> bool {
    let is_small = |&operand: &Value| match (module.constant(operand), module.ty(operand).scalar())
    {
        (Some(bits), Some(scalar)) => bits.iter().all(|&bits| {
            let number = fold::number(scalar, bits).abs();
            number.fract() == 0.0 && number <= if scalar.is_float() { 1.0 } else { 127.0 }
        }),
        _ => !module.is_floating(operand),
    };
    module.ty(value).scalar() == Some(Scalar::Bool) && module.operands(value).iter().all(is_small)
}

fn copy_operand(r: &mut Rewriter, user: Value, index: usize) {
    let operand = r.operand(user, index);
    let (ty, precision) = (r.ty(operand), r[user].precision);
    let copy = r.add(Op::Copy, ty, precision, &[operand]);
    r[copy].name = r[operand].name;
    let copy = r.append(copy);
    r.set_operand(user, index, copy);
}

/// A value such as `c ? 1.0 : 2.0` has no precision, but a variable that holds it needs one: the
/// highest among its users.
fn settle_unqualified(module: &mut Module) {
    let best = best_precision(module);
    let mut wanted: Table<Value, Precision> = Table::default();
    let mut values = Vec::new();
    for function in module.reachable_functions() {
        let body = &module[function].body;
        each_block(body, &mut |block| {
            if let Exit::Jump(edge) = block.exit {
                let params = &module[module[edge].target].params;
                for (&arg, &param) in module[edge].args.iter().zip(params) {
                    wanted[arg] = wanted[arg].max(module[param].precision);
                }
            }
        });
        each_stmt(body, &mut |stmt| match stmt {
            Stmt::Inst(value) => values.push(*value),
            _ => values.extend(
                stmt.labels()
                    .iter()
                    .flat_map(|&label| &module[label].params),
            ),
        });
    }
    for value in values.into_iter().rev() {
        if module[value].precision == Precision::None && module.takes_precision(module.ty(value)) {
            module[value].precision = match wanted[value] {
                Precision::None => best,
                precision => precision,
            };
        }
        let need = match module.op(value) {
            Op::Store(_) => module[module.operand(value, 0)].precision,
            Op::Intrinsic(_) | Op::Call(_) => best,
            _ => module[value].precision,
        };
        for &operand in module.operands(value) {
            wanted[operand] = wanted[operand].max(need);
        }
    }
}
