//! Recognizes products of uniform matrices.

use crate::ir::{Module, Op, Value};
use crate::language::{Math, Storage};

/// Whether a value is like `projection * view * position`. Regrouping that as `projection * (view *
/// position)` would break up the product of uniforms.
pub fn takes_product_of_uniforms(module: &Module, value: Value) -> bool {
    let is_product = |value: Value| module.op(value) == Op::Math(Math::MatrixProduct);
    let is_uniform = |&factor: &Value| module.is_loaded_from(factor, Storage::Uniform);
    // In a longer chain, the first factors are a product themselves.
    let is_of_uniforms = |&operand: &Value| {
        let mut factors = module.operands(operand).iter();
        is_product(operand)
            && module.ty(operand).is_matrix()
            && factors.all(|factor| is_uniform(factor) || is_product(*factor))
    };
    is_product(value) && module.operands(value).iter().any(is_of_uniforms)
}
