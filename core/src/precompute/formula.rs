//! Finds the values that the application can compute, and writes each as a [`Formula`].
//!
//! Such a value is uniform, reads only [uniforms that the application sets](super::inputs), and uses
//! only operations that the `shaderopt` crate provides in Rust.

use super::inputs;
use super::obstacle::Obstacle;
use crate::api::{Formula, Operation};
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{Module, Op, Rate, Value};
use crate::language::{Math, Scalar};
use crate::opt::exactness::cancel::feeding_cancelling_sums;
use crate::opt::{self, Settings};

/// The most nodes that a formula may have. It is a tree that repeats a value at each of its uses,
/// so without a limit it could grow exponentially.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, Default)]
struct Size {
    /// The nodes of the formula.
    steps: usize,
    /// The scalar operations that the GPU is saved.
    operations: usize,
}

/// The values of a stage that have a formula.
pub struct Computable<'m> {
    pub module: &'m Module,
    pub settings: &'m Settings,
    artifacts: &'m Artifacts,
    /// For each uniform value, the size of its formula, or the reason why it has none.
    sizes: Table<Value, Option<Result<Size, Obstacle>>>,
}

impl<'m> Computable<'m> {
    /// The values whose rounding may change: those that are not exact, and feed no sum that
    /// cancels.
    pub fn inexact(module: &'m Module, artifacts: &'m Artifacts, settings: &'m Settings) -> Self {
        let cancels = feeding_cancelling_sums(module, module.instructions());
        Computable::new(module, artifacts, settings, &|value| {
            let exact = module[value].is_exact().then_some(Obstacle::Exact);
            exact.or(cancels[value].then_some(Obstacle::Cancels))
        })
    }

    /// Finds the values that have a formula. With `bars`, the caller can forbid an arithmetic instruction, by
    /// returning the reason.
    pub fn new(
        module: &'m Module,
        artifacts: &'m Artifacts,
        settings: &'m Settings,
        bars: &dyn Fn(Value) -> Option<Obstacle>,
    ) -> Self {
        let mut computable = Computable {
            module,
            settings,
            artifacts,
            sizes: Table::default(),
        };
        let uniformity = module.uniformity();
        for &value in module.instructions() {
            if uniformity.rate(value) == Rate::Uniform && !module.op(value).is_place() {
                let bar = || bars(value).filter(|_| matches!(module.op(value), Op::Math(_)));
                let size = computable.measure(value);
                computable.sizes[value] = Some(size.and_then(|size| bar().map_or(Ok(size), Err)));
            }
        }
        computable
    }

    pub fn contains(&self, value: Value) -> bool {
        self.operations(value).is_some()
    }

    /// The operations in the formula of a value, if it has one.
    pub fn operations(&self, value: Value) -> Option<usize> {
        Some(self.sizes[value]?.ok()?.operations)
    }

    /// The reason why a value has no formula, if that value is uniform.
    pub fn obstacle(&self, value: Value) -> Option<Obstacle> {
        self.sizes[value]?.err()
    }

    fn measure(&self, value: Value) -> Result<Size, Obstacle> {
        let module = self.module;
        let mut size = Size {
            steps: 1,
            operations: saved_operations(module, value),
        };
        if module.op(value) == Op::Load {
            inputs::check(
                module,
                self.artifacts,
                self.settings,
                module.operand(value, 0),
            )?;
            let shape = module.ty(value).shape().ok_or(Obstacle::Operation)?;
            let is_word = shape.scalar.is_word() && shape.scalar != Scalar::YuvStandard;
            return is_word.then_some(size).ok_or(Obstacle::NotAFloat);
        }
        operation(module, value)?;
        for &operand in arguments(module, value) {
            let inner = match self.sizes[operand] {
                Some(inner) => inner?,
                None if module.constant(operand).is_none() => {
                    return Err(Obstacle::UnknownConstant);
                }
                None => operation(module, operand).map(|_| Size::default())?,
            };
            size.steps += inner.steps;
            size.operations += inner.operations;
        }
        (size.steps <= MAX_STEPS)
            .then_some(size)
            .ok_or(Obstacle::TooLong)
    }

    /// The formula of a value that is [contained](Computable::contains).
    pub fn formula(&self, value: Value) -> Option<Formula> {
        let module = self.module;
        if module.op(value) == Op::Load {
            return self.uniform(module.operand(value, 0));
        }
        let operands = arguments(module, value).iter();
        let operands: Option<_> = operands.map(|&operand| self.formula(operand)).collect();
        Some(Formula {
            shape: module.ty(value).shape()?,
            operation: operation(module, value).ok()?,
            operands: operands?,
        })
    }

    /// The formula for a uniform or a part of one.
    fn uniform(&self, place: Value) -> Option<Formula> {
        let module = self.module;
        let shape = module.ty(place).shape()?;
        if let Op::Variable(variable) = module.op(place)
            && let Some(precomputed) = self.artifacts.precomputed(variable)
        {
            return Some(precomputed.formula.clone());
        }
        let whole = module.operands(place).first().copied();
        let (operation, operands) = match whole.filter(|&whole| module.ty(whole).shape().is_some())
        {
            Some(whole) => (part(module, place)?, vec![self.uniform(whole)?]),
            None => (inputs::read(module, self.settings, place), Vec::new()),
        };
        Some(Formula {
            shape,
            operation,
            operands,
        })
    }
}

/// The operations that the GPU is saved if one instruction leaves the shader.
pub fn saved_operations(module: &Module, value: Value) -> usize {
    match module.op(value) {
        // Every GPU can apply these to an operand for free.
        Op::Math(Math::Neg | Math::Abs) => 0,
        _ => opt::operations(module, value),
    }
}

/// The operands that a formula needs. A constant index is part of the operation itself.
fn arguments(module: &Module, value: Value) -> &[Value] {
    match module.op(value) {
        Op::Element => &module.operands(value)[..1],
        _ => module.operands(value),
    }
}

/// The operation of a formula that corresponds to an instruction.
fn operation(module: &Module, value: Value) -> Result<Operation, Obstacle> {
    if let Op::Swizzle(swizzle) = module.op(value) {
        return Ok(Operation::Swizzle(swizzle.lanes().to_vec()));
    }
    if module.ty(value).scalar() != Some(Scalar::Float) {
        return Err(Obstacle::NotAFloat);
    }
    if let Some(bits) = module.constant(value) {
        let floats: Vec<u32> = bits.iter().map(|&bits| bits as u32).collect();
        let is_finite = floats.iter().all(|&bits| f32::from_bits(bits).is_finite());
        let constant = is_finite.then_some(Operation::Constant(floats));
        return constant.ok_or(Obstacle::UnknownConstant);
    }
    match module.op(value) {
        Op::Math(_) | Op::Convert if module[value].precision.is_reduced() => {
            Err(Obstacle::ReducedPrecision)
        }
        Op::Math(math) if is_for_application(math) => Ok(Operation::Math(math)),
        Op::Convert => Ok(Operation::Convert),
        Op::Element => part(module, value).ok_or(Obstacle::Index),
        Op::Construct => Ok(Operation::Construct),
        Op::Resize => Ok(Operation::Resize),
        _ => Err(Obstacle::Operation),
    }
}

/// Whether the application can compute an operation. These take and give floats, and do not magnify
/// rounding errors as `floor` does. The `shaderopt` crate has a function or an operator for each.
fn is_for_application(math: Math) -> bool {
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
    is_inside.then(|| match whole.is_matrix() {
        true => Operation::Column(index as u8),
        false => Operation::Swizzle(vec![index as u8]),
    })
}
