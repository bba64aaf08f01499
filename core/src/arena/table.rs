//! Side tables: maps from handles to values, stored as arrays.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{Handle, widen};

/// Maps every handle to a `Copy` value, which is the default until another is written.
#[derive(Clone, Debug)]
pub struct Table<H, T> {
    items: Box<[T]>,
    default: T,
    handle: PhantomData<H>,
}

impl<H, T: Default> Default for Table<H, T> {
    fn default() -> Self {
        Self {
            items: Box::new([]),
            default: T::default(),
            handle: PhantomData,
        }
    }
}

impl<H: Handle, T> Index<H> for Table<H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        let index = handle.index();
        if index < self.items.len() {
            &self.items[index]
        } else {
            &self.default
        }
    }
}

impl<H: Handle, T: Copy> IndexMut<H> for Table<H, T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: H) -> &mut T {
        let index = handle.index();
        if index >= self.items.len() {
            widen(&mut self.items, index, self.default);
        }
        &mut self.items[index]
    }
}

/// A [`Table`] for values that own memory. It allocates only for the entries that are written.
#[derive(Clone, Debug)]
pub struct SparseTable<H, T> {
    /// Counted from 1, so that 0 stands for an unwritten entry.
    positions: Table<H, u32>,
    items: Vec<T>,
    /// The value of all unwritten entries.
    default: T,
}

impl<H, T: Default> Default for SparseTable<H, T> {
    fn default() -> Self {
        Self {
            positions: Table::default(),
            items: Vec::new(),
            default: T::default(),
        }
    }
}

impl<H: Handle, T> Index<H> for SparseTable<H, T> {
    type Output = T;

    fn index(&self, handle: H) -> &T {
        match self.positions[handle] {
            0 => &self.default,
            position => &self.items.as_slice()[position as usize - 1],
        }
    }
}

impl<H: Handle, T: Default> IndexMut<H> for SparseTable<H, T> {
    fn index_mut(&mut self, handle: H) -> &mut T {
        let position = &mut self.positions[handle];
        if *position == 0 {
            self.items.push(T::default());
            *position = self.items.len() as u32;
        }
        &mut self.items.as_mut_slice()[*position as usize - 1]
    }
}
