//! The packing algorithm of GLSL ES 1.00 (appendix A, section 7), by which WebGL and many mobile
//! drivers decide whether a program's varyings and uniforms fit.

use std::cmp::Reverse;

use super::{Type, Types};
use crate::sort::sort_by_key;

pub const SLOT_WIDTH: usize = 4;

/// Far above any driver's limit, and low enough that sums cannot overflow.
const MAX_HEIGHT: usize = 1 << 20;

/// A variable as the algorithm sees it: an array or a matrix is one upright rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub width: usize,
    pub height: usize,
}

impl Rectangle {
    /// The rectangle of one scalar or vector.
    pub fn row(width: u8) -> Rectangle {
        let width = width.into();
        Rectangle { width, height: 1 }
    }
    /// The rectangles of a variable of type `ty`: one, or one for each member of a struct or block.
    pub fn all_of(types: &Types, ty: Type) -> Vec<Rectangle> {
        match ty {
            Type::Basic(shape) => {
                let words = shape.rows as usize * if shape.scalar.is_64_bit() { 2 } else { 1 };
                let height = shape.columns as usize * words.div_ceil(SLOT_WIDTH);
                // The algorithm gives a `mat2` whole rows.
                let is_mat2 = (shape.columns, shape.rows) == (2, 2);
                let width = if is_mat2 {
                    SLOT_WIDTH
                } else {
                    words.min(SLOT_WIDTH)
                };
                vec![Rectangle { width, height }]
            }
            Type::Array(_) => {
                let mut rectangles = Rectangle::all_of(types, types.part(ty, 0));
                for rectangle in &mut rectangles {
                    let length = types.part_count(ty).unwrap_or(1) as usize;
                    rectangle.height = rectangle.height.saturating_mul(length).min(MAX_HEIGHT);
                }
                rectangles
            }
            _ => {
                let fields = types.fields(ty).iter();
                fields
                    .flat_map(|field| Rectangle::all_of(types, field.ty))
                    .collect()
            }
        }
    }
}

/// The fewest rows in which the algorithm places all of `rectangles`.
pub fn rows_needed(rectangles: &[Rectangle]) -> usize {
    let mut sorted = rectangles.to_vec();
    sort_by_key(&mut sorted, |rectangle| {
        Reverse((rectangle.width, rectangle.height))
    });
    let area: usize = sorted.iter().map(|each| each.width * each.height).sum();
    let mut low = area.div_ceil(SLOT_WIDTH);
    let mut high = sorted.iter().map(|each| each.height).sum();
    while low < high {
        let middle = usize::midpoint(low, high);
        if fits(&sorted, middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    high
}

/// The free rows of a column are always adjacent, so only their number is tracked.
fn fits(sorted: &[Rectangle], rows: usize) -> bool {
    let mut free = [rows; SLOT_WIDTH];
    for &Rectangle { width, height } in sorted {
        let columns = match width {
            1 => {
                let roomy = (0..SLOT_WIDTH).filter(|&column| free[column] >= height);
                let tightest = roomy.min_by_key(|&column| free[column]).unwrap_or(0);
                tightest..tightest + 1
            }
            2 if free[0] < height => 2..4,
            _ => 0..width,
        };
        for column in &mut free[columns] {
            match column.checked_sub(height) {
                Some(left) => *column = left,
                None => return false,
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(sizes: &[(usize, usize)]) -> usize {
        let rectangles: Vec<_> = sizes
            .iter()
            .map(|&(width, height)| Rectangle { width, height })
            .collect();
        rows_needed(&rectangles)
    }

    #[test]
    fn scalars_and_pairs_fill_gaps_but_nothing_is_split() {
        assert_eq!(rows(&[]), 0);
        assert_eq!(rows(&[(3, 1), (1, 1), (2, 1), (2, 1)]), 2);
        assert_eq!(rows(&[(3, 1); 4]), 4);
        assert_eq!(rows(&[(1, 4)]), 4);
        assert_eq!(
            rows(&[
                (4, 1),
                (3, 3),
                (2, 3),
                (2, 2),
                (2, 1),
                (1, 3),
                (1, 2),
                (1, 1)
            ]),
            8
        );
    }
}
