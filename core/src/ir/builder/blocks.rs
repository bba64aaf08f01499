//! Opens and closes blocks. Code may still be built after a block's exit, but it is dropped.

use super::Builder;
use crate::ir::{Block, Case, Edge, Exit, If, Label, Op, Stmt, Switch, Value};
use crate::language::{Precision, Type};

#[derive(Default)]
pub(super) struct OpenBlock {
    stmts: Vec<Stmt>,
    /// Set once control has left the block, or if it never gets there.
    exit: Option<Exit>,
    /// How many values were available when the block was opened.
    available: usize,
}

impl Builder<'_> {
    /// Starts a block inside the current one.
    pub fn open(&mut self) {
        let inner = OpenBlock {
            stmts: Vec::new(),
            exit: self.current.exit.map(|_| Exit::Unreachable),
            available: self.available.len(),
        };
        self.outer.push(std::mem::replace(&mut self.current, inner));
    }

    /// Starts a loop's continuing block. It is reachable only if some jump goes to `label`.
    pub fn open_at(&mut self, label: Label) {
        self.open();
        self.end_unless_reached(label);
    }

    /// How deeply the current block is nested in its function.
    pub fn depth(&self) -> usize {
        self.outer.len().saturating_sub(1)
    }

    /// Makes room for `count` more statements in the current block.
    pub fn reserve(&mut self, count: usize) {
        self.current.stmts.reserve(count);
    }

    /// Finishes the current block. One that was given no exit is marked unreachable at its end.
    pub fn close(&mut self) -> Block {
        let outer = self.outer.pop().expect("a block is open");
        let inner = std::mem::replace(&mut self.current, outer);
        self.available.truncate(inner.available);
        Block {
            stmts: inner.stmts,
            exit: inner.exit.unwrap_or_default(),
        }
    }

    /// Finishes the current block with a jump, unless it already has an exit.
    pub fn close_to(&mut self, label: Label, args: Vec<Value>) -> Block {
        self.jump(label, args);
        self.close()
    }

    #[inline(always)]
    pub fn is_reachable(&self) -> bool {
        self.current.exit.is_none()
    }

    /// Ends the current block, unless it already has an exit.
    pub fn exit(&mut self, exit: Exit) {
        self.current.exit.get_or_insert(exit);
    }

    /// Adds a parameter. The caller adds an argument to each of the label's edges.
    pub fn add_param(&mut self, label: Label, ty: Type, precision: Precision) -> Value {
        let param = self.add(Op::Merge, ty, precision, &[]);
        self[label].params.push(param);
        param
    }

    pub fn jump(&mut self, label: Label, args: Vec<Value>) {
        if self.is_reachable() {
            let edge = self.module.add_edge(label, args);
            self.exit(Exit::Jump(edge));
        }
    }

    /// Ends the current block with an existing edge, and adds that edge to its label's list.
    pub fn rejoin(&mut self, edge: Edge) {
        if self.is_reachable() {
            let label = self[edge].target;
            self.module[label].edges.push(edge);
            self.exit(Exit::Jump(edge));
        }
    }

    /// Adds a finished statement without folding it.
    pub fn push(&mut self, stmt: Stmt) {
        if !self.is_reachable() {
            return;
        }
        let merge = stmt.merge();
        self.current.stmts.push(stmt);
        if let Some(merge) = merge {
            self.end_unless_reached(merge);
        }
    }

    pub fn push_if(&mut self, condition: Value, then: Block, otherwise: Block, merge: Label) {
        self.push(Stmt::If(Box::new(If {
            condition,
            then,
            otherwise,
            merge,
        })));
    }

    /// Builds `if (condition) {} else { jump }`, which is how the test of a loop is written.
    pub fn jump_unless(&mut self, condition: Value, label: Label, args: Vec<Value>) {
        let merge = self.add_label();
        self.open();
        let then = self.close_to(merge, Vec::new());
        self.open();
        let otherwise = self.close_to(label, args);
        self.push_if(condition, then, otherwise, merge);
    }

    /// Adds a `switch` whose merge (the label after it) has no parameters, giving it a default if
    /// it lacks one. The last case must not fall through.
    pub fn push_switch(&mut self, selector: Value, mut cases: Vec<Case>, merge: Label) {
        if !cases.iter().any(|case| case.is_default) {
            self.open();
            cases.push(Case {
                values: Vec::new(),
                is_default: true,
                body: self.close_to(merge, Vec::new()),
            });
        }
        self.push(Stmt::Switch(Box::new(Switch {
            selector,
            cases,
            merge,
            span: self.span,
        })));
    }

    /// The statements of the current block so far.
    pub fn built(&mut self) -> &mut Vec<Stmt> {
        &mut self.current.stmts
    }

    fn end_unless_reached(&mut self, label: Label) {
        if self[label].edges.is_empty() {
            self.exit(Exit::Unreachable);
        }
    }
}
