//! Tables that are searched by name, with an index that is built while this crate compiles.

const SLOTS: usize = 1024;
const EMPTY: u16 = u16::MAX;

/// Rows that share a name must follow each other.
pub struct NameTable<T: 'static> {
    pub rows: &'static [(&'static str, T)],
    slots: [u16; SLOTS],
}

impl<T> NameTable<T> {
    pub const fn new(rows: &'static [(&'static str, T)]) -> Self {
        assert!(rows.len() < SLOTS / 2);
        let mut slots = [EMPTY; SLOTS];
        let mut row = 0;
        while row < rows.len() {
            let mut slot = home(rows[row].0);
            while slots[slot] != EMPTY {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = row as u16;
            row += 1;
        }
        NameTable { rows, slots }
    }

    /// Every row with this name.
    pub fn all(&self, name: &str) -> &'static [(&'static str, T)] {
        &self.rows[self.positions(name)]
    }

    pub fn positions(&self, name: &str) -> std::ops::Range<usize> {
        let mut slot = home(name);
        while self.slots[slot] != EMPTY {
            let first = self.slots[slot] as usize;
            let mut end = first;
            while end < self.rows.len() && self.rows[end].0 == name {
                end += 1;
            }
            if end > first {
                return first..end;
            }
            slot = (slot + 1) % SLOTS;
        }
        0..0
    }

    pub fn get(&self, name: &str) -> Option<&'static T> {
        match self.all(name) {
            [(_, first), ..] => Some(first),
            [] => None,
        }
    }

    /// Whether all rows of each name follow each other.
    #[cfg(test)]
    pub fn is_grouped(&self) -> bool {
        let count = |name| self.rows.iter().filter(|row| row.0 == name).count();
        self.rows
            .iter()
            .all(|row| self.all(row.0).len() == count(row.0))
    }
}

const fn home(name: &str) -> usize {
    let bytes = name.as_bytes();
    let (mut hash, mut at) = (0, 0);
    while at < bytes.len() {
        hash = (hash * 31 + bytes[at] as usize) & (SLOTS - 1);
        at += 1;
    }
    hash
}
