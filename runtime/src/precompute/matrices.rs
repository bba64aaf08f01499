//! The built-in functions on matrices: GLSL 4.60, section 8.6.

use core::array::from_fn;

use super::{Floats, Matrix, Vector, cross, dot};

impl<const C: usize, const R: usize> Matrix<C, R> {
    pub(super) fn from_cells(cell: impl Fn(usize, usize) -> f32) -> Self {
        Matrix(from_fn(|column| from_fn(|row| cell(column, row))))
    }

    pub fn column(self, column: usize) -> Vector<R> {
        Vector(self.0[column])
    }

    /// Changes the size of the matrix. New cells come from the identity matrix.
    pub fn resize<const COLUMNS: usize, const ROWS: usize>(self) -> Matrix<COLUMNS, ROWS> {
        Matrix::from_cells(|column, row| {
            let cell = self.0.get(column).and_then(|column| column.get(row));
            cell.copied().unwrap_or(f32::from(column == row))
        })
    }
}

pub fn matrix_comp_mult<T: Floats>(x: T, y: T) -> T {
    x.zip(y, |x, y| x * y)
}

pub fn outer_product<const C: usize, const R: usize>(
    left: Vector<R>,
    right: Vector<C>,
) -> Matrix<C, R> {
    Matrix::from_cells(|column, row| left[row] * right[column])
}

pub fn transpose<const C: usize, const R: usize>(matrix: Matrix<C, R>) -> Matrix<R, C> {
    Matrix::from_cells(|column, row| matrix.0[row][column])
}

pub fn determinant<const N: usize>(matrix: Matrix<N, N>) -> f32 {
    let whole = matrix.resize();
    dot(
        whole.column(0),
        Vector(from_fn(|row| cofactor(whole, 0, row))),
    )
}

pub fn inverse<const N: usize>(matrix: Matrix<N, N>) -> Matrix<N, N> {
    let whole = matrix.resize();
    Matrix::from_cells(|column, row| cofactor(whole, row, column)) / determinant(matrix)
}

/// The cofactor of one cell. Smaller matrices are first extended to 4 by 4 with the identity
/// matrix, which changes neither their cofactors nor their determinant.
fn cofactor(matrix: Matrix<4, 4>, column: usize, row: usize) -> f32 {
    let others = |skipped: usize| from_fn::<usize, 3, _>(|at| at + usize::from(at >= skipped));
    let [a, b, c] = others(column).map(|other| matrix.column(other).pick(others(row)));
    let sign = [1.0, -1.0][(column + row) % 2];
    sign * dot(a, cross(b, c))
}
