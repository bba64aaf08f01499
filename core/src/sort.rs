//! Stable sorting that is quick to build.
//!
//! Each use of a slice's own `sort` compiles the whole algorithm again, in every user's first
//! build. These share one copy, which sorts positions.

use std::cmp::Ordering;

/// Sorts `items`.
pub fn sort<T: Ord>(items: &mut [T]) {
    let swaps = swaps(items.len(), &|a, b| items[a].cmp(&items[b]));
    apply(items, swaps);
}

/// Sorts `items` by their keys.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let swaps = swaps(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    apply(items, swaps);
}

/// The `items` in order, each once.
pub fn sorted_set<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    sort(&mut items);
    items.dedup();
    items
}

fn apply<T>(items: &mut [T], swaps: Vec<(usize, usize)>) {
    for (a, b) in swaps {
        items.swap(a, b);
    }
}

/// The exchanges that put `count` items in order.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if count < 2 {
        return swaps;
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..count {
        // The item at `start` is handed along its cycle, and each step settles one position.
        let mut position = start;
        while sources[position] != start {
            let source = std::mem::replace(&mut sources[position], position);
            swaps.push((position, source));
            position = source;
        }
        sources[position] = position;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for number in 0..4_usize.pow(6) {
            let digit = |place: u32| (number / 4_usize.pow(place) % 4, place);
            let mut ours: Vec<_> = (0..6).map(digit).collect();
            let mut expected = ours.clone();
            sort_by_key(&mut ours, |&(digit, _)| digit);
            expected.sort_by_key(|&(digit, _)| digit);
            assert_eq!(ours, expected);
        }
    }
}
