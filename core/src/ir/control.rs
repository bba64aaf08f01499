//! Control flow: a tree, so that it always prints as GLSL.
//!
//! Every point where paths join is a [`Label`], whose parameters take the place of phi nodes.

use super::{Bits, Value};
use crate::arena::handle;

handle! {
    /// A point where paths join.
    Label
}

handle! {
    /// One jump to a label, with an argument for each of its parameters.
    Edge
}

#[derive(Clone, Debug, Default)]
pub struct LabelData {
    pub params: Vec<Value>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub struct EdgeData {
    pub target: Label,
    pub args: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub exit: Exit,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Inst(Value),
    If(Box<If>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
}

/// How a block ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    /// To the merge of the `if` whose arm this is, or as `break` or `continue` would go, or from
    /// a loop's continuing block to its header.
    Jump(Edge),
    Return(Option<Value>),
    Discard,
    /// From a case into the next one. No values go along: they stay in variables.
    FallThrough,
    /// The last statement never completes.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct If {
    pub condition: Value,
    pub then: Block,
    pub otherwise: Block,
    pub merge: Label,
}

/// ```text
/// entry -> header: body -> next: continuing -> header
///                   `-> merge        `-> merge
/// ```
/// The header's parameters are visible in both blocks. The test of a `for` or `while` opens the
/// body as `if (test) {} else break`; that of a `do` closes the continuing block in the same way.
#[derive(Clone, Debug)]
pub struct Loop {
    pub entry: Edge,
    pub header: Label,
    pub body: Block,
    /// Where `continue` and the end of the body go.
    pub next: Label,
    pub continuing: Block,
    pub merge: Label,
}

/// Exactly one case is the default.
#[derive(Clone, Debug)]
pub struct Switch {
    pub selector: Value,
    pub cases: Vec<Case>,
    pub merge: Label,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Of the selector's type.
    pub values: Vec<Bits>,
    pub is_default: bool,
    pub body: Block,
}

impl Stmt {
    /// Where control continues after a construct.
    pub fn merge(&self) -> Option<Label> {
        match self {
            Stmt::Inst(_) => None,
            Stmt::If(branch) => Some(branch.merge),
            Stmt::Loop(repeat) => Some(repeat.merge),
            Stmt::Switch(switch) => Some(switch.merge),
        }
    }

    /// The value that a construct decides by.
    pub fn tested(&self) -> Option<Value> {
        match self {
            Stmt::If(branch) => Some(branch.condition),
            Stmt::Switch(switch) => Some(switch.selector),
            Stmt::Inst(_) | Stmt::Loop(_) => None,
        }
    }

    /// The blocks directly inside, in the order of the text.
    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Stmt::Inst(_) => Vec::new(),
            Stmt::If(branch) => vec![&branch.then, &branch.otherwise],
            Stmt::Loop(repeat) => vec![&repeat.body, &repeat.continuing],
            Stmt::Switch(switch) => switch.cases.iter().map(|case| &case.body).collect(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Stmt::Inst(_) => Vec::new(),
            Stmt::If(branch) => vec![&mut branch.then, &mut branch.otherwise],
            Stmt::Loop(repeat) => vec![&mut repeat.body, &mut repeat.continuing],
            Stmt::Switch(switch) => switch.cases.iter_mut().map(|case| &mut case.body).collect(),
        }
    }
}
