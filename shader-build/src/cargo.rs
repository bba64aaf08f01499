//! Prints the directives that tell Cargo when to run the build script again.
//!
//! They have the old form, `cargo:KEY=VALUE`. Cargo refuses the newer `cargo::` in a package whose
//! `rust-version` is below 1.77, however new Cargo itself is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Has Cargo run the script again when one of `paths` changes, appears or disappears.
///
/// If `has_failed`, a missing path may be the cause, so we must notice when it appears. If no folder
/// above it can be watched, we print the missing path itself, and Cargo runs the script every time.
pub fn watch(paths: &BTreeSet<PathBuf>, out_dir: &Path, has_failed: bool) {
    println!("cargo:rerun-if-env-changed=SHADEROPT");
    let mut watched = BTreeSet::new();
    for path in paths {
        let path = std::path::absolute(path).unwrap_or_default();
        let is_needed = has_failed && !path.exists();
        watched.extend(
            to_watch(&path, out_dir)
                .or(is_needed.then_some(&path))
                .map(spelled),
        );
    }
    for path in watched {
        println!("cargo:rerun-if-changed={path}");
    }
}

pub fn warn(text: &str) {
    for line in text.lines() {
        println!("cargo:warning={line}");
    }
}

/// The path for Cargo to watch in order to notice a change to `path`: the path itself, or the
/// nearest folder above it that exists.
///
/// Cargo runs the script on every build if a watched path is missing, or if the build itself writes
/// to it. So we watch neither of those.
fn to_watch<'a>(path: &'a Path, out_dir: &Path) -> Option<&'a Path> {
    let existing = path.ancestors().find(|path| path.exists())?;
    (!existing.starts_with(out_dir) && !out_dir.starts_with(existing)).then_some(existing)
}

/// A path with a line break cannot be written in a directive. We print it escaped, which names no
/// file, so the script always runs and never misses a change.
fn spelled(path: &Path) -> String {
    let can_spell = |text: &&str| !text.contains(['\n', '\r']) && text.trim() == *text;
    let text = path.to_str().filter(can_spell);
    text.map_or_else(|| format!("{path:?}"), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_exists_and_is_not_built_is_watched() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let (source, out_dir) = (root.join("src"), root.join("target/out"));
        let watched = |path: &str| to_watch(&root.join(path), &out_dir).map(PathBuf::from);
        assert_eq!(watched("src/lib.rs"), Some(source.join("lib.rs")));
        assert_eq!(watched("src/absent/a.glsl"), Some(source));
        assert_eq!(watched("absent.glsl"), None);
    }
}
