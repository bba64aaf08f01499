//! The result of lowering an expression.

use crate::ir::{Swizzle, Value, VariableId};
use crate::language::{Precision, Type};

/// A value, with its precision and constness as GLSL defines them. The IR cannot tell these: its
/// constants have no precision, and it folds more than GLSL's constant expressions.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub ty: Type,
    pub precision: Precision,
    pub is_constant: bool,
}

/// An expression that has not been read yet, and so can still be written or picked apart.
#[derive(Clone, Copy)]
pub enum Term {
    Value(Operand),
    Place(Place),
}

#[derive(Clone, Copy)]
pub struct Place {
    pub value: Value,
    pub root: VariableId,
    /// The type after the swizzle is applied.
    pub ty: Type,
    pub swizzle: Option<Swizzle>,
}

impl Operand {
    pub fn new(value: Value, ty: Type, precision: Precision, is_constant: bool) -> Operand {
        Operand {
            value,
            ty,
            precision,
            is_constant,
        }
    }
}

impl Place {
    /// The whole of a place of type `ty`, without a swizzle.
    pub fn new(value: Value, root: VariableId, ty: Type) -> Place {
        Place {
            value,
            root,
            ty,
            swizzle: None,
        }
    }
}

impl Term {
    pub fn is_constant(&self) -> bool {
        matches!(self, Term::Value(operand) if operand.is_constant)
    }

    pub fn ty(&self) -> Type {
        match self {
            Term::Value(operand) => operand.ty,
            Term::Place(place) => place.ty,
        }
    }
}
