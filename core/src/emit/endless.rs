//! Gives a header to a loop that has lost its own, as one does whose step folds to zero:
//!
//! ```text
//! for (;;) ...   =>   for (int i = 0; i < 1; i += 0) ...
//! ```
//!
//! WebGL 1 takes no other form of loop, and Chromium refuses a bare one that nothing leaves even
//! in a branch that never runs.

use super::tree::{Expr, Loop, Operator, Stmt, SymbolData, Symbols, Unit, each_stmt};
use crate::language::{Math, Precision, Scalar, Type, Version};

pub fn add_headers(unit: &mut Unit, version: Version) {
    if version.is_es() {
        for function in &mut unit.functions {
            visit(&mut function.body, &mut unit.symbols, version);
        }
    }
}

fn visit(block: &mut [Stmt], symbols: &mut Symbols, version: Version) {
    for stmt in block {
        for inner in stmt.blocks_mut() {
            visit(inner, symbols, version);
        }
        if let Stmt::Loop(repeat) = stmt
            && let (None, None, []) = (&repeat.init, &repeat.condition, &repeat.step[..])
            && (version == Version::ES_100 || !has_exit(&repeat.body))
        {
            add_header(repeat, symbols);
        }
    }
}

fn has_exit(body: &[Stmt]) -> bool {
    let mut found = false;
    each_stmt(body, &mut |stmt| {
        found |= matches!(stmt, Stmt::Break | Stmt::Return(_));
    });
    found
}

fn add_header(repeat: &mut Loop, symbols: &mut Symbols) {
    let counter = symbols.push(SymbolData::local("i", Type::INT, Precision::Medium));
    let int = |number| Expr::Literal(Scalar::Int, number);
    let apply = |math, number| {
        let operator = Operator { math, exact: false };
        Expr::Binary(operator, Expr::Symbol(counter).into(), int(number).into())
    };
    repeat.init = Some(Stmt::Declare(counter, Some(int(0))));
    repeat.condition = Some(apply(Math::Less, 1));
    repeat.step = vec![Stmt::Assign(Expr::Symbol(counter), apply(Math::Add, 0))];
}
