//! Marks what must be the same in every program: all that feeds `gl_Position`, or a `precise` or
//! `invariant` value. So a depth pass and a colour pass agree, whatever else each computes.

pub mod cancel;
mod flow;
mod precise;
pub mod rounding;

pub use flow::Flow;
pub use precise::precise_copy;

use super::Settings;
use crate::arena::Table;
use crate::ir::{Exactness, FunctionKind, Module, Op, Value, Variable, VariableId};
use crate::language::{BuiltIn, Name, Qualifiers, Storage};

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let mut seeds = declared_exact(module);
    let is_precise = |(_, variable)| any_part(module, variable, &|_, own| own.precise);
    let has_precise = module.functions.iter().any(|(_, own)| own.precise)
        || module.variables.iter().any(is_precise);
    seeds.extend(positions(module));
    if seeds.is_empty() && !has_precise {
        return false;
    }
    mark_invariant(module, &seeds);
    if has_precise {
        precise::keep_precise_variables(module);
    }
    true
}

/// The variables that the author made `precise`, and the outputs that are `invariant`.
pub fn declared_exact(module: &Module) -> Vec<VariableId> {
    let is_all_invariant = module.is_all_invariant();
    let is_exact = |&id: &VariableId| {
        let variable = &module[id];
        let is_invariant =
            || is_all_invariant || any_part(module, variable, &|_, own| own.invariant);
        any_part(module, variable, &|_, own| own.precise)
            || (variable.storage == Storage::Output && is_invariant())
    };
    module.variables.handles().filter(is_exact).collect()
}

/// `gl_Position`, or the block that holds it.
pub fn positions(module: &Module) -> Vec<VariableId> {
    let is_position = |&id: &VariableId| {
        module[id].storage == Storage::Output
            && any_part(module, &module[id], &|name, _| {
                name == BuiltIn::Position.name()
            })
    };
    module.variables.handles().filter(is_position).collect()
}

/// The values that decide `gl_Position`.
pub fn feeding_position(module: &Module) -> Table<Value, bool> {
    Flow::into_variables(module, &positions(module)).values
}

/// Whether a variable, or a field at any depth of it, passes `test`.
fn any_part(
    module: &Module,
    variable: &Variable,
    test: &dyn Fn(&Name, &Qualifiers) -> bool,
) -> bool {
    let has_such_field = |ty| {
        let mut fields = module.types.fields(ty).iter();
        fields.any(|field| test(&field.name, &field.qualifiers))
    };
    test(&variable.name, &variable.qualifiers)
        || module.types.contains(variable.ty, &has_such_field)
}

/// What `strict_math` asks for.
pub fn strict(module: &mut Module, settings: &Settings) -> bool {
    settings.strict_math && mark(module, module.instructions().to_vec())
}

/// Marks what feeds these variables. A load of an input is marked too, for the linker to see.
pub fn mark_invariant(module: &mut Module, seeds: &[VariableId]) {
    let values = feeding(module, |module| Flow::into_variables(module, seeds));
    mark(module, values);
}

/// What `trace` finds. A subroutine, or a function that is defined elsewhere, may hand on anything.
fn feeding(module: &Module, trace: impl FnOnce(&Module) -> Flow) -> Vec<Value> {
    let mut functions = module.reachable_functions().into_iter();
    if functions.any(|function| module[function].kind != FunctionKind::Defined) {
        return module.instructions().to_vec();
    }
    trace(module).found
}

fn mark(module: &mut Module, values: Vec<Value>) -> bool {
    let mut changed = false;
    for value in values {
        if matches!(module.op(value), Op::Math(_)) || module.is_loaded_from(value, Storage::Input) {
            changed |= module[value].exactness != Exactness::Invariant;
            module[value].exactness = Exactness::Invariant;
        }
    }
    changed
}
