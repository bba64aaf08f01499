//! Declares each local in the innermost block that holds all its mentions, as late as possible.

use super::tree::{Expr, Stmt, Symbol, SymbolKind, Symbols};
use crate::arena::Table;

pub fn declare(body: &mut Vec<Stmt>, symbols: &Symbols) {
    let mut survey = Survey {
        symbols,
        extents: Table::default(),
        in_order: Vec::new(),
        open: Vec::new(),
        position: 0,
    };
    survey.block(body);
    let mut by_block = survey.in_order;
    by_block.sort_by_key(|&symbol| survey.extents[symbol].block);
    let mut placer = Placer {
        extents: survey.extents,
        by_block,
        position: 0,
    };
    placer.block(body);
}

/// Blocks and statements are numbered together, in the order of the text, from 1.
#[derive(Clone, Copy, Default)]
struct Extent {
    block: u32,
    first: u32,
    last: u32,
}

struct Survey<'a> {
    symbols: &'a Symbols,
    extents: Table<Symbol, Extent>,
    /// By first mention.
    in_order: Vec<Symbol>,
    open: Vec<u32>,
    position: u32,
}

impl Survey<'_> {
    fn block(&mut self, block: &[Stmt]) {
        self.position += 1;
        self.open.push(self.position);
        for stmt in block {
            self.position += 1;
            if let Stmt::Scope(symbol) = stmt {
                self.widen(*symbol);
            }
            stmt.each_own_expr(&mut |expr| expr.each_symbol(&mut |symbol| self.mention(symbol)));
            for inner in stmt.blocks() {
                self.block(inner);
            }
        }
        self.open.pop();
    }

    fn widen(&mut self, symbol: Symbol) {
        let extent = &mut self.extents[symbol];
        let holds_earlier = |&&block: &&u32| extent.block == 0 || block <= extent.block;
        extent.block = *self.open.iter().rfind(holds_earlier).unwrap_or(&1);
    }

    fn mention(&mut self, symbol: Symbol) {
        if self.symbols[symbol].kind != SymbolKind::Local {
            return;
        }
        self.widen(symbol);
        let extent = &mut self.extents[symbol];
        extent.last = self.position;
        if extent.first == 0 {
            extent.first = self.position;
            self.in_order.push(symbol);
        }
    }
}

struct Placer {
    extents: Table<Symbol, Extent>,
    by_block: Vec<Symbol>,
    position: u32,
}

impl Placer {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        self.position += 1;
        let number = self.position;
        let before = |&symbol: &Symbol| self.extents[symbol].block < number;
        let mut next = self.by_block.partition_point(before);
        for mut stmt in std::mem::take(block) {
            self.position += 1;
            for inner in stmt.blocks_mut() {
                self.block(inner);
            }
            while let Some(&symbol) = self.by_block.get(next)
                && self.extents[symbol].block == number
                && self.extents[symbol].first <= self.position
            {
                block.extend(self.declaration(symbol, &mut stmt));
                next += 1;
            }
            if !matches!(stmt, Stmt::Scope(_)) {
                block.push(stmt);
            }
        }
    }

    /// Makes `stmt` declare `symbol`, or else gives the declaration that must precede it.
    fn declaration(&self, symbol: Symbol, stmt: &mut Stmt) -> Option<Stmt> {
        let ends_here = self.extents[symbol].last <= self.position;
        let is_declared = match stmt {
            Stmt::Loop(repeat) if ends_here => {
                (repeat.init.as_mut()).is_some_and(|init| make_declaration(symbol, init))
            }
            _ => make_declaration(symbol, stmt),
        };
        (!is_declared).then(|| Stmt::Declare(symbol, take_default(symbol, stmt)))
    }
}

fn make_declaration(symbol: Symbol, stmt: &mut Stmt) -> bool {
    match stmt {
        Stmt::Assign(Expr::Symbol(target), value)
            if *target == symbol && !value.mentions(symbol) =>
        {
            *stmt = Stmt::Declare(symbol, Some(std::mem::replace(value, Expr::boolean(false))));
            true
        }
        _ => false,
    }
}

/// `float x; if (c) { ... } else x = 0.0;` is `float x = 0.0; if (c) { ... }`.
fn take_default(symbol: Symbol, stmt: &mut Stmt) -> Option<Expr> {
    let Stmt::If(_, _, otherwise) = stmt else {
        return None;
    };
    let assigns = |stmt: &Stmt| matches!(stmt, Stmt::Assign(..));
    let mentions = |stmt: &Stmt| matches!(stmt, Stmt::Assign(target, value) if target.mentions(symbol) || value.mentions(symbol));
    let position = (otherwise.iter().take_while(|stmt| assigns(stmt))).position(mentions)?;
    match &otherwise[position] {
        Stmt::Assign(target, value) if *target == Expr::Symbol(symbol) && is_constant(value) => {
            let value = value.clone();
            otherwise.remove(position);
            Some(value)
        }
        _ => None,
    }
}

fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Literal(..) => true,
        Expr::Construct(_, parts) => parts.iter().all(is_constant),
        _ => false,
    }
}
