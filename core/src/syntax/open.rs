//! Macros whose definition is known only at run time.

use crate::source::FileId;

/// An open macro.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub name: String,
    /// What it may stand for. With none, it is either defined, as 1, or not.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    Defined,
    Undefined,
    Value(String),
}

impl Question {
    pub fn answers(&self) -> Vec<Answer> {
        if self.values.is_empty() {
            return vec![Answer::Defined, Answer::Undefined];
        }
        self.values.iter().cloned().map(Answer::Value).collect()
    }
}

/// What the text of a stage depended on.
#[derive(Clone, Debug, Default)]
pub struct Tested {
    /// The open macros whose answers made a difference, in the order in which they first did.
    pub questions: Vec<Question>,
    /// Macros that a condition tested and that nothing defined.
    pub never_defined: Vec<String>,
    /// Whether it used `GL_ES`, `__VERSION__` or another macro that the version decides.
    pub version: bool,
    /// The files that it included.
    pub included: Vec<FileId>,
}
