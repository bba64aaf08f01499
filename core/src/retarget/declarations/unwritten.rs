//! Declares and assigns the outputs without which the target's linker would refuse the program, and
//! sets the rest of a colour that is written only in part to zero. It is legal because the source
//! leaves those values undefined.

use super::fresh::lasting_names;
use crate::ir::{Global, Mask, Module, Op, Variable, VariableId};
use crate::language::{BuiltIn, Fact, Scalar, Stage, Storage, Type};
use crate::link::{Boundary, Modules, matched};

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    for boundary in boundaries {
        declare_missing(modules, boundary);
    }
    for id in modules.handles() {
        let module = &modules[id];
        if module.target.stage == Stage::Vertex
            && module.target.version.has(Fact::OutputsMustBeWritten)
        {
            assign_all(&mut modules[id]);
        } else if module.target.stage == Stage::Fragment {
            clear_partial_colors(&mut modules[id]);
        }
    }
}

/// A driver may give zero for a missing component in one version, and noise in another.
fn clear_partial_colors(module: &mut Module) {
    let mut colors: Vec<(VariableId, Option<u32>)> = Vec::new();
    for &value in module.instructions() {
        if matches!(module.op(value), Op::Store(mask) if mask != Mask::ALL) {
            let place = module.operand(value, 0);
            let color = (module.root(place), module.fixed_index(place));
            let is_color = module[color.0].storage == Storage::Output;
            if is_color && module.is_fixed_place(place) && !colors.contains(&color) {
                colors.push(color);
            }
        }
    }
    if colors.is_empty() {
        return;
    }
    module.prepend(|b| {
        for &(variable, index) in &colors {
            let whole = b.place_of(variable);
            let place = index.map_or(whole, |index| b.part(whole, index));
            let zero = b.number(b.ty(place), 0.0);
            b.store(place, zero);
        }
    });
}

/// Declares an output for each input that has none. That happens if a fragment stage read a
/// built-in varying that the stage before never mentions.
fn declare_missing(modules: &mut Modules, boundary: &Boundary) {
    if boundary.stages(modules).1 != Stage::Fragment {
        return;
    }
    for varying in matched(modules, boundary) {
        let is_plain = |variable: &&Variable| {
            variable.ty.shape().is_some() && variable.qualifiers.layout.0.is_empty()
        };
        let input = varying
            .inputs
            .first()
            .map(|port| &modules[port.module][port.variable]);
        let Some(input) = input.filter(is_plain).cloned() else {
            continue;
        };
        for &producer in &boundary.producers {
            if varying.port(producer).is_none()
                && !lasting_names(&modules[producer]).contains(&input.name)
            {
                let module = &mut modules[producer];
                let output = module.variables.push(Variable {
                    storage: Storage::Output,
                    ..input.clone()
                });
                module.globals.push(Global::Variable(output));
            }
        }
    }
}

fn assign_all(module: &mut Module) {
    let position = module.builtin(
        BuiltIn::Position,
        Type::vector(Scalar::Float, 4),
        Storage::Output,
    );
    let mut outputs: Vec<VariableId> = module.varyings();
    outputs.retain(|&id| module.types.innermost(module[id].ty).is_float());
    outputs.push(position);
    for &value in module.instructions() {
        let written = match module.op(value) {
            Op::Store(_) => &module.operands(value)[..1],
            Op::Call(_) | Op::Intrinsic(_) => module.operands(value),
            _ => continue,
        };
        for &place in written
            .iter()
            .filter(|&&operand| module.op(operand).is_place())
        {
            outputs.retain(|&id| id != module.root(place));
        }
    }
    if outputs.is_empty() {
        return;
    }
    module.prepend(|b| {
        for &output in &outputs {
            let place = b.first_leaf(output);
            let zero = b.number(b.ty(place), 0.0);
            b.store(place, zero);
        }
    });
}
