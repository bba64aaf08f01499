//! Interned spellings of names and numbers.

use crate::arena::{Handle, handle};

handle! {
    /// A spelling in [`Symbols`].
    Symbol
}

#[derive(Debug)]
pub struct Symbols {
    text: String,
    entries: Vec<Entry>,
    /// A hash table with open addressing. Each slot is an index into `entries` plus one, or 0 if it
    /// is empty.
    slots: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    hash: usize,
    start: usize,
    end: usize,
}

impl Symbol {
    /// The empty spelling.
    pub const NONE: Symbol = Symbol(0);
}

impl Symbols {
    pub fn new() -> Symbols {
        let mut symbols = Symbols {
            text: String::new(),
            entries: Vec::new(),
            slots: vec![0; 2048],
        };
        symbols.intern("");
        symbols
    }

    pub fn intern(&mut self, spelling: &str) -> Symbol {
        self.intern_part(spelling, 0, spelling.len())
    }

    /// Interns `source[start..end]`. It slices the string only for a new spelling, because slicing
    /// is slow in an unoptimized build.
    pub(super) fn intern_part(&mut self, source: &str, start: usize, end: usize) -> Symbol {
        let (bytes, known) = (source.as_bytes(), self.text.as_bytes());
        let (slots, entries) = (self.slots.as_slice(), self.entries.as_slice());
        let hash = hash(bytes, start, end);
        let mut slot = hash & (slots.len() - 1);
        while slots[slot] != 0 {
            let entry = &entries[slots[slot] as usize - 1];
            if entry.hash == hash && entry.end - entry.start == end - start {
                let (mut ours, mut theirs) = (entry.start, start);
                while theirs < end && known[ours] == bytes[theirs] {
                    (ours, theirs) = (ours + 1, theirs + 1);
                }
                if theirs == end {
                    return Symbol(slots[slot] - 1);
                }
            }
            slot = (slot + 1) & (slots.len() - 1);
        }
        self.add(&source[start..end], hash, slot)
    }

    fn add(&mut self, spelling: &str, hash: usize, slot: usize) -> Symbol {
        let start = self.text.len();
        self.text.push_str(spelling);
        self.entries.push(Entry {
            hash,
            start,
            end: self.text.len(),
        });
        self.slots[slot] = self.entries.len() as u32;
        if self.entries.len() * 2 > self.slots.len() {
            self.grow();
        }
        Symbol::from_index(self.entries.len() - 1)
    }

    fn grow(&mut self) {
        let size = self.slots.len() * 4;
        self.slots = vec![0; size];
        for (index, entry) in self.entries.iter().enumerate() {
            let mut slot = entry.hash & (size - 1);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (size - 1);
            }
            self.slots[slot] = index as u32 + 1;
        }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        let entry = self.entries.as_slice()[symbol.index()];
        &self.text[entry.start..entry.end]
    }

    pub fn all(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.entries.len()).map(Symbol::from_index)
    }
}

/// FNV-1a.
fn hash(bytes: &[u8], mut at: usize, end: usize) -> usize {
    let mut hash: u64 = 0x811c_9dc5;
    while at < end {
        hash = ((hash ^ bytes[at] as u64) * 0x0100_0193) & 0xffff_ffff;
        at += 1;
    }
    (hash ^ hash >> 15) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spelling_keeps_its_symbol_as_the_index_grows() {
        let mut symbols = Symbols::new();
        let first: Vec<Symbol> = (0..5000)
            .map(|n| symbols.intern(&format!("v{n}")))
            .collect();
        for (n, &symbol) in first.iter().enumerate() {
            assert_eq!(symbols.intern(&format!("v{n}")), symbol);
            assert_eq!(symbols.text(symbol), format!("v{n}"));
        }
    }
}
