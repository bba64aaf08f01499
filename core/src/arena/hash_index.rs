//! The buckets of a hash table, without its keys. Its owner stores those, and numbers them.

use super::Pool;

/// Finds the numbers that were inserted with a hash. They can be removed newest first, as when a
/// scope ends.
#[derive(Clone, Debug, Default)]
pub struct HashIndex {
    /// The newest entry of each bucket, counted from 1. The length is a power of two.
    buckets: Box<[u32]>,
    entries: Pool<usize, Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    number: u32,
    hash: u32,
    /// The entry before this one in its bucket, counted from 1.
    previous: u32,
}

/// Adds a word to a hash.
#[inline(always)]
pub fn mix(hash: u32, word: u32) -> u32 {
    let product = (hash ^ word).wrapping_mul(0x9E37_79B9);
    product ^ product >> 15
}

impl HashIndex {
    /// The newest number with this hash that `is_match` accepts.
    pub fn find(&self, hash: u32, is_match: &dyn Fn(usize) -> bool) -> Option<usize> {
        if self.entries.len() == 0 {
            return None;
        }
        let mut next = self.buckets[self.bucket(hash)];
        while next != 0 {
            let entry = self.entries[next as usize - 1];
            if entry.hash == hash && is_match(entry.number as usize) {
                return Some(entry.number as usize);
            }
            next = entry.previous;
        }
        None
    }

    pub fn insert(&mut self, hash: u32, number: usize) {
        if self.entries.len() >= self.buckets.len() {
            self.grow();
        }
        let position = self.entries.push(Entry {
            number: number as u32,
            hash,
            previous: 0,
        });
        self.link(position);
    }

    fn grow(&mut self) {
        self.buckets = vec![0; (self.buckets.len() * 4).max(256)].into();
        for position in 0..self.entries.len() {
            self.link(position);
        }
    }

    /// Makes an entry the newest of its bucket.
    #[inline(always)]
    fn link(&mut self, position: usize) {
        let bucket = self.bucket(self.entries[position].hash);
        self.entries[position].previous = self.buckets[bucket];
        self.buckets[bucket] = position as u32 + 1;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Forgets all but the `len` oldest entries.
    pub fn truncate(&mut self, len: usize) {
        while self.entries.len() > len {
            let newest = self.entries.len() - 1;
            let entry = self.entries[newest];
            self.entries.retract(newest);
            let bucket = self.bucket(entry.hash);
            self.buckets[bucket] = entry.previous;
        }
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }
}
