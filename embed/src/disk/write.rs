//! Writes files atomically, so that no other process ever reads half of one. Each is written
//! to a temporary file, the *draft*, which is then renamed to its destination.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use shaderopt_core::internal::sorted_set;

/// The name of a draft is this prefix, followed by a random `u64` in hexadecimal.
const DRAFT: &str = ".shaderopt-";
/// The longest chain of symbolic links that we follow. Linux has the same limit.
const MOST_LINKS: usize = 40;

/// Writes all `files`. No destination is replaced until every draft has been written, so a full
/// disk leaves the old files as they were. If a path is a symbolic link, the link stays and the
/// file that it points to is replaced. A [stream](is_stream) is written to directly, after the
/// files.
pub fn write_all(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<(), String> {
    let failure =
        |path: &Path, error: io::Error| format!("cannot write `{}`: {error}", path.display());
    let (streams, files): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_stream(path));
    let mut places = Vec::new();
    for (path, _) in &files {
        places.push(behind_links(path).map_err(|error| failure(path, error))?);
    }
    let folders = sorted_set(places.iter().filter_map(|place| place.parent()));
    folders.into_iter().for_each(remove_drafts);

    let mut drafts = Vec::new();
    for ((path, contents), place) in files.iter().zip(&places) {
        drafts.push(Draft::new(place, contents.as_ref()).map_err(|error| failure(path, error))?);
    }
    for ((path, _), draft) in files.iter().zip(drafts) {
        draft.finish().map_err(|error| failure(path, error))?;
    }
    for (path, contents) in streams {
        let stream = fs::File::options().append(true).open(path);
        let written = stream.and_then(|mut stream| stream.write_all(contents.as_ref()));
        written.map_err(|error| failure(path, error))?;
    }
    Ok(())
}

/// Whether `path` is a device or a pipe, which must be written to and never replaced.
///
/// `/dev/stdout` and `/dev/fd/3` count as such even if the shell has redirected them to a regular
/// file. The shell keeps that file open, so it would not see a replacement.
pub fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|prefix| path.starts_with(prefix))
        || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// The path that the symbolic link `path` finally points to, whether or not a file exists there. A
/// path that is not a link stays the same.
pub fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut place = Path::new(".").join(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&place) else {
            return Ok(place);
        };
        place.pop();
        place.push(target);
    }
    Err(io::Error::other("its symbolic links lead in a circle"))
}

/// Removes the drafts that killed processes have left in `folder`. This may also remove a draft of
/// a process that is still running; [`Draft::finish`] then writes it again.
pub(super) fn remove_drafts(folder: &Path) {
    let is_random = |rest: &str| rest.len() == 16 && u64::from_str_radix(rest, 16).is_ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name
            .to_string_lossy()
            .strip_prefix(DRAFT)
            .is_some_and(is_random)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A temporary file with the contents for `place`. It is removed when dropped, unless it has been
/// renamed.
pub(super) struct Draft<'a> {
    path: PathBuf,
    place: &'a Path,
    contents: &'a [u8],
}

impl<'a> Draft<'a> {
    pub fn new(place: &'a Path, contents: &'a [u8]) -> io::Result<Self> {
        // Fail now and not at the rename, by which time other files may have been replaced.
        if fs::metadata(place).is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        if let Some(folder) = place.parent() {
            fs::create_dir_all(folder)?;
        }
        // The process id would not be unique: builds in two containers can share a folder and have
        // the same id.
        let random = RandomState::new().hash_one(place);
        let path = place.with_file_name(format!("{DRAFT}{random:016x}"));
        let draft = Draft {
            path,
            place,
            contents,
        };
        fs::write(&draft.path, contents)?;
        Ok(draft)
    }

    /// Renames the draft to its destination, and writes it again first if another process has
    /// removed it. The loop ends because each process removes drafts only once.
    pub fn finish(self) -> io::Result<()> {
        loop {
            match fs::rename(&self.path, self.place) {
                Err(_) if !self.path.exists() => fs::write(&self.path, self.contents)?,
                result => return result,
            }
        }
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_another_run_removes_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let place = folder.path().join("a.frag");
        let draft = Draft::new(&place, b"text").unwrap();
        remove_drafts(folder.path());
        assert!(!draft.path.exists());
        draft.finish().unwrap();
        assert_eq!(fs::read_to_string(place).unwrap(), "text");
    }
}
