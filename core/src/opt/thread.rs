//! Jump threading: combines an `if` with the `if` before it, when the arms of the first decide the
//! condition of the second. That happens if both test the same condition, or if the first sets a
//! flag for the second, as an inlined early `return` does.
//!
//! ```text
//! if (c) { A; f = true } else { B; f = false }        if (c) { A; C }
//! if (f) C else D                                =>   else   { B; D }
//! ```
//!
//! The instructions between the two must be able to move above the first. An arm that has code in
//! it is never duplicated.

use super::Settings;
use super::budget::Bulk;
use crate::ir::fold::Operand;
use crate::ir::{Block, Builder, Copier, Edge, Exit, If, Module, Op, Plain, Rewriter, Stmt, Value};
use crate::language::Type;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let mut copier = Copier::default();
    let threaded = module.edit_bodies(&mut |module, _, body| {
        thread_block(&mut Builder::new(module), &mut copier, body, 0)
    });
    Rewriter::refolding(module).run(&mut Plain, &threaded)
}

fn thread_block(b: &mut Builder, copier: &mut Copier, block: &mut Block, depth: usize) -> bool {
    let (mut changed, mut previous) = (false, None);
    let mut position = 0;
    while position < block.stmts.len() {
        if block.stmts[position].merge().is_some() {
            if let Some(first) = previous
                && let Some(plan) = Plan::of(b, &block.stmts[first..=position])
                && is_affordable(b, &block.stmts[position..=position], depth + 1)
            {
                position = plan.apply(b, copier, &mut block.stmts, first, position);
                changed = true;
            }
            previous = Some(position);
        }
        position += 1;
    }
    for stmt in block.stmts.iter_mut().filter(|stmt| stmt.merge().is_some()) {
        for inner in stmt.blocks_mut() {
            changed |= thread_block(b, copier, inner, depth + 1);
        }
    }
    changed
}

fn is_affordable(module: &Module, second: &[Stmt], depth: usize) -> bool {
    let bulk = Bulk::of(second);
    bulk.fits_at(depth) && bulk.can_be_copied(module, 1)
}

struct Plan {
    /// The jump at the end of each arm of the first `if`, with the value that the second condition
    /// then has, if it is known.
    edges: [(Edge, Option<bool>); 2],
}

impl Plan {
    /// Plans how to combine the two, if that is legal and pays. `stmts` holds the two constructs
    /// and the instructions between them.
    fn of(module: &Module, stmts: &[Stmt]) -> Option<Plan> {
        let [Stmt::If(first), between @ .., Stmt::If(second)] = stmts else {
            return None;
        };
        let edge_of = |arm: bool| match first.arm(arm).exit {
            Exit::Jump(edge) if module[edge].target == first.merge => {
                let repeated = (second.condition == first.condition).then_some(arm);
                Some((edge, repeated.or(decide(module, second.condition, edge))))
            }
            _ => None,
        };
        let edges = [edge_of(true)?, edge_of(false)?];
        let is_empty = |arm: bool| {
            let block = second.arm(arm);
            block.stmts.is_empty() && module.jump_target(block.exit) == Some(second.merge)
        };
        let pays = match (edges[0].1, edges[1].1) {
            (Some(a), Some(b)) => a != b,
            (Some(known), None) | (None, Some(known)) => is_empty(known),
            (None, None) => false,
        };
        (pays && can_move_aside(module, first, between, second)).then_some(Plan { edges })
    }

    /// Combines the two `if` statements at `start` and `end`, and returns the position of the
    /// result.
    fn apply(
        &self,
        b: &mut Builder,
        copier: &mut Copier,
        stmts: &mut Vec<Stmt>,
        start: usize,
        end: usize,
    ) -> usize {
        let mut taken: Vec<Stmt> = stmts.drain(start..=end).collect();
        let (Some(Stmt::If(second)), Stmt::If(mut first)) = (taken.pop(), taken.remove(0)) else {
            return start;
        };
        let params = b[first.merge].params.clone();
        let is_late = |stmt: &Stmt| b.direct_uses(stmt).iter().any(|v| params.contains(v));
        let (late, mut early): (Vec<Stmt>, Vec<Stmt>) = taken.into_iter().partition(is_late);
        let results = b[second.merge].params.clone();
        let exit = Exit::Jump(b.add_unlisted_edge(first.merge, [&params[..], &results].concat()));
        let arms = [&mut first.then, &mut first.otherwise];
        for (arm, (edge, taken_arm)) in arms.into_iter().zip(self.edges) {
            let mut stmts = late.clone();
            stmts.push(decided(b, &second, taken_arm));
            append_copy(b, copier, arm, &Block { stmts, exit }, edge);
        }
        b[first.merge].params.extend(results);
        let position = start + early.len();
        early.push(Stmt::If(first));
        stmts.splice(start..start, early.into_iter().chain(late));
        position
    }
}

/// A copy of an `if`. If its condition is known, the arm that is not taken is left empty.
fn decided(b: &mut Builder, branch: &If, taken_arm: Option<bool>) -> Stmt {
    let arm = |arm: bool| match taken_arm {
        Some(taken) if taken != arm => Block::default(),
        _ => branch.arm(arm).clone(),
    };
    Stmt::If(Box::new(If {
        condition: taken_arm.map_or(branch.condition, |taken| b.boolean(taken)),
        then: arm(true),
        otherwise: arm(false),
        merge: branch.merge,
    }))
}

/// Appends a copy of `tail` to `arm`. In the copy, the parameters of the label that `arm` jumped to
/// are replaced by the arguments of that jump, which is `edge`.
fn append_copy(b: &mut Builder, copier: &mut Copier, arm: &mut Block, tail: &Block, edge: Edge) {
    copier.forget();
    for (&param, &arg) in b.passed_by(edge) {
        copier.substitute(param, arg);
    }
    let copy = copier.block(b, tail);
    arm.stmts.extend(copy.stmts);
    arm.exit = copy.exit;
}

/// The value of `condition` after `edge` is taken, if the edge passes constants that decide it.
fn decide(module: &Module, condition: Value, edge: Edge) -> Option<bool> {
    let (params, args) = (&module[module[edge].target].params, &module[edge].args);
    let constant = |value: Value| {
        let position = params.iter().position(|&param| param == value);
        let bits = module.constant(position.map_or(value, |position| args[position]))?;
        let ty = module.ty(value);
        Some(Operand { ty, bits })
    };
    if let Some(flag) = constant(condition) {
        return Some(flag.bits[0] != 0);
    }
    let operands = module.operands(condition).iter().copied();
    let operands: Vec<Operand> = operands.map(constant).collect::<Option<_>>()?;
    let bits = module.fold_as(condition, Type::BOOL, &operands)?;
    Some(bits[0] != 0)
}

/// Whether each instruction between the two `if` statements can move above the first. The one
/// exception is the second condition itself, which is copied into both arms.
fn can_move_aside(module: &Module, first: &If, between: &[Stmt], second: &If) -> bool {
    let may_leave = |arm: &Block| {
        arm.stmts.iter().any(|stmt| match *stmt {
            Stmt::Inst(value) => module.effects(value).ends,
            _ => true,
        })
    };
    let results = &module[first.merge].params;
    between.iter().all(|stmt| {
        let &Stmt::Inst(value) = stmt else {
            return false;
        };
        let effects = module.effects(value);
        let operands = module.operands(value);
        if operands.iter().any(|operand| results.contains(operand)) {
            return value == second.condition && matches!(module.op(value), Op::Math(_));
        }
        let uses_test = operands.contains(&second.condition);
        let always_runs = || !may_leave(&first.then) && !may_leave(&first.otherwise);
        effects.is_pure() && !uses_test && (effects.can_speculate() || always_runs())
    })
}
