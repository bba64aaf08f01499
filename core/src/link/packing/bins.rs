//! Fits vectors into the fewest four-component slots, splitting as few as it can.
//!
//! ```text
//! a a a .        a a a d
//! b b b .   =>   b b b d
//! c c c .        c c c d
//! d d d .
//! ```

use std::cmp::Reverse;

use crate::language::SLOT_WIDTH;
use crate::sort::sort_by_key;

/// A slot's components in order.
pub type Bin<T> = Vec<T>;

/// Splits a vector only if that saves a bin. It never splits a vector for which `stays_whole` is
/// true.
pub fn fit<T: Copy>(vectors: &[Vec<T>], stays_whole: impl Fn(T) -> bool) -> Vec<Bin<T>> {
    let mut order: Vec<&Vec<T>> = vectors.iter().collect();
    sort_by_key(&mut order, |vector| Reverse(vector.len()));
    let mut unsplit = Bins::default();
    for vector in &order {
        unsplit.place_or_open(vector);
    }

    let (whole, splittable): (Vec<&Vec<T>>, Vec<_>) =
        order.into_iter().partition(|vector| stays_whole(vector[0]));
    let mut split = Bins::default();
    whole.iter().for_each(|vector| split.place_or_open(vector));
    let components: usize = vectors.iter().map(Vec::len).sum();
    let fewest = components.div_ceil(SLOT_WIDTH).max(split.bins.len());
    if fewest >= unsplit.bins.len() {
        return unsplit.bins;
    }
    split.bins.resize(fewest, Bin::new());
    let left_over: Vec<_> =
        (splittable.into_iter().filter(|vector| !split.place(vector))).collect();
    split.pour(left_over.into_iter().flatten().copied());
    split.bins
}

struct Bins<T> {
    bins: Vec<Bin<T>>,
    /// For each width, the index of the first bin that may still have room for it.
    first_open: [usize; SLOT_WIDTH + 1],
}

impl<T> Default for Bins<T> {
    fn default() -> Self {
        Bins {
            bins: Vec::new(),
            first_open: [0; SLOT_WIDTH + 1],
        }
    }
}

impl<T: Copy> Bins<T> {
    /// Puts a vector into the first bin that has room, and returns whether there was one. For bins
    /// of four, this is optimal if the widest vectors are placed first.
    fn place(&mut self, vector: &[T]) -> bool {
        let open = &mut self.first_open[vector.len()];
        while let Some(bin) = self.bins.get_mut(*open) {
            if bin.len() + vector.len() <= SLOT_WIDTH {
                bin.extend(vector);
                return true;
            }
            *open += 1;
        }
        false
    }

    fn place_or_open(&mut self, vector: &[T]) {
        if !self.place(vector) {
            self.bins.push(vector.to_vec());
        }
    }

    /// Distributes components over the free space, starting with the emptiest bin.
    fn pour(&mut self, mut components: impl Iterator<Item = T>) {
        let mut bins: Vec<&mut Bin<T>> = self.bins.iter_mut().collect();
        sort_by_key(&mut bins, |bin| bin.len());
        for bin in bins {
            bin.extend(components.by_ref().take(SLOT_WIDTH - bin.len()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each string is a vector. Those in capitals must not be split.
    fn packed(vectors: &[&str]) -> Vec<String> {
        let vectors: Vec<Vec<char>> = vectors.iter().map(|text| text.chars().collect()).collect();
        let bins = fit(&vectors, char::is_uppercase);
        bins.into_iter().map(String::from_iter).collect()
    }

    #[test]
    fn vectors_stay_whole_unless_a_split_saves_a_slot() {
        assert_eq!(packed(&["a", "bb", "ccc", "dd"]), ["ccca", "bbdd"]);
        assert_eq!(packed(&["aaa", "bbb", "ccc"]), ["aaa", "bbb", "ccc"]);
        assert_eq!(packed(&["aaa", "bb", "ccc"]), ["aaab", "cccb"]);
        assert_eq!(
            packed(&["aaa", "bbb", "ccc", "ddd"]),
            ["aaad", "bbbd", "cccd"]
        );
    }

    #[test]
    fn another_vector_is_split_in_place_of_one_that_stays_whole() {
        assert_eq!(packed(&["aaa", "BB", "ccc"]), ["BBcc", "aaac"]);
        assert_eq!(packed(&["AAA", "BB", "CCC"]), ["AAA", "CCC", "BB"]);
    }
}
