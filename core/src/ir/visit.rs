//! Walks over blocks. To change what code computes, use the rewriter.

use super::{Block, Edge, Exit, Module, Stmt, Value};

/// Visits every statement at any depth, a construct before what is inside it.
pub fn each_stmt<'a>(block: &'a Block, visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in &block.stmts {
        visit(stmt);
        if !matches!(stmt, Stmt::Inst(_)) {
            for inner in stmt.blocks() {
                each_stmt(inner, visit);
            }
        }
    }
}

/// Visits every instruction at any depth, in the order of the text.
pub fn each_inst(block: &Block, visit: &mut dyn FnMut(Value)) {
    for stmt in &block.stmts {
        each_inst_in(stmt, visit);
    }
}

#[inline(always)]
pub fn each_inst_in(stmt: &Stmt, visit: &mut dyn FnMut(Value)) {
    match stmt {
        Stmt::Inst(value) => visit(*value),
        _ => {
            for inner in stmt.blocks() {
                each_inst(inner, visit);
            }
        }
    }
}

/// Visits `block` and every block inside it, outer ones first.
pub fn each_block<'a>(block: &'a Block, visit: &mut dyn FnMut(&'a Block)) {
    visit(block);
    for stmt in &block.stmts {
        if !matches!(stmt, Stmt::Inst(_)) {
            for inner in stmt.blocks() {
                each_block(inner, visit);
            }
        }
    }
}

/// Like [`each_block`], for passes that rearrange blocks without changing what they compute.
pub fn each_block_mut(block: &mut Block, visit: &mut dyn FnMut(&mut Block)) {
    visit(block);
    for stmt in &mut block.stmts {
        if !matches!(stmt, Stmt::Inst(_)) {
            for inner in stmt.blocks_mut() {
                each_block_mut(inner, visit);
            }
        }
    }
}

impl Module {
    /// The parameters of the labels that a construct owns.
    pub fn params_of(&self, construct: &Stmt) -> impl Iterator<Item = Value> {
        let labels = construct.labels().into_iter();
        labels.flat_map(|label| self[label].params.iter().copied())
    }

    /// Adds the instructions and parameters anywhere inside `block`, in the order of the text.
    pub fn list_definitions(&self, block: &Block, values: &mut Vec<Value>) {
        each_stmt(block, &mut |stmt| match stmt {
            Stmt::Inst(value) => values.push(*value),
            _ => values.extend(self.params_of(stmt)),
        });
    }

    /// The parameters of the label that an edge goes to, each with the edge's argument for it.
    pub fn passed_by(&self, edge: Edge) -> impl Iterator<Item = (&Value, &Value)> {
        self[self[edge].target].params.iter().zip(&self[edge].args)
    }

    /// The values that a statement uses itself, without those used inside its blocks.
    #[inline(always)]
    pub fn direct_uses<'a>(&'a self, stmt: &'a Stmt) -> &'a [Value] {
        match stmt {
            Stmt::Inst(value) => self.operands(*value),
            Stmt::If(branch) => std::slice::from_ref(&branch.condition),
            Stmt::Switch(switch) => std::slice::from_ref(&switch.selector),
            Stmt::Loop(repeat) => &self[repeat.entry].args,
        }
    }

    /// The arguments of a jump, or the result of a return.
    pub fn exit_values<'a>(&'a self, exit: &'a Exit) -> &'a [Value] {
        match exit {
            Exit::Jump(edge) => &self[*edge].args,
            Exit::Return(result) => result.as_slice(),
            _ => &[],
        }
    }
}
