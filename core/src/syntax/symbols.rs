//! Interned spellings of names and numbers.

use crate::arena::{Handle, HashIndex, Pool, handle};

handle! {
    /// A spelling in [`Symbols`].
    Symbol
}

#[derive(Debug)]
pub struct Symbols {
    text: String,
    /// Where each spelling starts and ends in `text`.
    extents: Pool<Symbol, (usize, usize)>,
    index: HashIndex,
}

impl Symbol {
    /// The empty spelling.
    pub const NONE: Symbol = Symbol(0);
}

impl Symbols {
    pub fn new() -> Symbols {
        let mut symbols = Symbols {
            text: String::new(),
            extents: Pool::default(),
            index: HashIndex::default(),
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
        let hash = hash(bytes, start, end);
        let is_spelled_so = |index| {
            let ((mut ours, our_end), mut theirs) =
                (self.extents[Symbol::from_index(index)], start);
            while ours < our_end && theirs < end && known[ours] == bytes[theirs] {
                (ours, theirs) = (ours + 1, theirs + 1);
            }
            ours == our_end && theirs == end
        };
        match self.index.find(hash, &is_spelled_so) {
            Some(index) => Symbol::from_index(index),
            None => self.add(&source[start..end], hash),
        }
    }

    fn add(&mut self, spelling: &str, hash: u32) -> Symbol {
        let start = self.text.len();
        self.text.push_str(spelling);
        let symbol = self.extents.push((start, self.text.len()));
        self.index.insert(hash, symbol.index());
        symbol
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        let (start, end) = self.extents[symbol];
        &self.text[start..end]
    }

    pub fn all(&self) -> impl Iterator<Item = Symbol> + use<> {
        self.extents.handles()
    }
}

/// FNV-1a.
fn hash(bytes: &[u8], mut at: usize, end: usize) -> u32 {
    let mut hash: u64 = 0x811c_9dc5;
    while at < end {
        hash = ((hash ^ bytes[at] as u64) * 0x0100_0193) & 0xffff_ffff;
        at += 1;
    }
    (hash ^ hash >> 15) as u32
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
