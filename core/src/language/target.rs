//! What one stage may use, given its version and extensions.

use super::{Math, Scalar, Stage, Version};

#[derive(Clone, Debug)]
pub struct Target {
    pub stage: Stage,
    pub version: Version,
}

/// A part of the language that some targets lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Arrays can be constructed, assigned and compared.
    ArrayValues,
    /// A matrix can be constructed from another matrix.
    MatrixFromMatrix,
    /// Integers convert to floats without a constructor.
    ImplicitConversions,
}

impl Target {
    pub fn offers(&self, feature: Feature) -> bool {
        match feature {
            Feature::ArrayValues => self.version.number >= 120,
            Feature::MatrixFromMatrix => self.version.number != 110,
            Feature::ImplicitConversions => !self.version.is_es() && self.version.number >= 120,
        }
    }

    /// Whether a rewrite may introduce `math` on operands of `scalar` type: what the
    /// specification offers, without what only some drivers accept.
    pub fn offers_math(&self, math: Math, scalar: Scalar) -> bool {
        let operator = matches!(math, Math::Add | Math::Sub | Math::Mul | Math::Div);
        operator || scalar == Scalar::Float || self.version.number >= 130
    }
}

/// Whether any version or extension gives `name` a meaning: a keyword, a reserved word, a type or
/// a built-in function.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("gl_") || matches!(name, "do" | "if" | "in" | "for" | "int" | "out")
}
