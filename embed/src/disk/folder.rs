//! Finds the programs in a folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use shaderopt_core::Stage;
use shaderopt_core::internal::sort_by_key;

use crate::{Api, Combination, stages};

/// The files of one program. Their paths differ only in the extension that names the stage.
#[derive(Debug)]
pub struct Found {
    /// The name of the program: the path of its files below the searched folder, with `/` between
    /// the parts and without the extension.
    pub name: String,
    /// The files.
    pub files: Vec<PathBuf>,
}

impl Found {
    fn has(&self, stage: Stage) -> bool {
        let mut stages = self.files.iter().filter_map(|file| stages::of_file(file));
        stages.any(|(_, it)| it == stage)
    }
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

/// Fails if a fragment stage seems to share the vertex stage of a linked program. That is so if it has no
/// partner, and all vertex stages in its folder have theirs.
///
/// Linking gives the varyings new locations, which fit only the program's own fragment stage. Vulkan and
/// WebGPU match stages by location, so they would draw with the wrong values.
pub fn check_partners(programs: &[Found], combinations: &[Combination]) -> Result<(), String> {
    if !combinations
        .iter()
        .any(|it| it.options.link && it.api() != Api::OpenGl)
    {
        return Ok(());
    }
    for lone in programs
        .iter()
        .filter(|it| it.files.len() == 1 && it.has(Stage::Fragment))
    {
        let starts = |it: &&Found| it.has(Stage::Vertex) || it.has(Stage::Mesh);
        let is_beside = |it: &&Found| it.files[0].parent() == lone.files[0].parent();
        let mut partners = programs.iter().filter(is_beside).filter(starts).peekable();
        if let Some(&linked) = partners.peek()
            && partners.all(|it| it.has(Stage::Fragment))
        {
            return Err(format!(
                "`{}` has no partner, and linking makes each vertex stage beside it, such as that of `{}`, fit only its own fragment stage; if they share one, give that a name of its own, or turn `link` off (`--no-link`); if not, move the file to a subfolder",
                lone.files[0].display(),
                linked.name
            ));
        }
    }
    Ok(())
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
    sort_by_key(&mut entries, fs::DirEntry::file_name);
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
