//! Typed `u32` handles, the arenas that hand them out, and dense side tables.
//!
//! The accessors are `inline(always)` because users build this crate unoptimized.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A typed index.
pub trait Handle: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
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

/// Owns items, which keep their handles for good.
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

    /// Takes back the newest item, if that is `handle`'s. Nothing may hold on to the handle.
    pub fn retract(&mut self, handle: H) {
        if handle.index() + 1 == self.items.len() {
            self.items.pop();
        }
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

/// A value for every handle: the default one until another is written.
#[derive(Clone, Debug)]
pub struct Table<H, T> {
    items: Vec<T>,
    default: T,
    handle: PhantomData<H>,
}

impl<H, T: Default> Default for Table<H, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            default: T::default(),
            handle: PhantomData,
        }
    }
}

impl<H: Handle, T> Index<H> for Table<H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        let (items, index) = (self.items.as_slice(), handle.index());
        if index < items.len() {
            &items[index]
        } else {
            &self.default
        }
    }
}

impl<H: Handle, T: Clone> IndexMut<H> for Table<H, T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: H) -> &mut T {
        let index = handle.index();
        if index >= self.items.len() {
            self.grow(index);
        }
        &mut self.items.as_mut_slice()[index]
    }
}

impl<H, T: Clone> Table<H, T> {
    /// Doubling a run is a plain copy, where `resize` would clone item by item unless optimized.
    #[cold]
    fn grow(&mut self, index: usize) {
        let (first, wanted) = (self.items.len(), index + index / 4 + 64);
        self.items.reserve(wanted - first);
        self.items.push(self.default.clone());
        while self.items.len() < wanted {
            let count = (self.items.len() - first).min(wanted - self.items.len());
            self.items.extend_from_within(first..first + count);
        }
    }
}
