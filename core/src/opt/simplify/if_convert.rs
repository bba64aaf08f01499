//! If-conversion: moves code that both arms of an `if` have in common out of it, and replaces the
//! `if` by a select if little is left.
//!
//! ```text
//! if (c) { t = f(u); x = t * a } else { t = f(u); x = t * b }   =>   x = f(u) * (c ? a : b)
//! ```
//!
//! An instruction that is in both arms may move out if it is pure. One that is in a single arm must
//! also be safe to run when that arm is not taken.

use super::merges::{Definitions, drop_params, earlier_twin, sole_value};
use crate::ir::{Block, Edge, Exactness, Exit, If, Module, Op, Rewrite, Rewriter, Stmt, Value};
use crate::language::Type;
use crate::opt::cost::operations;

/// The most operations that an arm may have. A select prints as `?:`, which evaluates only one
/// side, but a driver may still evaluate both.
const MAX_SELECTED_OPERATIONS: usize = 24;
/// The most operations of an arm that may run on both paths. A value with several uses cannot be
/// printed inside the `?:`, and is computed before it.
const MAX_SPECULATED_OPERATIONS: usize = 2;
/// How many statements of each arm are searched for common instructions.
const SEARCHED: usize = 64;

/// Adds `branch` to the current block, or the simpler code that replaces it. Its arms must be
/// rewritten already, and both must jump to its merge (the label after the `if`).
pub fn finish(r: &mut Rewriter, pass: &mut dyn Rewrite, mut branch: If) {
    let (Exit::Jump(then), Exit::Jump(otherwise)) = (branch.then.exit, branch.otherwise.exit)
    else {
        return;
    };
    let edges = [then, otherwise];
    drop_needless_params(r, &branch, edges);
    if hoist_common(r, &mut branch) {
        return r.redo(pass, Stmt::If(Box::new(branch)));
    }
    let tails = sink_common(r, &branch, edges);
    if tails.is_empty() && becomes_select(r, &branch) {
        for stmt in branch.then.stmts.into_iter().chain(branch.otherwise.stmts) {
            r.stmt(pass, stmt);
        }
        r.changed = true;
        if let Some(&param) = r[branch.merge].params.first() {
            let operands = [branch.condition, r[then].args[0], r[otherwise].args[0]];
            let operands = operands.map(|value| r.resolve(value));
            let (ty, precision) = (r.ty(param), r[param].precision);
            let select = r.add(Op::Select, ty, precision, &operands);
            r.replace(param, select);
            r.stmt(pass, Stmt::Inst(select));
        }
        return;
    }
    r.finish(pass, Stmt::If(Box::new(branch)));
    for tail in tails {
        r.stmt(pass, Stmt::Inst(tail));
    }
}

/// Removes the parameters of the merge that equal the condition, another parameter, or a value from
/// before the `if`.
fn drop_needless_params(r: &mut Rewriter, branch: &If, edges: [Edge; 2]) {
    let inside = Definitions::within([&branch.then, &branch.otherwise]);
    drop_params(r, branch.merge, &mut |r, position| {
        let [then, otherwise] = edges.map(|edge| r[edge].args[position]);
        let truths = (r.constant_bool(then), r.constant_bool(otherwise));
        if truths == (Some(true), Some(false)) && r.open_test(branch).is_none() {
            return Some(branch.condition);
        }
        let is_outside = |&value: &Value| then == otherwise || !inside.has(r, value);
        let param = r[branch.merge].params[position];
        let sole = sole_value(r, [then, otherwise].into_iter(), param);
        sole.filter(is_outside)
            .or(earlier_twin(r, branch.merge, position))
    });
}

/// The pure instructions that an arm runs before anything can leave it.
fn opening(module: &Module, arm: &Block) -> Vec<Value> {
    let mut values = Vec::new();
    for stmt in arm.stmts.iter().take(SEARCHED) {
        match *stmt {
            Stmt::Inst(value) if module.effects(value).is_pure() => values.push(value),
            Stmt::Inst(value) if !module.effects(value).ends => {}
            _ => break,
        }
    }
    values
}

/// Moves ahead of the `if` what both arms compute from values outside it.
fn hoist_common(r: &mut Rewriter, branch: &mut If) -> bool {
    if branch.then.stmts.is_empty() || branch.otherwise.stmts.is_empty() {
        return false;
    }
    let (mut others, mut hoisted) = (opening(r, &branch.otherwise), Vec::new());
    for value in opening(r, &branch.then) {
        let is_twin = |&other: &Value| {
            let (a, b) = (&r[value], &r[other]);
            let resolved = r.operands(other).iter().map(|&operand| r.resolve(operand));
            (a.op, a.ty, a.precision, a.exactness) == (b.op, b.ty, b.precision, b.exactness)
                && resolved.eq(r.operands(value).iter().copied())
        };
        if let Some(position) = others.iter().position(is_twin) {
            let twin = others.remove(position);
            let earlier = r.append(value);
            r.replace(value, earlier);
            r.replace(twin, earlier);
            hoisted.extend([value, twin]);
        }
    }
    for arm in [&mut branch.then, &mut branch.otherwise] {
        arm.stmts
            .retain(|stmt| !matches!(stmt, Stmt::Inst(value) if hoisted.contains(value)));
    }
    !hoisted.is_empty()
}

/// If both arms end in the same operation and only one operand differs, passes that operand to the
/// merge instead of the result. Returns the operations, which the caller adds after the `if`.
fn sink_common(r: &mut Rewriter, branch: &If, edges: [Edge; 2]) -> Vec<Value> {
    let mut tails = Vec::new();
    for position in 0..r[branch.merge].params.len() {
        let [then, otherwise] = edges.map(|edge| r[edge].args[position]);
        let Some(index) = sole_difference(r, then, otherwise) else {
            continue;
        };
        if !branch.then.defines(then) || !branch.otherwise.defines(otherwise) {
            continue;
        }
        let (tail, old) = (r.duplicate(then), r[branch.merge].params[position]);
        let (ty, precision) = (r.ty(r.operand(then, index)), r[then].precision);
        let param = r.add(Op::Merge, ty, precision, &[]);
        r[branch.merge].params[position] = param;
        r[edges[0]].args[position] = r.operand(then, index);
        r[edges[1]].args[position] = r.operand(otherwise, index);
        r.set_operand(tail, index, param);
        r.replace(old, tail);
        tails.push(tail);
    }
    tails
}

/// The position of the one operand in which two operations differ, if they can be merged.
fn sole_difference(r: &Rewriter, a: Value, b: Value) -> Option<usize> {
    let is_alike = matches!(r.op(a), Op::Math(math) if !math.has_fixed_precision())
        && (r.op(a), r[a].precision, r[a].exactness) == (r.op(b), r[b].precision, r[b].exactness);
    // After the merge, a driver could regroup the operation with its users. It might do so in only
    // one of two programs that must give the same position.
    let must_stay = r[a].exactness == Exactness::Invariant && r.ty(a).is_float();
    if !is_alike || must_stay || !r.has_one_use(a) || !r.has_one_use(b) {
        return None;
    }
    let mut differing = (0..r.operand_count(a)).filter(|&i| r.operand(a, i) != r.operand(b, i));
    let index = differing.next().filter(|_| differing.next().is_none())?;
    let ty = r.ty(r.operand(a, index));
    let is_same_kind = ty.scalar() == r.ty(r.operand(a, 0)).scalar();
    (ty == r.ty(r.operand(b, index)) && ty.width().is_some() && is_same_kind).then_some(index)
}

fn becomes_select(r: &Rewriter, branch: &If) -> bool {
    let is_selectable = match r[branch.merge].params[..] {
        [] => true,
        [param] => {
            let is_blank = |value| r.op(value) == Op::Uninitialized;
            matches!(r.ty(param), Type::Basic(_)) && !r.incoming(branch.merge, 0).any(is_blank)
        }
        _ => false,
    };
    is_selectable
        && r.open_test(branch).is_none()
        && is_cheap(r, &branch.then)
        && is_cheap(r, &branch.otherwise)
}

fn is_cheap(r: &Rewriter, arm: &Block) -> bool {
    let (mut total, mut speculated) = (0, 0);
    for stmt in &arm.stmts {
        let Stmt::Inst(value) = *stmt else {
            return false;
        };
        if !r.effects(value).can_speculate() || matches!(r.op(value), Op::Call(_) | Op::Copy) {
            return false;
        }
        total += operations(r, value);
        if !r.has_one_use(value) && !matches!(r.op(value), Op::Load) && !r.op(value).is_place() {
            speculated = total;
        }
    }
    total <= MAX_SELECTED_OPERATIONS && speculated <= MAX_SPECULATED_OPERATIONS
}
