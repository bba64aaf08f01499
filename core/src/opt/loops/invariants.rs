//! Moves out of a loop what every round computes alike.
//!
//! ```text
//! for (...) sum += x[i] * sin(angle);   =>   t = sin(angle); for (...) sum += x[i] * t;
//! ```
//!
//! Only what may be speculated moves, as the loop may not run at all. What stands inside a branch
//! stays, as it may be there to be skipped.

use super::functions_with;
use crate::arena::Table;
use crate::ir::{Block, Loop, Module, Op, Plain, Rewriter, Stmt, Value};
use crate::opt::cost::operations;

pub fn run(module: &mut Module) -> bool {
    let (mut changed, mut varies, mut moves) = (false, Table::default(), Table::default());
    for function in functions_with(module, &|_| true) {
        let mut body = std::mem::take(&mut module[function].body);
        let mut hoister = Hoister {
            module,
            varies: &mut varies,
            moves: &mut moves,
            has_moved: false,
        };
        hoister.block(&mut body);
        let has_moved = hoister.has_moved;
        module[function].body = body;
        if has_moved {
            Rewriter::new(module).rewrite(&mut Plain, function);
            changed = true;
        }
    }
    changed
}

struct Hoister<'a> {
    module: &'a Module,
    /// For the loop in hand: what may differ between its rounds.
    varies: &'a mut Table<Value, bool>,
    moves: &'a mut Table<Value, bool>,
    has_moved: bool,
}

impl Hoister<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            for inner in stmt.blocks_mut() {
                self.block(inner);
            }
            if let Stmt::Loop(repeat) = &mut stmt {
                self.hoist(repeat, &mut block.stmts);
            }
            block.stmts.push(stmt);
        }
    }

    fn hoist(&mut self, repeat: &mut Loop, before: &mut Vec<Stmt>) {
        let module = self.module;
        let mut inside = [
            &module[repeat.header].params[..],
            &module[repeat.next].params,
        ]
        .concat();
        for stmt in repeat.body.stmts.iter().chain(&repeat.continuing.stmts) {
            match stmt {
                Stmt::Inst(value) => inside.push(*value),
                _ => inside.extend(stmt.merge().iter().flat_map(|&merge| &module[merge].params)),
            }
        }
        for &value in &inside {
            self.varies[value] = module.op(value) == Op::Merge
                || !module.effects(value).can_speculate()
                || module
                    .operands(value)
                    .iter()
                    .any(|&operand| self.varies[operand]);
        }
        // A move costs nothing, and goes only with a computation that needs it.
        for &value in inside.iter().rev() {
            let is_costly =
                operations(module, value) > 0 || matches!(module.op(value), Op::Call(_));
            if !self.varies[value] && (is_costly || self.moves[value]) {
                self.moves[value] = true;
                module
                    .operands(value)
                    .iter()
                    .for_each(|&operand| self.moves[operand] = true);
            }
        }
        let count = before.len();
        for part in [&mut repeat.body, &mut repeat.continuing] {
            let moves = |stmt: &mut Stmt| matches!(stmt, Stmt::Inst(value) if self.moves[*value]);
            before.extend(part.stmts.extract_if(.., moves));
        }
        self.has_moved |= before.len() > count;
        for &value in &inside {
            self.varies[value] = false;
            self.moves[value] = false;
            module
                .operands(value)
                .iter()
                .for_each(|&operand| self.moves[operand] = false);
        }
    }
}
