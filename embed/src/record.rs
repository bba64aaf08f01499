//! What a build tells the language server about each of its programs.
//!
//! A record is a small file in `target/PROFILE/shaderopt-programs`. It is as disposable as a cache: a
//! build writes it again, and one that cannot be read is ignored.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use shaderopt_core::internal::sort;

use crate::Recipe;
use crate::disk::{Cache, write_all};
use crate::settings::serial::{Deserializer, Serial, Serializer, field_by_field};

const FOLDER: &str = "shaderopt-programs";
/// A record starts with this, as its format may change with any release.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// One program, as its last build saw it.
#[derive(Clone, Debug)]
pub struct Record {
    /// The Rust file that describes it.
    pub origin: PathBuf,
    /// When that file was last changed. Once a build has recorded a later time for the same file, a
    /// program with an earlier time has been changed or removed.
    revision: u128,
    /// Its sources and options.
    pub recipe: Recipe,
    /// Every file that it read.
    pub files: Vec<PathBuf>,
}

field_by_field! {
    Record { origin, revision, recipe, files }
}

impl Record {
    /// Records a program that `origin` describes. `stamped` is the file whose time tells when that
    /// description changed, and `out_dir` is the `OUT_DIR` of any crate in the build.
    ///
    /// Failures are ignored, since the build does not need the record.
    pub fn store(
        out_dir: &Path,
        [origin, stamped]: [&Path; 2],
        recipe: &Recipe,
        files: &[PathBuf],
    ) {
        let build = out_dir.ancestors().find(|folder| folder.ends_with("build"));
        let modified = fs::metadata(stamped).and_then(|file| file.modified()).ok();
        let (Some(build), Some(Ok(age))) =
            (build, modified.map(|it| it.duration_since(UNIX_EPOCH)))
        else {
            return;
        };
        let record = Record {
            origin: origin.to_owned(),
            revision: age.as_nanos(),
            recipe: recipe.clone(),
            files: files.to_vec(),
        };
        let mut to = Serializer {
            strings: vec![RELEASE.to_owned()],
            root: Path::new(""),
        };
        record.write(&mut to);
        let path = build
            .with_file_name(FOLDER)
            .join(Cache::key(&(origin, recipe)));
        let text = to.strings.join("\0");
        if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            let _ = write_all(&[(path, text)]);
        }
    }

    /// The programs that are still current, from all profiles in the `target` folder.
    pub fn read_all(target: &Path) -> Vec<Record> {
        // A profile's folder is one level deeper if the build names a platform.
        let outer = entries(target);
        let profiles = outer
            .iter()
            .flat_map(|folder| entries(folder))
            .chain(outer.clone());
        let files = profiles.flat_map(|profile| entries(&profile.join(FOLDER)));
        let mut records = Vec::from_iter(files.filter_map(|file| Record::read_one(&file)));

        let mut latest: HashMap<PathBuf, u128> = HashMap::new();
        for record in &records {
            let revision = latest.entry(record.origin.clone()).or_default();
            *revision = record.revision.max(*revision);
        }
        let mut seen = HashSet::new();
        records.retain(|it| {
            it.revision == latest[&it.origin]
                && it.origin.exists()
                && seen.insert(Cache::key(&it.recipe))
        });
        records
    }

    fn read_one(file: &Path) -> Option<Record> {
        let text = fs::read_to_string(file).ok()?;
        let strings = Vec::from_iter(text.strip_prefix(RELEASE)?.strip_prefix('\0')?.split('\0'));
        Serial::read(&mut Deserializer {
            strings: strings.iter(),
            root: Path::new(""),
        })
    }
}

/// What a folder holds, in the order of the names. Anything but a folder holds nothing.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path()),
    );
    sort(&mut paths);
    paths
}
