//! What a build script tells Cargo.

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
        watched.extend(to_watch(&path, out_dir).map(str::to_owned));
    }
    for path in watched {
        println!("cargo::rerun-if-changed={path}");
    }
    for line in generated.iter().flat_map(|one| one.warnings.lines()) {
        println!("cargo::warning={line}");
    }
}

/// `path`, or the nearest folder above it that exists and that a directive can spell.
///
/// Cargo runs the script every time if a watched path is missing, or is written by the build.
fn to_watch<'a>(path: &'a Path, out_dir: &Path) -> Option<&'a str> {
    let can_spell = |text: &str| !text.contains(['\n', '\r']) && text.trim() == text;
    let is_usable = |path: &&Path| path.to_str().is_some_and(can_spell) && path.exists();
    let usable = path.ancestors().find(is_usable)?;
    let is_built = usable.starts_with(out_dir) || out_dir.starts_with(usable);
    usable.to_str().filter(|_| !is_built)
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
