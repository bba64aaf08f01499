//! Keeps the `precise` qualifier in the output. It is the only way to tell the driver that
//! arithmetic must be exact, but it belongs to a variable, and `mem2reg` removes variables. So each
//! value that is stored in a `precise` variable first passes through a `Copy`, which prints as a
//! new `precise` variable.

use super::{BackwardSlice, Follow, has_precise_part};
use crate::arena::Table;
use crate::ir::{Action, Exactness, Module, Op, Rewriter, Value, VariableId};
use crate::language::{Stage, Storage, Type};

pub fn keep_precise_variables(module: &mut Module) {
    let shared = shared_with_removable_precise(module);
    module.rewrite(&mut |r: &mut Rewriter, store| {
        if let Op::Store(_) = r.op(store) {
            let (variable, value) = (r.root(r.operand(store, 0)), r.operand(store, 1));
            let may_go = matches!(
                r[variable].storage,
                Storage::Local | Storage::Private | Storage::Parameter(_)
            );
            if shared[store] || (may_go && r[variable].qualifiers.precise) {
                let copy = precise_copy(r, value);
                r.suggest_name(copy, Some(variable));
                r.set_operand(store, 1, copy);
                r.changed = true;
            }
        }
        Action::Keep
    });
}

/// The stores that need a `precise` copy although their own variable is not `precise`. They feed a
/// `precise` variable that may turn out to be dead, and they may also feed something else, which
/// then still has to get the exact value. The qualifier does not reach across a call (section 4.9).
fn shared_with_removable_precise(module: &Module) -> Table<Value, bool> {
    let is_seed = |&id: &VariableId| {
        let variable = &module[id];
        let stays = variable.is_builtin()
            || variable.storage == Storage::Input
            || (variable.storage == Storage::Output && module.target.stage == Stage::Fragment);
        !stays && has_precise_part(module, variable)
    };
    let seeds: Vec<VariableId> = module.variables.handles().filter(is_seed).collect();
    let mut shared = Table::default();
    if seeds.is_empty() {
        return shared;
    }
    let slice = BackwardSlice::of_variables(module, &seeds, Follow::DataWithinFunctions);
    let reads = read_counts(module);
    for &store in module.instructions() {
        if let (Op::Store(_), &[place, value]) = (module.op(store), module.operands(store)) {
            let variable = module.root(place);
            let readers = reads[variable] + u32::from(module[variable].storage == Storage::Output);
            shared[store] = slice.variables[variable]
                && module.types.contains(module.ty(value), &Type::is_float)
                && (readers > 1 || module.use_counts()[value] > 1);
        }
    }
    shared
}

/// How often the contents of each variable are used.
fn read_counts(module: &Module) -> Table<VariableId, u32> {
    let mut reads = Table::default();
    for &value in module.instructions() {
        if let Some(variable) = module.loaded(value) {
            reads[variable] += module.use_counts()[value];
        }
    }
    reads
}

/// Passes a value through a `precise` variable, unless it is a constant or has just come from one.
pub fn precise_copy(r: &mut Rewriter, value: Value) -> Value {
    if r.is_floating(value) || is_from_precise_local(r, value) {
        return value;
    }
    let (ty, precision) = (r.ty(value), r[value].precision);
    r.exactness = Exactness::Invariant;
    r.build(Op::Copy, ty, precision, &[value])
}

/// Whether a value is loaded from a `precise` local variable. It then got its copy when it was
/// stored.
fn is_from_precise_local(module: &Module, value: Value) -> bool {
    let variable = module.loaded(value).map(|id| &module[id]);
    variable
        .is_some_and(|variable| variable.storage == Storage::Local && variable.qualifiers.precise)
}
