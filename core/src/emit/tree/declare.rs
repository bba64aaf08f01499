//! Declares each local in the innermost block that holds all its mentions, as late as possible.

use super::tidy::negated;
use super::{Expr, Stmt, Symbol, SymbolKind, Symbols, Unit};
use crate::arena::Table;
use crate::sort::sort_by_key;

pub fn declare(unit: &mut Unit) {
    let mut survey = Survey {
        symbols: &unit.symbols,
        extents: Table::default(),
        in_order: Vec::new(),
        open: Vec::new(),
        position: 0,
    };
    for function in &unit.functions {
        survey.block(&function.body);
    }
    let mut by_block = survey.in_order;
    sort_by_key(&mut by_block, |&symbol| survey.extents[symbol].block);
    let mut placer = Placer {
        symbols: &unit.symbols,
        extents: survey.extents,
        by_block,
        position: 0,
    };
    for function in &mut unit.functions {
        placer.block(&mut function.body);
    }
}

/// Where a local is mentioned. Blocks and statements are numbered together, from 1, in the order of
/// the text.
#[derive(Clone, Copy, Default)]
struct Extent {
    block: u32,
    first: u32,
    last: u32,
}

struct Survey<'a> {
    symbols: &'a Symbols,
    extents: Table<Symbol, Extent>,
    /// The locals, in the order of their first mention.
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

struct Placer<'a> {
    symbols: &'a Symbols,
    extents: Table<Symbol, Extent>,
    by_block: Vec<Symbol>,
    position: u32,
}

impl Placer<'_> {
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
        if is_declared {
            None
        } else if self.symbols[symbol].starts_blank {
            Some(Stmt::Declare(symbol, None))
        } else {
            Some(Stmt::Declare(symbol, take_default(symbol, stmt)))
        }
    }
}

fn make_declaration(symbol: Symbol, stmt: &mut Stmt) -> bool {
    match stmt {
        Stmt::Assign(Expr::Symbol(target), value)
            if *target == symbol && !value.mentions(symbol) =>
        {
            *stmt = Stmt::Declare(symbol, Some(value.take()));
            true
        }
        _ => false,
    }
}

/// Turns `float x; if (c) { ... } else x = y;` into `float x = y; if (c) { ... }`.
fn take_default(symbol: Symbol, stmt: &mut Stmt) -> Option<Expr> {
    if let Stmt::Open(_, then, otherwise) = stmt {
        // Only a constant can move out of an arm of `#if`. Any other expression may use a name that
        // is declared only in the configurations that take the arm.
        let take = |arm| take_assignment(symbol, arm, &is_constant);
        return take(otherwise).or_else(|| take(then));
    }
    let Stmt::If(condition, then, otherwise) = stmt else {
        return None;
    };
    let mut calls = false;
    condition.each(&mut |expr| {
        calls |= matches!(expr, Expr::Call(callee, _) if !matches!(**callee, Expr::Word(_)))
    });
    let is_early = |value: &Expr| is_trivial(value) && (!calls || is_constant(value));
    if let Some(value) = take_assignment(symbol, otherwise, &is_early) {
        return Some(value);
    }
    let value = take_assignment(symbol, then, &is_early)?;
    if then.is_empty() {
        std::mem::swap(then, otherwise);
        *condition = negated(condition.take());
    }
    Some(value)
}

/// Removes an assignment to `symbol` from those at the start of `arm`, if it can be moved before
/// them all.
fn take_assignment(
    symbol: Symbol,
    arm: &mut Vec<Stmt>,
    allows: &dyn Fn(&Expr) -> bool,
) -> Option<Expr> {
    let mut written = Vec::new();
    for (position, stmt) in arm.iter().enumerate() {
        let Stmt::Assign(target @ Expr::Symbol(assigned), value) = stmt else {
            return None;
        };
        if value.mentions(symbol) || !is_trivial(value) {
            return None;
        }
        if target.mentions(symbol) {
            let is_stale = written.iter().any(|&other| value.mentions(other));
            let value = (allows(value) && !is_stale).then(|| value.clone())?;
            arm.remove(position);
            return Some(value);
        }
        written.push(*assigned);
    }
    None
}

/// Whether an expression only names or arranges values, and computes nothing.
fn is_trivial(expr: &Expr) -> bool {
    match expr {
        Expr::Literal(..) | Expr::Symbol(_) | Expr::Word(_) => true,
        Expr::Member(whole, _) => is_trivial(whole),
        other => is_constant(other),
    }
}

fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Literal(..) => true,
        Expr::Construct(_, parts) => parts.iter().all(is_constant),
        _ => false,
    }
}
