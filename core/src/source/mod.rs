//! The decoded files of one compilation, and places in them.

mod decode;
mod search;
mod span;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::arena::Map;

pub use decode::{ReadError, read_stream};
pub use search::{Reader, Search};
pub use span::{FileId, Span, Step, StepKind, Trace};

/// One decoded text: no byte order mark, and every line ends in `\n`.
#[derive(Clone, Debug)]
pub struct File {
    /// Its name in error messages.
    pub name: String,
    /// Its absolute path if it was read from disk, or the name that a [`Reader`] was given.
    pub path: Option<PathBuf>,
    pub text: Arc<str>,
    /// The offset at which each line starts. It is listed when a position is first asked for.
    line_starts: OnceLock<Vec<usize>>,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Why an `#include` failed.
#[derive(Debug)]
pub enum IncludeError {
    NotFound { searched: Vec<PathBuf> },
    Unreadable { path: PathBuf, error: ReadError },
}

/// All the source files of a compilation. Each file is read only once.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
    loaded: Map<PathBuf, FileId>,
    steps: Vec<Step>,
    missing: Vec<PathBuf>,
}

impl Sources {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text that is not on disk.
    pub fn add_text(&mut self, name: &str, text: &str) -> Result<FileId, ReadError> {
        let text = decode::clean(text)?;
        Ok(self.push(name.to_owned(), None, text))
    }

    /// Reads a file. Error messages will show `path` as it is given.
    pub fn load(&mut self, path: &Path, reader: Option<Reader>) -> Result<FileId, ReadError> {
        match reader {
            Some(reader) => self.load_from_reader(path, reader),
            None => self.load_from_disk(path),
        }
    }

    fn load_from_reader(&mut self, path: &Path, reader: Reader) -> Result<FileId, ReadError> {
        let name = search::normalized(path);
        let identity = PathBuf::from(&name);
        if let Some(&id) = self.loaded.get(&identity) {
            return Ok(id);
        }
        if self.missing.contains(&identity) {
            return Err(io::Error::from(io::ErrorKind::NotFound).into());
        }
        let text = decode::decode(&reader(&name)?)?;
        let id = self.push(name, Some(identity.clone()), text);
        self.loaded.insert(identity, id);
        Ok(id)
    }

    fn load_from_disk(&mut self, path: &Path) -> Result<FileId, ReadError> {
        let absolute = std::path::absolute(path)?;
        // `#pragma once` must recognize a file by any path that leads to it. A pipe has no
        // canonical path.
        let identity = path.canonicalize().unwrap_or_else(|_| absolute.clone());
        if let Some(&id) = self.loaded.get(&identity) {
            return Ok(id);
        }
        let text = decode::read(path)?;
        let id = self.push(path.display().to_string(), Some(absolute), text);
        self.loaded.insert(identity, id);
        Ok(id)
    }

    /// Finds an included file. It looks next to the file `beside`, if one is given, and then in
    /// each of `folders`. A name that starts with `/` is tried relative to each of `folders`, and
    /// then as an absolute path.
    pub fn include(
        &mut self,
        name: &str,
        beside: Option<FileId>,
        Search { folders, reader }: Search,
    ) -> Result<FileId, IncludeError> {
        let rooted = name.strip_prefix('/');
        let beside = beside.filter(|_| rooted.is_none());
        let includers_folder = beside.and_then(|id| Path::new(&self.file(id).name).parent());
        let folders = includers_folder
            .into_iter()
            .chain(folders.iter().map(PathBuf::as_path));
        let inside = folders.map(|folder| folder.join(rooted.unwrap_or(name)));
        let searched: Vec<PathBuf> = inside.chain(rooted.map(|_| name.into())).collect();
        for path in &searched {
            match self.load(path, reader) {
                Ok(id) => return Ok(id),
                Err(ReadError::Io(error)) if is_absent(&error) => self.note_missing(path, reader),
                Err(error) => {
                    return Err(IncludeError::Unreadable {
                        path: path.clone(),
                        error,
                    });
                }
            }
        }
        Err(IncludeError::NotFound { searched })
    }

    fn note_missing(&mut self, path: &Path, reader: Option<Reader>) {
        let path = match reader {
            Some(_) => search::normalized(path).into(),
            None => std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
        };
        if !self.missing.contains(&path) {
            self.missing.push(path);
        }
    }

    fn push(&mut self, name: String, path: Option<PathBuf>, text: Arc<str>) -> FileId {
        self.files.push(File {
            name,
            path,
            text,
            line_starts: OnceLock::new(),
        });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &File {
        &self.files[id.0 as usize]
    }

    /// The [paths](File::path) of the files that were read, in the order of reading.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.path.as_deref())
    }

    /// The paths at which an `#include` looked and found nothing. If a file appears at one
    /// of them, the result may change.
    pub fn missing_paths(&self) -> &[PathBuf] {
        &self.missing
    }

    /// The text that a span covers.
    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    /// Where a span starts.
    pub fn position(&self, span: Span) -> Position {
        let (file, start) = (self.file(span.file), span.start as usize);
        let line_starts = file.line_starts.get_or_init(|| {
            let later = file
                .text
                .match_indices('\n')
                .map(|(newline, _)| newline + 1);
            std::iter::once(0).chain(later).collect()
        });
        let line = line_starts.partition_point(|&line_start| line_start <= start);
        Position {
            line: line as u32,
            column: file.text[line_starts[line - 1]..start].chars().count() as u32 + 1,
        }
    }

    /// Records a macro use or an `#include`. Returns the trace for the spans of the tokens that it
    /// produces.
    pub fn add_step(&mut self, step: Step) -> Trace {
        self.steps.push(step);
        Trace(self.steps.len() as u32)
    }

    /// The innermost macro use or `#include` of a trace.
    pub fn step(&self, trace: Trace) -> Option<Step> {
        Some(self.steps[trace.0.checked_sub(1)? as usize])
    }

    /// The smallest span that covers both. If they come from different macro expansions, each is
    /// first replaced with the use of its macro.
    pub fn join(&self, mut first: Span, mut last: Span) -> Span {
        // A step is recorded after the one that encloses it, so the higher trace is the inner one.
        while first.trace != last.trace {
            let inner = if first.trace.0 > last.trace.0 {
                &mut first
            } else {
                &mut last
            };
            match self.step(inner.trace) {
                Some(step) if step.kind == StepKind::Macro => *inner = step.at,
                _ => return first,
            }
        }
        if first.file != last.file {
            return first;
        }
        Span {
            start: first.start.min(last.start),
            end: first.end.max(last.end),
            ..first
        }
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_any_line_end() {
        let mut sources = Sources::new();
        let file = sources.add_text("a", "\u{feff}a\r\nb\r/*é*/c").unwrap();
        let start = sources.file(file).text.find('c').unwrap() as u32;
        let position = sources.position(Span::new(file, start, start + 1));
        assert_eq!(position, Position { line: 3, column: 6 });
    }
}
