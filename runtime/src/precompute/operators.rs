//! The operators, with their meaning in GLSL. They work component by component, except that `*` is
//! the matrix product if one operand is a matrix and the other is a matrix or a vector.

use core::array::from_fn;
use core::ops::{Add, Div, Index, Mul, Neg, Sub};

use super::{Floats, Matrix, Vector, dot, transpose};

/// Implements operators for two vectors, and for a scalar with a vector or a matrix.
macro_rules! componentwise {
    ($($operator:ident $method:ident,)*) => {$(
        impl<const N: usize> $operator for Vector<N> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }

        impl<const N: usize> $operator<f32> for Vector<N> {
            type Output = Self;
            fn $method(self, scalar: f32) -> Self {
                self.map(|component| component.$method(scalar))
            }
        }

        impl<const N: usize> $operator<Vector<N>> for f32 {
            type Output = Vector<N>;
            fn $method(self, vector: Vector<N>) -> Vector<N> {
                vector.map(|component| self.$method(component))
            }
        }

        impl<const C: usize, const R: usize> $operator<f32> for Matrix<C, R> {
            type Output = Self;
            fn $method(self, scalar: f32) -> Self {
                self.map(|component| component.$method(scalar))
            }
        }

        impl<const C: usize, const R: usize> $operator<Matrix<C, R>> for f32 {
            type Output = Matrix<C, R>;
            fn $method(self, matrix: Matrix<C, R>) -> Matrix<C, R> {
                matrix.map(|component| self.$method(component))
            }
        }
    )*};
}

componentwise!(Add add, Sub sub, Mul mul, Div div,);

/// Implements operators for two matrices.
macro_rules! cell_by_cell {
    ($($operator:ident $method:ident,)*) => {$(
        impl<const C: usize, const R: usize> $operator for Matrix<C, R> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )*};
}

cell_by_cell!(Add add, Sub sub, Div div,);

impl<const N: usize> Neg for Vector<N> {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(f32::neg)
    }
}

impl<const C: usize, const R: usize> Neg for Matrix<C, R> {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(f32::neg)
    }
}

impl<const N: usize> Index<usize> for Vector<N> {
    type Output = f32;
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane]
    }
}

impl<const C: usize, const R: usize> Mul<Matrix<C, R>> for Vector<R> {
    type Output = Vector<C>;
    fn mul(self, matrix: Matrix<C, R>) -> Vector<C> {
        Vector(matrix.0.map(|column| dot(self, Vector(column))))
    }
}

impl<const C: usize, const R: usize> Mul<Vector<C>> for Matrix<C, R> {
    type Output = Vector<R>;
    fn mul(self, vector: Vector<C>) -> Vector<R> {
        vector * transpose(self)
    }
}

impl<const C: usize, const R: usize, const N: usize> Mul<Matrix<C, N>> for Matrix<N, R> {
    type Output = Matrix<C, R>;
    fn mul(self, other: Matrix<C, N>) -> Matrix<C, R> {
        Matrix(from_fn(|column| (self * other.column(column)).0))
    }
}
