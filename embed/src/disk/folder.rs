//! Finds the programs in a folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::stages;

/// The files of one program. Their paths differ only in the extension that names the stage.
#[derive(Debug)]
pub struct Found {
    /// The name of the program: the path of its files below the searched folder, with `/` between
    /// the parts and without the extension.
    pub name: String,
    /// The files.
    pub files: Vec<PathBuf>,
}

/// The programs in `folder` and its subfolders, sorted by name. `out_dir` is not searched.
///
/// Libraries are skipped. A file is a library if its extension names no stage, or if it has no
/// `main` and another file includes it.
pub fn find_programs(folder: &Path, out_dir: Option<&Path>) -> Result<Vec<Found>, String> {
    let mut files = Vec::new();
    let skipped = out_dir.and_then(|folder| folder.canonicalize().ok());
    collect(folder, "", skipped.as_deref(), &mut files)?;

    let mut included = None;
    let mut programs: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for (prefix, path) in &files {
        let Some((stem, _)) = stages::of_file(path) else {
            continue;
        };
        if !read(path).contains("main") {
            let included = included.get_or_insert_with(|| included_names(&files));
            let name = path.file_name().unwrap_or_default();
            if included.contains(&*name.to_string_lossy()) {
                continue;
            }
        }
        let program = programs.entry(format!("{prefix}{stem}"));
        program.or_default().push(path.clone());
    }
    if programs.is_empty() {
        return Err(format!(
            "there is no shader in `{}`: no file name ends in {}",
            folder.display(),
            stages::USUAL_EXTENSIONS
        ));
    }
    let found = |(name, files)| Found { name, files };
    Ok(programs.into_iter().map(found).collect())
}

/// Adds each file in and below `folder` to `files`, together with the path of its subfolder, which
/// starts the name of its program. Symbolic links to folders are not followed, since they may form
/// a cycle.
fn collect(
    folder: &Path,
    prefix: &str,
    skipped: Option<&Path>,
    files: &mut Vec<(String, PathBuf)>,
) -> Result<(), String> {
    let failure = |error| format!("cannot read `{}`: {error}", folder.display());
    let entries = fs::read_dir(folder).and_then(Iterator::collect);
    let mut entries: Vec<fs::DirEntry> = entries.map_err(failure)?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (name, path) = (entry.file_name(), entry.path());
        let name = name.to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        if path.is_file() {
            files.push((prefix.to_owned(), path));
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir())
            && path.canonicalize().ok().as_deref() != skipped
        {
            collect(&path, &format!("{prefix}{name}/"), skipped, files)?;
        }
    }
    Ok(())
}

/// The names, without folders, of all the files that any of `files` includes.
fn included_names(files: &[(String, PathBuf)]) -> HashSet<String> {
    let mut names = HashSet::new();
    for (_, path) in files {
        if stages::is_glsl(path) || stages::of_file(path).is_some() {
            names.extend(read(path).split(['\n', '\r']).filter_map(included_name));
        }
    }
    names
}

fn included_name(line: &str) -> Option<String> {
    let (_, directive) = line.split_once('#')?;
    let rest = directive.trim_start().strip_prefix("include")?;
    let path = rest.split(['"', '<', '>']).nth(1)?;
    path.rsplit('/').next().map(str::to_owned)
}

/// The text of a file. One that cannot be read counts as empty here, as the compiler will report
/// it.
fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}
