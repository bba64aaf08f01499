//! The GLSL text of a program.

use std::path::{Path, PathBuf};

use crate::Stage;

/// GLSL text, in a file or in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Input {
    /// A file to read.
    File(PathBuf),
    /// Text in memory.
    Text {
        /// The name under which messages refer to the text.
        name: PathBuf,
        /// The GLSL itself.
        text: String,
    },
}

impl Input {
    /// The path of the file, or the name of the text.
    pub fn name(&self) -> &Path {
        match self {
            Input::File(name) | Input::Text { name, .. } => name,
        }
    }
}

/// The text of a stage, or a part of that text. Several sources of the same stage are read one
/// after another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Source {
    /// The stage that the text belongs to.
    pub stage: Stage,
    /// Where the text is.
    pub input: Input,
}

impl Source {
    /// A source in a file or in memory.
    pub fn new(stage: Stage, input: Input) -> Source {
        Source { stage, input }
    }

    /// A source in a file.
    pub fn file(stage: Stage, path: impl Into<PathBuf>) -> Source {
        Source::new(stage, Input::File(path.into()))
    }

    /// A source in memory, called `name` in messages.
    pub fn text(stage: Stage, name: impl Into<PathBuf>, text: impl Into<String>) -> Source {
        let input = Input::Text {
            name: name.into(),
            text: text.into(),
        };
        Source { stage, input }
    }
}
