//! Finds the lines that two texts share, as patience diff does.
//!
//! Lines that occur once on each side anchor the alignment, and matches grow outwards from them.
//! That takes about linear time, and pairs no unrelated braces.

use std::ops::Range;

use crate::arena::Map;
use crate::sort::sort;

/// The positions of shared lines in `left` and `right`, increasing on both sides.
pub fn align(left: &[&str], right: &[&str]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut gaps = vec![(0..left.len(), 0..right.len())];
    while let Some((mut a, mut b)) = gaps.pop() {
        while !a.is_empty() && !b.is_empty() && left[a.start] == right[b.start] {
            pairs.push((a.start, b.start));
            (a.start, b.start) = (a.start + 1, b.start + 1);
        }
        while !a.is_empty() && !b.is_empty() && left[a.end - 1] == right[b.end - 1] {
            (a.end, b.end) = (a.end - 1, b.end - 1);
            pairs.push((a.end, b.end));
        }
        let anchors = longest_increasing(&unique_pairs(left, right, a.clone(), b.clone()));
        if anchors.is_empty() {
            continue;
        }
        for (i, j) in anchors {
            gaps.push((a.start..i, b.start..j));
            pairs.push((i, j));
            (a.start, b.start) = (i + 1, j + 1);
        }
        gaps.push((a, b));
    }
    sort(&mut pairs);
    pairs
}

/// The lines that occur exactly once in each range, in the order of the left one.
fn unique_pairs(
    left: &[&str],
    right: &[&str],
    a: Range<usize>,
    b: Range<usize>,
) -> Vec<(usize, usize)> {
    let (in_left, in_right) = (sole_positions(left, a.clone()), sole_positions(right, b));
    let mut pairs = Vec::new();
    for i in a {
        if let (Some(_), Some(&Some(j))) = (in_left[&left[i]], in_right.get(left[i])) {
            pairs.push((i, j));
        }
    }
    pairs
}

/// The position of each line, or `None` for a line that occurs more than once.
fn sole_positions<'a>(lines: &[&'a str], range: Range<usize>) -> Map<&'a str, Option<usize>> {
    let mut positions = Map::default();
    for index in range {
        if positions.insert(lines[index], Some(index)).is_some() {
            positions.insert(lines[index], None);
        }
    }
    positions
}

/// The longest subsequence whose right positions increase too.
fn longest_increasing(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // `ends[n]` is the pair with the lowest right position that ends a subsequence of length `n +
    // 1`.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::new();
    for (index, &(_, position)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < position);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut longest: Vec<_> = backwards.map(|index| pairs[index]).collect();
    longest.reverse();
    longest
}

#[cfg(test)]
mod tests {
    use super::align;

    #[test]
    fn a_moved_line_gives_way_to_the_longer_run() {
        let pairs = align(&["x", "a", "}", "b", "}", "y"], &["b", "z", "a", "}", "y"]);
        assert_eq!(pairs, [(3, 0), (4, 3), (5, 4)]);
        let pairs = align(&["m", "a", "b", "c"], &["a", "b", "c", "m"]);
        assert_eq!(pairs, [(1, 0), (2, 1), (3, 2)]);
    }
}
