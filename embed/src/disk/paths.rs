//! Paths as generated code spells them, so that the code is the same in every checkout.

use std::path::Path;

/// `file` with `/` between its parts, and relative to `root` if it starts with `root`.
pub fn portable(file: &Path, root: &Path) -> String {
    let relative = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
    relative.replace(std::path::MAIN_SEPARATOR, "/")
}

/// Like [`portable`], but a relative `file` is first resolved against the working folder. Joining
/// the result to `root` therefore leads to the file from any working folder.
pub fn from_root(file: &Path, root: &Path) -> String {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    portable(&absolute, root)
}
