//! Moves to run time what WGSL would refuse to compute from constants and overrides.
//!
//! WGSL makes an error of an overflow, a division by zero or an operand out of range if it can see it,
//! even in code that never runs. In GLSL the result is only infinite or undefined. An operand that has
//! passed through a variable no longer counts as a constant:
//!
//! ```text
//! n / 0   =>   var t = 0; n / t
//! ```
//!
//! WGSL has no literal for an infinity or a NaN either, so those are made from their bits.

use crate::arena::Table;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{Action, Bits, FunctionId, Module, Op, Rewrite, Rewriter, Value, fold};
use crate::language::{Math, Precision, Scalar, Storage, Type};
use crate::opt::Settings;
use crate::sort::sorted_set;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let has_moved = move_initializers(module);
    let needed = Vec::from_iter(
        module
            .reachable_functions()
            .into_iter()
            .map(|it| (it, floating_uses(module, it))),
    );
    let (mut r, mut guards) = (Rewriter::new(module), Guards::default());
    for (function, floating) in needed {
        guards.floating = floating;
        r.rewrite(&mut guards, function);
    }
    has_moved || r.changed
}

/// Turns each initializer that is no plain literal into a store at the start of `main`.
fn move_initializers(module: &mut Module) -> bool {
    let mut moved = Vec::new();
    for id in module.variables.handles() {
        if module[id].storage == Storage::Private
            && module[id]
                .initializer
                .is_some_and(|it| needs_code(module, it))
        {
            moved.extend(module[id].initializer.take().map(|value| (id, value)));
        }
    }
    if !moved.is_empty() {
        module.prepend(|b| {
            moved
                .iter()
                .for_each(|&(id, value)| b.store_variable(id, value))
        });
    }
    !moved.is_empty()
}

/// Whether a floating value is an expression, or a constant that has no literal.
fn needs_code(module: &Module, value: Value) -> bool {
    fn is_finite(module: &Module, constant: fold::Operand) -> bool {
        match constant.ty.scalar() {
            Some(scalar) => constant
                .bits
                .iter()
                .all(|&bits| fold::number(scalar, bits).is_finite()),
            None => (0..module.types.part_count(constant.ty).unwrap_or(0))
                .filter_map(|index| fold::part(&module.types, constant, index))
                .all(|part| is_finite(module, part)),
        }
    }
    match module.constant(value) {
        Some(bits) => !is_finite(
            module,
            fold::Operand {
                ty: module.ty(value),
                bits,
            },
        ),
        None => module.operand_count(value) > 0,
    }
}

/// The floating values that a function uses, and that need code.
fn floating_uses(module: &Module, function: FunctionId) -> Vec<Value> {
    let (body, mut used) = (&module[function].body, Vec::new());
    each_stmt(body, &mut |stmt| used.extend(module.direct_uses(stmt)));
    each_block(body, &mut |block| {
        used.extend(module.exit_values(&block.exit))
    });
    used.retain(|&value| module.is_floating(value) && needs_code(module, value));
    sorted_set(used)
}

#[derive(Default)]
struct Guards {
    /// The floating values of the current function.
    floating: Vec<Value>,
    /// The instructions that WGSL takes for constants, if they are printed inside their users.
    is_constant: Table<Value, bool>,
}

impl Rewrite for Guards {
    fn start(&mut self, r: &mut Rewriter) {
        for value in std::mem::take(&mut self.floating) {
            let computed = self.compute(r, value);
            r.replace(value, computed);
        }
    }

    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        self.guard(r, value);
        Action::Keep
    }
}

impl Guards {
    /// Builds a floating value from instructions, if it needs them.
    fn compute(&mut self, r: &mut Rewriter, value: Value) -> Value {
        if !needs_code(r, value) {
            return value;
        }
        let (op, ty) = (r.op(value), r.ty(value));
        let (op, operands) = match r.constant(value) {
            Some(&[bits]) if ty.is_scalar() => return from_bits(r, ty, bits),
            Some(_) => (
                Op::Construct,
                (0..r.types.part_count(ty).unwrap_or(0))
                    .map(|index| constant_part(r, value, index))
                    .collect(),
            ),
            None => (op, r.operands(value).to_vec()),
        };
        let operands = Vec::from_iter(operands.into_iter().map(|operand| self.compute(r, operand)));
        let copy = r.add(op, ty, Precision::None, &operands);
        self.guard(r, copy);
        r.append(copy)
    }

    /// Lets one operand of a detached instruction pass through a variable, if WGSL could refuse it.
    fn guard(&mut self, r: &mut Rewriter, value: Value) {
        let op = r.op(value);
        let is_constant =
            |&it: &Value| self.is_constant[it] || r.is_floating(it) && !r.op(it).is_place();
        let is_folded = (op.is_move() || matches!(op, Op::Math(_) | Op::Convert | Op::Select))
            && r.operands(value).iter().all(is_constant);
        let checked = checked_operands(r, value);
        let is_checked = !checked.is_empty()
            && checked
                .iter()
                .all(|&index| is_constant(&r.operand(value, index)));
        if is_checked && !passes_check(r, value, checked) {
            r.copy_operand(value, checked[0], Precision::None);
        } else if is_folded && can_fail(r, value) {
            r.copy_operand(value, 0, Precision::None);
        } else {
            self.is_constant[value] = is_folded;
        }
    }
}

fn constant_part(module: &mut Module, whole: Value, index: u32) -> Value {
    let constant = fold::Operand {
        ty: module.ty(whole),
        bits: module.constant(whole).unwrap_or_default(),
    };
    let part = fold::part(&module.types, constant, index).expect("the index is in range");
    let (ty, bits) = (part.ty, part.bits.to_vec());
    module.add_constant(ty, &bits)
}

fn from_bits(r: &mut Rewriter, ty: Type, bits: Bits) -> Value {
    let scalar = ty.scalar().unwrap_or(Scalar::Float);
    let word = r.add_constant(
        Type::UINT,
        &[(fold::number(scalar, bits) as f32).to_bits().into()],
    );
    let held = r.add(Op::Copy, Type::UINT, Precision::None, &[word]);
    let held = r.append(held);
    let float = r.math(Math::UintBitsToFloat, &[held], Precision::None);
    r.convert(float, scalar, Precision::None)
}

/// Whether some constant operands make the operation an error.
fn can_fail(module: &Module, value: Value) -> bool {
    use Math::*;
    match module.op(value) {
        Op::Math(Add | Sub | Mul | Neg) => module.ty(value).is_float(),
        Op::Math(math) => {
            !math.is_comparison()
                && !matches!(
                    math,
                    Not | And | Or | BitNot | BitAnd | BitOr | BitXor | Min | Max
                )
        }
        Op::Convert => {
            module.scalar(value) == Scalar::Half || module.ty(module.operand(value, 0)).is_float()
        }
        _ => false,
    }
}

/// The operands that WGSL checks if all of them are constants, whatever the others are.
fn checked_operands(module: &Module, value: Value) -> &'static [usize] {
    use Math::*;
    match module.op(value) {
        Op::Math(Div | Rem) if !module.ty(value).is_float() => &[1],
        Op::Math(Shl | Shr | Ldexp) | Op::Element | Op::ElementPlace => &[1],
        Op::Math(SmoothStep) => &[0, 1],
        Op::Math(Clamp | BitfieldExtract) => &[1, 2],
        Op::Math(BitfieldInsert) => &[2, 3],
        _ => &[],
    }
}

/// Whether the `checked` operands are literals that WGSL accepts.
fn passes_check(module: &Module, value: Value, checked: &[usize]) -> bool {
    use Math::*;
    let lane_of = |index: usize, lane: usize| {
        let operand = module.operand(value, checked[index.min(checked.len() - 1)]);
        let lanes = module.constant(operand)?;
        Some(fold::number(
            module.scalar(operand),
            lanes[lane.min(lanes.len() - 1)],
        ))
    };
    (0..4).all(|lane| {
        let (Some(first), Some(last)) = (lane_of(0, lane), lane_of(1, lane)) else {
            return false;
        };
        match module.op(value) {
            Op::Math(Div | Rem) => first != 0.0,
            Op::Math(Shl | Shr) => (0.0..32.0).contains(&first),
            Op::Math(Ldexp) => first <= 16.0,
            Op::Math(SmoothStep) => first < last,
            Op::Math(Clamp) => first <= last,
            Op::Math(_) => first >= 0.0 && last >= 0.0 && first + last <= 32.0,
            // The builder keeps an index below a known length. An override may make an array shorter.
            _ => {
                let array = module.ty(module.operand(value, 0));
                first == 0.0
                    || module.types.part_count(array) == module.types.specialized_count(array)
            }
        }
    })
}
