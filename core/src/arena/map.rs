//! A hash map and a hash set.
//!
//! They stand in for those of the standard library, which take thousands of instructions for one
//! lookup in an unoptimized build, and which rustc compiles again for each type of key.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::ops::Index;

use super::{HashIndex, mix};

#[derive(Clone, Debug)]
pub struct Map<K, V> {
    index: HashIndex,
    items: Vec<(K, V)>,
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Map {
            index: HashIndex::default(),
            items: Vec::new(),
        }
    }
}

impl<K: Hash + Eq, V> Map<K, V> {
    fn position<Q: Hash + Eq + ?Sized>(&self, key: &Q, hash: u32) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let items = self.items.as_slice();
        self.index.find(hash, &|at| items[at].0.borrow() == key)
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.items.as_slice()[self.position(key, hash_of(key))?].1)
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    /// The value of `key`, which `make` gives if it has none yet.
    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let hash = hash_of(&key);
        let at = match self.position(&key, hash) {
            Some(at) => at,
            None => self.push(key, hash, make()),
        };
        &mut self.items.as_mut_slice()[at].1
    }

    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        self.get_or_insert_with(key, || value)
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    /// Returns the value that `key` had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let hash = hash_of(&key);
        if let Some(at) = self.position(&key, hash) {
            let old = &mut self.items.as_mut_slice()[at].1;
            return Some(std::mem::replace(old, value));
        }
        self.push(key, hash, value);
        None
    }

    fn push(&mut self, key: K, hash: u32, value: V) -> usize {
        let at = self.index.len();
        self.index.insert(hash, at);
        self.items.push((key, value));
        at
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Forgets all but the `len` oldest keys.
    #[cfg(any(test, feature = "spirv"))]
    pub fn truncate(&mut self, len: usize) {
        self.index.truncate(len);
        self.items.truncate(len);
    }
}

impl<K: Hash + Eq, V> Index<&K> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(items: I) -> Self {
        let mut map = Map::default();
        for (key, value) in items {
            map.insert(key, value);
        }
        map
    }
}

#[derive(Clone, Debug)]
pub struct Set<K>(Map<K, ()>);

impl<K> Default for Set<K> {
    fn default() -> Self {
        Set(Map::default())
    }
}

impl<K: Hash + Eq> Set<K> {
    pub fn contains<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.get(key).is_some()
    }

    /// Says whether the key is new.
    pub fn insert(&mut self, key: K) -> bool {
        self.0.insert(key, ()).is_none()
    }

    pub fn extend(&mut self, keys: impl IntoIterator<Item = K>) {
        for key in keys {
            self.insert(key);
        }
    }
}

impl<K: Hash + Eq> FromIterator<K> for Set<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut set = Set::default();
        set.extend(keys);
        set
    }
}

fn hash_of<Q: Hash + ?Sized>(key: &Q) -> u32 {
    let mut mixer = Mixer(1);
    key.hash(&mut mixer);
    mixer.0
}

struct Mixer(u32);

impl Hasher for Mixer {
    fn write(&mut self, mut bytes: &[u8]) {
        while let &[a, b, c, d, ref rest @ ..] = bytes {
            self.0 = mix(self.0, u32::from_le_bytes([a, b, c, d]));
            bytes = rest;
        }
        while let &[byte, ref rest @ ..] = bytes {
            self.0 = mix(self.0, byte as u32);
            bytes = rest;
        }
    }

    fn write_u32(&mut self, word: u32) {
        self.0 = mix(self.0, word);
    }

    fn finish(&self) -> u64 {
        self.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_values_as_the_map_grows() {
        let items = Vec::from_iter((0..5000).map(|number| (format!("v{number}"), number)));
        let mut map = Map::from_iter(items.clone());

        assert!(items.iter().all(|(key, value)| map[key] == *value));
        assert_eq!(map.insert("v7".to_owned(), 0), Some(7));
        assert_eq!(*map.get_or_insert("v7".to_owned(), 1), 0);
        assert_eq!(map.len(), 5000);

        map.truncate(300);
        assert_eq!((map.get("v299"), map.get("v300")), (Some(&299), None));
    }
}
