//! The types and variables that a generated program uses.

use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Float,
    Int,
    Uint,
    Bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A vector, or a scalar if the width is 1.
    Vector(Kind, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    /// The index of its definition.
    Struct(usize),
    /// It has two or four elements, so that masking any integer gives a valid index.
    Array(Box<Type>, usize),
}

impl Type {
    pub const FLOAT: Type = Type::Vector(Kind::Float, 1);
    pub const INT: Type = Type::Vector(Kind::Int, 1);
    pub const BOOL: Type = Type::Vector(Kind::Bool, 1);

    pub fn name(&self) -> String {
        match self {
            Type::Vector(kind, 1) => ["float", "int", "uint", "bool"][*kind as usize].to_owned(),
            Type::Vector(kind, width) => {
                format!("{}vec{width}", ["", "i", "u", "b"][*kind as usize])
            }
            Type::Matrix(columns, rows) if columns == rows => format!("mat{rows}"),
            Type::Matrix(columns, rows) => format!("mat{columns}x{rows}"),
            Type::Struct(index) => format!("S{index}"),
            Type::Array(element, length) => format!("{}[{length}]", element.name()),
        }
    }

    pub fn declare(&self, name: &str) -> String {
        match self {
            Type::Array(element, length) => format!("{} {name}[{length}]", element.name()),
            _ => format!("{} {name}", self.name()),
        }
    }

    /// The kind of its components. A struct has none.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Type::Vector(kind, _) => Some(*kind),
            Type::Matrix(..) => Some(Kind::Float),
            Type::Struct(_) => None,
            Type::Array(element, _) => element.kind(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// A global or an output, which a called function may change too.
    Shared,
    /// A loop's counter, which stays below this.
    Counter(usize),
}

/// The tests of the enclosing `#if`s, each with the value that it has in this arm.
pub type Arms = Vec<(&'static str, bool)>;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Rc<str>,
    pub ty: Type,
    pub access: Access,
    /// The `#if` arms around its declaration.
    pub arms: Arms,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// Each with `in`, `out` or `inout`.
    pub params: Vec<(&'static str, Type)>,
    pub result: Option<Type>,
    /// It has no side effects, and so may be called anywhere.
    pub is_pure: bool,
    pub arms: Arms,
}
