//! The values of GLSL constants.

use crate::ConstantValue;
use crate::ir::Bits;
use crate::language::{Scalar, Type, Types};

/// The constant of type `ty` whose scalars are `bits`. `None` for a type that the host has no
/// array of numbers for.
pub fn constant(types: &Types, ty: Type, bits: &[Bits]) -> Option<ConstantValue> {
    if let Some(element) = types.element(ty) {
        let elements = bits.chunks(types.components(element)?);
        let elements = elements.map(|bits| constant(types, element, bits));
        return elements.collect::<Option<_>>().map(ConstantValue::List);
    }
    match ty.scalar()? {
        Scalar::Bool => Some(ConstantValue::Bool(bits[0] != 0)),
        Scalar::Int => Some(ConstantValue::Int(bits[0] as i32)),
        Scalar::Uint => Some(ConstantValue::Uint(bits[0] as u32)),
        Scalar::Float => Some(ConstantValue::Float(f32::from_bits(bits[0] as u32))),
        Scalar::Double => Some(ConstantValue::Double(f64::from_bits(bits[0]))),
        Scalar::Int64 | Scalar::Uint64 | Scalar::YuvStandard => None,
    }
}
