//! Finds the values that the host can compute, and their formulas.

use crate::api::{Formula, Operation};
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{Module, Op, Rate, Value};
use crate::language::{Math, Scalar, Type};
use crate::opt;
use crate::opt::exactness::cancel::feeding_cancelling_sums;

/// A formula is a tree, in which a value that is used twice stands twice. This bounds its size.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, Default)]
struct Size {
    steps: usize,
    /// What the GPU no longer does.
    operations: usize,
}

pub struct Computable<'m> {
    pub module: &'m Module,
    artifacts: &'m Artifacts,
    sizes: Table<Value, Option<Size>>,
}

impl<'m> Computable<'m> {
    /// All but what is exact, or feeds a sum that cancels.
    pub fn inexact(module: &'m Module, artifacts: &'m Artifacts) -> Computable<'m> {
        let cancels = feeding_cancelling_sums(module, module.instructions());
        Computable::new(module, artifacts, &|value| {
            !module[value].is_exact() && !cancels[value]
        })
    }

    /// Of arithmetic, it takes only what `may_move`.
    pub fn new(
        module: &'m Module,
        artifacts: &'m Artifacts,
        may_move: &dyn Fn(Value) -> bool,
    ) -> Computable<'m> {
        let sizes = Table::default();
        let mut computable = Computable {
            module,
            artifacts,
            sizes,
        };
        let uniformity = module.uniformity();
        for &value in module.instructions() {
            let is_barred = matches!(module.op(value), Op::Math(_)) && !may_move(value);
            if uniformity.rate(value) == Rate::Uniform && !is_barred {
                computable.sizes[value] = computable.measure(value);
            }
        }
        computable
    }

    pub fn contains(&self, value: Value) -> bool {
        self.sizes[value].is_some()
    }

    /// The operations in the formula of a value, if it has one.
    pub fn operations(&self, value: Value) -> Option<usize> {
        Some(self.sizes[value]?.operations)
    }

    fn measure(&self, value: Value) -> Option<Size> {
        let module = self.module;
        let mut size = Size {
            steps: 1,
            operations: 0,
        };
        if module.op(value) == Op::Load {
            return uniform(module, self.artifacts, module.operand(value, 0)).map(|_| size);
        }
        operation(module, value)?;
        for &operand in arguments(module, value) {
            let is_constant =
                module.constant(operand).is_some() && operation(module, operand).is_some();
            let own = self.sizes[operand].or(is_constant.then(Size::default))?;
            size.steps += own.steps;
            size.operations += own.operations;
        }
        // These two are modifiers of an operand on every GPU.
        if !matches!(module.op(value), Op::Math(Math::Neg | Math::Abs)) {
            size.operations += opt::operations(module, value);
        }
        (size.steps <= MAX_STEPS).then_some(size)
    }

    pub fn formula(&self, value: Value) -> Option<Formula> {
        let module = self.module;
        if module.op(value) == Op::Load {
            return uniform(module, self.artifacts, module.operand(value, 0));
        }
        let operands = arguments(module, value).iter();
        Some(Formula {
            shape: module.ty(value).shape()?,
            operation: operation(module, value)?,
            operands: operands
                .map(|&own| self.formula(own))
                .collect::<Option<_>>()?,
        })
    }
}

fn is_floats(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::Float)
}

/// The operands, but for an index.
fn arguments(module: &Module, value: Value) -> &[Value] {
    match module.op(value) {
        Op::Element => &module.operands(value)[..1],
        _ => module.operands(value),
    }
}

fn operation(module: &Module, value: Value) -> Option<Operation> {
    let is_reduced = module[value].precision.is_reduced();
    if let Op::Swizzle(swizzle) = module.op(value) {
        return Some(Operation::Swizzle(swizzle.lanes().to_vec()));
    }
    if !is_floats(module.ty(value)) {
        return None;
    }
    if let Some(bits) = module.constant(value) {
        let floats: Vec<u32> = bits.iter().map(|&bits| bits as u32).collect();
        let is_finite = floats.iter().all(|&bits| f32::from_bits(bits).is_finite());
        return is_finite.then_some(Operation::Constant(floats));
    }
    match module.op(value) {
        Op::Math(math) if is_for_host(math) && !is_reduced => Some(Operation::Math(math)),
        Op::Convert if !is_reduced => Some(Operation::Convert),
        Op::Element => part(module, value),
        Op::Construct => Some(Operation::Construct),
        Op::Resize => Some(Operation::Resize),
        _ => None,
    }
}

/// What takes and gives floats, and does not magnify their rounding. The `shaderopt` crate has a
/// function or an operator for each.
fn is_for_host(math: Math) -> bool {
    use Math::*;
    matches!(math, Neg | Add | Sub | Mul | Div | MatrixProduct | Fma)
        || matches!(math, Radians | Degrees | Sin | Cos | Tan)
        || matches!(math, Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh)
        || matches!(math, Pow | Exp | Log | Exp2 | Log2 | Sqrt | InverseSqrt)
        || matches!(
            math,
            Abs | Sign | Min | Max | Clamp | Mix | Step | SmoothStep
        )
        || matches!(math, Length | Distance | Dot | Cross | Normalize | Reflect)
        || matches!(math, OuterProduct | Transpose | Determinant | Inverse)
}

/// The column or component that an access picks, if that is a constant.
fn part(module: &Module, access: Value) -> Option<Operation> {
    let whole = module.ty(module.operand(access, 0));
    let index = module.fixed_index(access)?;
    let is_inside = whole.shape().is_some() && index < module.types.part_count(whole)?;
    is_inside.then(|| {
        if whole.is_matrix() {
            Operation::Column(index as u8)
        } else {
            Operation::Swizzle(vec![index as u8])
        }
    })
}

/// What a place holds, if the host knows.
fn uniform(module: &Module, artifacts: &Artifacts, place: Value) -> Option<Formula> {
    let shape = module.ty(place).shape()?;
    if let Op::Variable(variable) = module.op(place)
        && let Some(precomputed) = artifacts.precomputed(variable)
    {
        return Some(precomputed.formula.clone());
    }
    let whole = module.operands(place).first().copied();
    let (operation, operands) = match whole.filter(|&whole| module.ty(whole).shape().is_some()) {
        Some(whole) => (
            part(module, place)?,
            vec![uniform(module, artifacts, whole)?],
        ),
        None if shape.scalar.is_64_bit() || shape.scalar == Scalar::YuvStandard => return None,
        None => (Operation::Uniform(name(module, place)?), Vec::new()),
    };
    Some(Formula {
        shape,
        operation,
        operands,
    })
}

/// The host fills a block's buffer when and as it likes, and GL itself fills built-in uniforms.
fn name(module: &Module, place: Value) -> Option<String> {
    if let Op::Variable(id) = module.op(place) {
        let variable = &module[id];
        let is_plain = !variable.is_builtin() && !module.is_block(variable.ty);
        return is_plain.then(|| variable.name.to_string());
    }
    let whole = module.operand(place, 0);
    let (stem, index) = (name(module, whole)?, module.fixed_index(place)?);
    match module.types.fields(module.ty(whole)).get(index as usize) {
        Some(field) => Some(format!("{stem}.{}", field.name)),
        None => {
            let length = module.types.part_count(module.ty(whole))?;
            (index < length).then(|| format!("{stem}[{index}]"))
        }
    }
}
