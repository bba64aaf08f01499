//! Gives a varying a twin for each further way in which the next stage may interpolate it.
//!
//! Some targets demand the same qualifiers at both ends. If an open macro makes only the input
//! `flat`, no single output suits every configuration. The writing stage then has two:
//!
//! ```text
//! out vec3 c;              // read without FLAT
//! flat out vec3 c_twin;    // read with FLAT
//! ```

use super::fresh::FreshNames;
use super::interpolation::{qualifiers_mut, qualifiers_of};
use crate::ir::{Builder, Module, Variable, VariableId};
use crate::language::{Fact, Interpolation, Name, Qualifiers, Sampling, Stage, Type};
use crate::link::{Boundary, Modules, Port, edit, matched};

/// The qualifiers on which the target's linker compares the ends of a varying, and of each member
/// if it is a block.
type Compared = Vec<(Option<Interpolation>, Option<Sampling>)>;

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    for boundary in boundaries.iter().filter(|it| it.consumers.len() > 1) {
        let mut names = FreshNames::new(modules);
        for varying in matched(modules, boundary) {
            let mut twins: Vec<(Compared, Name)> = Vec::new();
            for input in &varying.inputs {
                let wanted = compared(modules, input);
                let first = compared(modules, &varying.inputs[0]);
                if wanted.iter().zip(&first).all(|(a, b)| a == b) {
                    continue;
                }
                let known = twins.iter().position(|(other, _)| *other == wanted);
                if known.is_none() {
                    let name = names.like(&format!("{}_twin", varying.name));
                    for output in &varying.outputs {
                        add_twin(
                            &mut modules[output.module],
                            output.variable,
                            &name,
                            &mut names,
                        );
                    }
                    twins.push((wanted, name));
                }
                let name = &twins[known.unwrap_or(twins.len() - 1)].1;
                rename(&mut modules[input.module], input.variable, name);
            }
        }
    }
}

fn compared(modules: &Modules, input: &Port) -> Compared {
    let module = &modules[input.module];
    let (variable, version) = (&module[input.variable], module.target.version);
    let is_array_of_blocks =
        module.types.block(variable.ty).is_some() && matches!(variable.ty, Type::Array(_));
    if module.target.stage != Stage::Fragment || variable.is_builtin() || is_array_of_blocks {
        return Vec::new();
    }
    let compared = |it: Qualifiers| {
        (
            it.interpolation
                .filter(|_| version.has(Fact::MesaComparesInterpolation)),
            it.sampling.filter(|_| version.has(Fact::SamplingMustMatch)),
        )
    };
    qualifiers_of(modules, input)
        .into_iter()
        .map(compared)
        .collect()
}

/// Makes a varying match the other stage by this name, and by no location.
fn rename(module: &mut Module, id: VariableId, name: &Name) {
    qualifiers_mut(module, id).for_each(|qualifiers| qualifiers.layout.0.clear());
    match module[id].ty {
        Type::Struct(block) if module.types.structs[block].is_block => {
            module.types.structs[block].name = name.clone();
        }
        _ => module[id].name = name.clone(),
    }
}

/// Declares an output that always gets the value of `output`.
fn add_twin(module: &mut Module, output: VariableId, name: &Name, names: &mut FreshNames) {
    let mut twin = Variable {
        keep: false,
        ..module[output].clone()
    };
    let block = module.types.block(twin.ty).cloned();
    let members = block.as_ref().map(|block| 0..block.fields.len() as u32);
    if let Some(block) = block {
        twin.ty = Type::Struct(module.types.structs.push(block));
        twin.name = names.of(&format!("{name}_out"));
    }
    let twin = module.variables.push(twin);
    rename(module, twin, name);
    module.declare_before(twin, output);
    edit::before_emit_points(module, &mut |b: &mut Builder| {
        let whole = [output, twin].map(|variable| b.place_of(variable));
        let places = match members.clone() {
            Some(members) => members
                .map(|it| whole.map(|place| b.part(place, it)))
                .collect(),
            None => vec![whole],
        };
        for [from, to] in places {
            let value = b.load(from);
            b.store(to, value);
        }
    });
}
