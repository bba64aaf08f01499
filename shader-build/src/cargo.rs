//! Prints the directives that tell Cargo when to run the build script again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::generate::Generated;

pub fn print_directives(generated: &[Generated], folders: &[PathBuf], out_dir: &Path) {
    println!("cargo::rerun-if-env-changed=SHADEROPT");
    let files = generated.iter().flat_map(|program| &program.files);
    let paths: BTreeSet<&PathBuf> = files.chain(folders).collect();
    let mut watched = BTreeSet::new();
    for path in paths {
        let path = std::path::absolute(path).unwrap_or_default();
        watched.extend(to_watch(&path, out_dir));
    }
    for path in watched {
        println!("cargo::rerun-if-changed={path}");
    }
    for line in generated.iter().flat_map(|one| one.warnings.lines()) {
        println!("cargo::warning={line}");
    }
}

/// The path for Cargo to watch in order to notice a change to `path`: the path itself, or the
/// nearest folder above it that exists.
///
/// Cargo runs the script on every build if a watched path is missing, or if the build itself writes
/// to it. So we watch neither of those. But a path with a line break cannot be written in a
/// directive. We print it escaped, which names no file, so the script always runs and never misses
/// a change.
fn to_watch(path: &Path, out_dir: &Path) -> Option<String> {
    let existing = path.ancestors().find(|path| path.exists())?;
    if existing.starts_with(out_dir) || out_dir.starts_with(existing) {
        return None;
    }
    let can_spell = |text: &&str| !text.contains(['\n', '\r']) && text.trim() == *text;
    let spelled = existing.to_str().filter(can_spell);
    Some(spelled.map_or_else(|| format!("{existing:?}"), str::to_owned))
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
