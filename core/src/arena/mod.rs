//! Typed `u32` handles, the arenas that hand them out, side tables and hash maps.
//!
//! The accessors are `inline(always)` because users build this crate unoptimized.

mod hash_index;
mod map;
mod pool;
mod table;

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub use hash_index::{HashIndex, mix};
pub use map::{Map, Set};
pub use pool::Pool;
pub use table::{SparseTable, Table};

/// A typed index.
pub trait Handle: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

impl Handle for usize {
    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index
    }

    #[inline(always)]
    fn index(self) -> usize {
        self
    }
}

/// Declares a [`Handle`] type.
macro_rules! handle {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $crate::arena::Handle for $name {
            #[inline(always)]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use handle;

/// A growing list of items. Nothing is ever removed, so a handle stays valid.
#[derive(Clone, Debug)]
pub struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            handle: PhantomData,
        }
    }
}

impl<H: Handle, T> Arena<H, T> {
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn into_items(self) -> Vec<T> {
        self.items
    }

    /// The handles given out so far. The arena may grow while they are visited.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.handles().zip(&self.items)
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        &self.items.as_slice()[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items.as_mut_slice()[handle.index()]
    }
}

/// Grows `slots` to hold `index`, with room to spare.
#[cold]
fn widen<T: Copy>(slots: &mut Box<[T]>, index: usize, filler: T) {
    // Most tables stay this small, and an array is the quickest to make in an unoptimized build.
    if index < 64 && slots.is_empty() {
        return *slots = Box::new([filler; 64]);
    }
    // There, `repeat` is also much faster than `resize`, which writes one item at a time.
    let mut wider = [filler].repeat(index + index / 2 + 64);
    wider[..slots.len()].copy_from_slice(slots);
    *slots = wider.into_boxed_slice();
}
