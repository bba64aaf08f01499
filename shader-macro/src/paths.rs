//! Finds the files and folders that arguments name.

use std::path::{Component, Path, PathBuf};

use proc_macro2::Span;
use shaderopt_core::internal::sort;
use syn::{Error, Result};

use crate::values::Text;

/// How many levels of folders [`guess`] searches.
const GUESS_DEPTH: usize = 6;

/// The folder of the calling crate's `Cargo.toml`.
pub fn manifest_folder() -> PathBuf {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR");
    folder.map(PathBuf::from).unwrap_or_default()
}

/// The folder of the Rust file that contains `span`. rust-analyzer may not tell us.
pub fn calling_folder(span: Span) -> Option<PathBuf> {
    Some(span.unwrap().local_file()?.parent()?.to_owned())
}

/// Looks for `path` beside the calling file, and then beside `Cargo.toml`.
pub fn find(path: &Text, kind: &str) -> Result<PathBuf> {
    let manifest = manifest_folder();
    let calling = calling_folder(path.span).or_else(|| guess(&manifest, &path.value, GUESS_DEPTH));
    let folders = calling.iter().chain([&manifest]);
    let mut places: Vec<PathBuf> = folders.map(|at| at.join(&path.value)).collect();
    if let Some(found) = places.iter().find(|place| place.exists()) {
        let short = shorten(found);
        // Removing `link/..` changes the meaning of a path if `link` is a symbolic link.
        let is_same = short.canonicalize().ok() == found.canonicalize().ok();
        return Ok(if is_same { short } else { found.clone() });
    }
    places = places.iter().map(|place| shorten(place)).collect();
    places.dedup();
    let mut message = format!("cannot find the {kind} `{}`", path.value);
    for place in places {
        message.push_str(&format!("\n  = note: looked for {}", place.display()));
    }
    Err(Error::new(path.span, message))
}

/// Guesses the folder of the calling file: the first one that has Rust files and in which `path`
/// exists. With that, an editor can still complete the names in the module.
fn guess(folder: &Path, path: &str, depth: usize) -> Option<PathBuf> {
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let mut entries: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    let is_rust = |entry: &PathBuf| entry.extension().is_some_and(|end| end == "rs");
    if entries.iter().any(is_rust) && folder.join(path).exists() {
        return Some(folder.to_owned());
    }
    let depth = depth.checked_sub(1)?;
    entries.retain(|entry| !entry.ends_with("target") && !entry.ends_with(".git"));
    sort(&mut entries);
    entries.iter().find_map(|entry| guess(entry, path, depth))
}

/// `path` as rustc would show it: relative to the working folder, and without any `folder/..`.
fn shorten(path: &Path) -> PathBuf {
    let working = std::env::current_dir().unwrap_or_default();
    let mut short = PathBuf::new();
    for component in path.strip_prefix(working).unwrap_or(path).components() {
        if component == Component::ParentDir && short.file_name().is_some() {
            short.pop();
        } else {
            short.push(component);
        }
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calling_folder_is_guessed_from_the_path() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        assert_eq!(guess(root, "paths.rs", 1), Some(root.join("src")));
        assert_eq!(guess(root, "missing.frag", 1), None);
    }
}
