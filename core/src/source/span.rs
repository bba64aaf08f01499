//! Places in source text.

use std::ops::Range;

/// A file in [`Sources`](super::Sources).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(super) u32);

/// The chain of macro uses and includes that led to a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Trace(pub(super) u32);

impl Trace {
    /// The span is in a file that was given for the stage, not in an included file or a macro
    /// expansion.
    pub const DIRECT: Trace = Trace(0);
}

/// The innermost link of a [`Trace`]. The trace of the span `at` is the rest of the chain.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// The macro's name where it is used, or the included path.
    pub at: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Macro,
    Include,
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    pub trace: Trace,
}

impl Span {
    /// The span of something that is not in the source, such as a built-in variable. Diagnostics do
    /// not show it.
    pub const NONE: Span = Span::new(FileId(u32::MAX), 0, 0);

    pub const fn new(file: FileId, start: u32, end: u32) -> Self {
        Span {
            file,
            start,
            end,
            trace: Trace::DIRECT,
        }
    }

    /// From the start of this to the end of `last`, which must be in the same file.
    pub fn to(mut self, last: Span) -> Span {
        self.end = last.end;
        self
    }

    pub fn is_none(self) -> bool {
        self.file == Span::NONE.file
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Default for Span {
    fn default() -> Self {
        Span::NONE
    }
}
