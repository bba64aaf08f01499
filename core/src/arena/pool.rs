//! An arena for `Copy` values, for the lists that the compiler reads and extends most often.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{Handle, widen};

/// Unlike with an [`Arena`](super::Arena) or a `Vec`, reading or adding an item makes no function
/// call in an unoptimized build.
#[derive(Clone, Debug)]
pub struct Pool<H, T> {
    /// The items, and then room for more.
    slots: Box<[T]>,
    len: usize,
    handle: PhantomData<H>,
}

impl<H, T> Default for Pool<H, T> {
    fn default() -> Self {
        Self {
            slots: Box::new([]),
            len: 0,
            handle: PhantomData,
        }
    }
}

impl<H: Handle, T: Copy> Pool<H, T> {
    #[inline(always)]
    pub fn push(&mut self, item: T) -> H {
        let index = self.len;
        if index == self.slots.len() {
            widen(&mut self.slots, index, item);
        }
        self.slots[index] = item;
        self.len += 1;
        H::from_index(index)
    }

    pub fn extend(&mut self, mut items: &[T]) {
        while let [item, rest @ ..] = items {
            self.push(*item);
            items = rest;
        }
    }

    /// Removes the item of `handle` if it is the newest. The handle must not be used afterwards.
    pub fn retract(&mut self, handle: H) {
        if handle.index() + 1 == self.len {
            self.len -= 1;
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn slice(&self, start: usize, len: usize) -> &[T] {
        &self.slots[start..start + len]
    }

    /// The handles given out so far. The pool may grow while they are visited.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.len).map(H::from_index)
    }
}

impl<H: Handle, T> Index<H> for Pool<H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        #[cfg(feature = "testing")]
        assert!(handle.index() < self.len, "a handle of another pool");
        &self.slots[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Pool<H, T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.slots[handle.index()]
    }
}
