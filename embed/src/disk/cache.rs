//! A cache of generated code. An entry is valid until one of the files that it was made from
//! changes.
//!
//! Each entry is a file of fields that are separated by zero bytes: a checksum of everything after
//! it, the key, the texts, and then the path and hash of each input file. Each text is preceded by
//! its length, as it may contain zero bytes itself. If anything does not match, the entry is
//! ignored.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};
use std::time::SystemTime;

use shaderopt_core::Output;
use shaderopt_core::internal::sorted_set;

use super::write::{Draft, remove_drafts};
use crate::digest::digest;

/// What was generated for one program.
#[derive(Clone, Debug)]
pub struct Entry<const N: usize> {
    /// The generated texts, such as the program's code and its warnings.
    pub texts: [String; N],
    /// The files that the compiler read, and those that it looked for but did not find.
    pub files: Vec<PathBuf>,
}

impl<const N: usize> Entry<N> {
    /// An entry for `texts`, which depends on all the files that `outputs` were made from.
    pub fn new(texts: [String; N], outputs: &[&Output]) -> Self {
        let mut files = Vec::new();
        for output in outputs {
            files.extend(output.files.iter().chain(&output.absent_files));
        }
        let files = sorted_set(files.into_iter().cloned());
        Entry { texts, files }
    }
}

/// A folder of entries. Open it before the compiler reads any file, so that it can notice a file
/// that is saved during the compilation.
#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    opened: SystemTime,
    first_store: Once,
    /// The hash of each file that has been read so far, since many programs include the same files.
    digests: Mutex<HashMap<PathBuf, String>>,
}

impl Cache {
    /// Opens the cache in `folder`, which need not exist yet.
    pub fn open(folder: PathBuf) -> Cache {
        Cache {
            folder,
            opened: SystemTime::now(),
            first_store: Once::new(),
            digests: Mutex::default(),
        }
    }

    /// The key of an entry. `description` must cover everything that affects the generated text,
    /// except for the contents of the files.
    pub fn key(description: &impl Hash) -> String {
        let mut hasher = DefaultHasher::new();
        (description, std::env::current_dir().ok()).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    /// The entry called `name`, if it has this key and none of its files has changed.
    pub fn load<const N: usize>(&self, name: &str, key: &str) -> Option<Entry<N>> {
        let stored = fs::read_to_string(self.folder.join(name)).ok()?;
        let (checksum, rest) = stored.split_once('\0')?;
        if checksum != digest(&[rest.as_bytes()]) {
            return None;
        }
        let mut rest = rest.strip_prefix(key)?.strip_prefix('\0')?;
        let mut texts = Vec::new();
        for _ in 0..N {
            let (length, tail) = rest.split_once('\0')?;
            let (text, tail) = tail.split_at_checked(length.parse().ok()?)?;
            texts.push(text.to_owned());
            rest = tail;
        }
        let mut fields = rest.split('\0').skip(1);
        let mut files = Vec::new();
        while let Some(file) = fields.next() {
            if fields.next()? != self.digest_of(Path::new(file)) {
                return None;
            }
            files.push(file.into());
        }
        let texts = texts.try_into().ok()?;
        Some(Entry { texts, files })
    }

    /// Stores an entry. Failures are ignored, since a missing entry only makes the next build
    /// slower.
    pub fn store<const N: usize>(&self, name: &str, key: &str, entry: &Entry<N>) {
        let mut text = format!("{key}\0");
        for part in &entry.texts {
            text.push_str(&format!("{}\0{part}", part.len()));
        }
        for file in &entry.files {
            let hash = self.digest_of(file);
            // If the file was saved after the cache was opened, the compiler may have read older
            // contents than those that we have just hashed.
            let modified = fs::metadata(file).and_then(|file| file.modified());
            let was_just_saved = modified.is_ok_and(|time| time > self.opened);
            match file.to_str() {
                Some(file) if !was_just_saved => text.push_str(&format!("\0{file}\0{hash}")),
                _ => return,
            }
        }
        let text = format!("{}\0{text}", digest(&[text.as_bytes()]));
        self.first_store.call_once(|| remove_drafts(&self.folder));
        let _ = Draft::new(&self.folder.join(name), text.as_bytes()).and_then(Draft::finish);
    }

    fn digest_of(&self, file: &Path) -> String {
        let digests = || self.digests.lock().expect("no holder of the lock panics");
        if let Some(known) = digests().get(file) {
            return known.clone();
        }
        let hash = digest_of_file(file);
        digests().insert(file.to_owned(), hash.clone());
        hash
    }
}

/// A hash of the contents of `file`, or an empty string if it cannot be read.
///
/// The compiler reads CRLF as LF, and so does this. Generated code holds these hashes, and must be
/// the same in a checkout for which Git has changed the line endings.
pub fn digest_of_file(file: &Path) -> String {
    let Ok(mut bytes) = fs::read(file) else {
        return String::new();
    };
    if bytes.contains(&b'\r') {
        let lines = bytes.split(|&byte| byte == b'\n');
        let lines = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        bytes = Vec::from_iter(lines).join(&b'\n');
    }
    digest(&[&bytes])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_come_back_whole() {
        let folder = tempfile::tempdir().unwrap();
        let entry = Entry {
            texts: ["é".to_owned(), String::new(), "a\0b\0".to_owned()],
            files: vec![folder.path().join("absent.glsl")],
        };
        let cache = Cache::open(folder.path().to_owned());
        cache.store("name", "key", &entry);
        let loaded = cache.load::<3>("name", "key").unwrap();
        assert_eq!((loaded.texts, loaded.files), (entry.texts, entry.files));
    }
}
