//! The generated text of each program, kept with hashes of the files that it came from.
//!
//! An entry is a list of fields with zero bytes between them: a hash of all the others, the key,
//! the four texts, and then the path and hash of each file. Whatever does not match is a miss.

use std::collections::HashMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use shaderopt_core::embed::digest;

use crate::generate::{Generated, Unit};
use crate::support::write_all;

pub struct Cache<'a> {
    folder: &'a Path,
    /// Has hashed what all programs share.
    shared: DefaultHasher,
    opened: SystemTime,
    /// Many programs include the same files.
    digests: Mutex<HashMap<PathBuf, String>>,
}

impl<'a> Cache<'a> {
    pub fn new(folder: &'a Path, settings: &impl Hash) -> Cache<'a> {
        // The compiler is part of the build script, and can change without a new version number.
        let script = std::env::current_exe().and_then(|script| modified(&script));
        let mut shared = DefaultHasher::new();
        (script.ok(), std::env::current_dir().ok(), settings).hash(&mut shared);
        Cache {
            folder,
            shared,
            opened: SystemTime::now(),
            digests: Mutex::default(),
        }
    }

    pub fn load(&self, unit: &Unit) -> Option<Generated> {
        let entry = fs::read_to_string(self.folder.join(&unit.module)).ok()?;
        let (checksum, rest) = entry.split_once('\0')?;
        let mut fields = rest.split('\0');
        if fields.next()? != self.key(unit) || checksum != digest(&[rest.as_bytes()]) {
            return None;
        }
        let mut generated = Generated {
            rust: fields.next()?.to_owned(),
            c_header: fields.next()?.to_owned(),
            c_source: fields.next()?.to_owned(),
            warnings: fields.next()?.to_owned(),
            files: Vec::new(),
        };
        while let Some(file) = fields.next() {
            if fields.next()? != self.digest_of(Path::new(file)) {
                return None;
            }
            generated.files.push(file.into());
        }
        Some(generated)
    }

    pub fn store(&self, unit: &Unit, generated: &Generated) {
        let Generated {
            rust,
            c_header,
            c_source,
            warnings,
            files,
        } = generated;
        let mut entry = [&self.key(unit), rust, c_header, c_source, warnings]
            .map(|field| field.replace('\0', " "))
            .join("\0");
        for file in files {
            let hash = self.digest_of(file);
            // If it was saved during the build, the compiler may have read other bytes.
            let is_unsettled = modified(file).is_ok_and(|time| time > self.opened);
            match file.to_str() {
                Some(file) if !is_unsettled => entry.push_str(&format!("\0{file}\0{hash}")),
                _ => return,
            }
        }
        let entry = format!("{}\0{entry}", digest(&[entry.as_bytes()]));
        // Without the entry, the next build is only slower.
        let _ = write_all(&[(self.folder.join(&unit.module), entry)]);
    }

    fn key(&self, unit: &Unit) -> String {
        let mut hasher = self.shared.clone();
        (&unit.name, &unit.recipe).hash(&mut hasher);
        hasher.finish().to_string()
    }

    /// Empty for a file that is not there.
    fn digest_of(&self, file: &Path) -> String {
        let digests = || self.digests.lock().expect("no holder of the lock panics");
        if let Some(known) = digests().get(file) {
            return known.clone();
        }
        let hash = fs::read(file).map_or(String::new(), |bytes| digest(&[&bytes]));
        digests().insert(file.to_owned(), hash.clone());
        hash
    }
}

fn modified(file: &Path) -> std::io::Result<SystemTime> {
    fs::metadata(file)?.modified()
}
