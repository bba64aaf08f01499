//! Exactness analysis: marks each operation with how much its rounding may change. Every pass
//! checks the mark before it makes a rewrite that rounds differently.
//!
//! # The lattice
//!
//! The mark is an [`Exactness`]. An operation starts at the lowest, and is only ever raised.
//!
//! ```text
//! Loose  <  Exact  <  Invariant
//! ```
//!
//! - `Loose`: the result may be rounded differently.
//! - `Exact`: the result reaches an operation such as `floor`, which turns a rounding error into a
//!   different value. Only rewrites that keep every bit apply. [`rounding`] sets this mark.
//! - `Invariant`: the result reaches `gl_Position`, or a `precise` or `invariant` variable. It must
//!   also have the same bits in every program that computes it, so that a mesh has the same
//!   depth when two programs draw it. This file sets this mark.
//!
//! Each mark spreads from such a use to all that it is computed from, which is its
//! [`BackwardSlice`].
//!
//! # An example
//!
//! ```text
//! vec4 world = model * position;          Invariant, as it reaches gl_Position
//! gl_Position = camera * world;           Invariant
//! float scaled = world.y * 7.0 / 12.0;    Exact, as it reaches `floor`
//! band = floor(scaled) * 0.5 + 0.25;      the product and the sum are Loose
//! ```

pub mod cancel;
mod precise;
pub mod rounding;
mod slice;

pub use precise::precise_copy;
pub use slice::{BackwardSlice, Follow};

use super::Settings;
use crate::arena::Table;
use crate::ir::{Exactness, FunctionKind, Module, Op, Value, Variable, VariableId};
use crate::language::{BuiltIn, Extension, Name, Qualifiers, Scalar, Storage};

pub fn run(module: &mut Module, _: &Settings) -> bool {
    mark_halves(module);
    let mut seeds = declared_exact(module);
    let is_precise = |(_, variable)| has_precise_part(module, variable);
    let has_precise = module
        .functions
        .iter()
        .any(|(_, function)| function.precise)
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

/// Marks arithmetic on 16-bit floats as exact. Their range is so small that regrouping it, as in
/// `x * 300.0hf * 300.0hf`, could overflow where the source does not.
fn mark_halves(module: &mut Module) {
    if module.target.enabled.contains(Extension::Float16Types)
        || module.target.enabled.contains(Extension::Storage16Bit)
    {
        for value in module.instructions().to_vec() {
            if matches!(module.op(value), Op::Math(_))
                && module.ty(value).scalar() == Some(Scalar::Half)
            {
                module[value].exactness = Exactness::Exact;
            }
        }
    }
}

/// The variables that the author made `precise`, and the outputs that are `invariant`.
pub fn declared_exact(module: &Module) -> Vec<VariableId> {
    let is_all_invariant = module.is_all_invariant();
    let is_exact = |&id: &VariableId| {
        let variable = &module[id];
        let is_invariant =
            || is_all_invariant || any_part(module, variable, &|_, part| part.invariant);
        has_precise_part(module, variable)
            || (variable.storage == Storage::Output && is_invariant())
    };
    module.variables.handles().filter(is_exact).collect()
}

/// The output variables that hold the position: `gl_Position`, or the block that has it as a
/// member.
pub fn positions(module: &Module) -> Vec<VariableId> {
    let is_position = |&id: &VariableId| {
        module[id].storage == Storage::Output
            && any_part(module, &module[id], &|name, _| {
                name == BuiltIn::Position.name()
            })
    };
    module.variables.handles().filter(is_position).collect()
}

/// The values that `gl_Position` depends on, including the conditions under which it is written.
pub fn feeding_position(module: &Module) -> Table<Value, bool> {
    BackwardSlice::of_variables(module, &positions(module), Follow::DataAndControl).values
}

/// The values that `gl_Position` or a `precise` or `invariant` variable depends on.
pub fn feeding_invariant(module: &Module) -> Vec<Value> {
    let seeds = [declared_exact(module), positions(module)].concat();
    feeding(module, |module| {
        BackwardSlice::of_variables(module, &seeds, Follow::DataAndControl)
    })
}

/// The values that a `precise` variable is computed from, whether or not that variable still exists.
#[cfg(feature = "spirv")]
pub fn feeding_precise(module: &Module) -> Table<Value, bool> {
    let is_precise = |variable| has_precise_part(module, &module[variable]);
    let variables = Vec::from_iter(module.variables.handles().filter(|&id| is_precise(id)));
    let mut seeds = Vec::from_iter(
        module
            .instructions()
            .iter()
            .copied()
            .filter(|&it| module.is_precise(it)),
    );
    for function in module
        .reachable_functions()
        .into_iter()
        .filter(|&it| module[it].precise)
    {
        crate::ir::visit::each_block(&module[function].body, &mut |block| {
            if let crate::ir::Exit::Return(result) = block.exit {
                seeds.extend(result);
            }
        });
    }
    if variables.is_empty() && seeds.is_empty() {
        return Table::default();
    }
    BackwardSlice::of_both(module, &variables, &seeds).values
}

/// Whether a variable, or a field at any depth of it, is `precise`.
pub fn has_precise_part(module: &Module, variable: &Variable) -> bool {
    any_part(module, variable, &|_, part| part.precise)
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

/// Marks every operation as invariant, if the option `strict_math` is on.
pub fn strict(module: &mut Module, settings: &Settings) -> bool {
    settings.strict_math && mark(module, module.instructions().to_vec())
}

/// Marks all that these variables depend on as invariant. Loads of inputs are marked too, so that
/// the linker can continue in the previous stage.
pub fn mark_invariant(module: &mut Module, seeds: &[VariableId]) {
    let values = feeding(module, |module| {
        BackwardSlice::of_variables(module, seeds, Follow::DataAndControl)
    });
    for &value in &values {
        // The inliner must treat these calls alike in every program.
        if matches!(module.op(value), Op::Call(_)) {
            module[value].exactness = Exactness::Invariant;
        }
    }
    mark(module, values);
}

/// The values in the slice that `trace` computes. If the stage has subroutines or calls functions
/// in another compilation unit, we cannot follow its data, and return all of its instructions.
fn feeding(module: &Module, trace: impl FnOnce(&Module) -> BackwardSlice) -> Vec<Value> {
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
