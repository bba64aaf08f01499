//! GLSL's arithmetic on floats, for the Rust that the option `precompute` generates. It may change
//! with any release.
//!
//! Nothing here can panic, and each result has the same bits on every machine.

mod functions;
mod matrices;
mod operators;

pub use functions::*;
pub use matrices::{determinant, inverse, matrix_comp_mult, outer_product, transpose};

use core::array::from_fn;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<const N: usize>(pub [f32; N]);

/// `C` columns of `R` rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<const C: usize, const R: usize>(pub [[f32; R]; C]);

/// A scalar, a vector or a matrix.
pub trait Floats: Copy {
    /// All components, column by column.
    fn floats(&self) -> &[f32];

    /// Builds a value by calling `component` with each index into [`Floats::floats`].
    fn from_fn(component: impl Fn(usize) -> f32) -> Self;

    fn map(self, function: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(|at| function(self.floats()[at]))
    }

    fn zip(self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        Self::from_fn(|at| function(self.floats()[at], other.floats()[at]))
    }
}

impl Floats for f32 {
    fn floats(&self) -> &[f32] {
        core::slice::from_ref(self)
    }

    fn from_fn(component: impl Fn(usize) -> f32) -> f32 {
        component(0)
    }
}

impl<const N: usize> Floats for Vector<N> {
    fn floats(&self) -> &[f32] {
        &self.0
    }

    fn from_fn(component: impl Fn(usize) -> f32) -> Self {
        Vector(from_fn(component))
    }
}

impl<const C: usize, const R: usize> Floats for Matrix<C, R> {
    fn floats(&self) -> &[f32] {
        self.0.as_flattened()
    }

    fn from_fn(component: impl Fn(usize) -> f32) -> Self {
        Matrix::from_cells(|column, row| component(column * R + row))
    }
}

impl<const N: usize> Vector<N> {
    /// Concatenates `parts`, as the constructor `vec4(v.xy, z, w)` does.
    pub fn join(parts: &[&[f32]]) -> Self {
        let mut components = parts.iter().copied().flatten();
        Vector(from_fn(|_| components.next().copied().unwrap_or(0.0)))
    }

    /// Selects components, as a swizzle does: `pick([2, 0])` is `.zx`.
    pub fn pick<const M: usize>(self, lanes: [usize; M]) -> Vector<M> {
        Vector(lanes.map(|lane| self.0[lane]))
    }
}

/// A scalar that [`float`] can convert.
pub trait Number {
    fn to_float(self) -> f32;
}

impl Number for i32 {
    fn to_float(self) -> f32 {
        self as f32
    }
}

impl Number for u32 {
    fn to_float(self) -> f32 {
        self as f32
    }
}

impl Number for bool {
    fn to_float(self) -> f32 {
        self.into()
    }
}

pub fn float(number: impl Number) -> f32 {
    number.to_float()
}
