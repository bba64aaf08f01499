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
use crate::ir::{Builder, Module, Variable, VariableId};
use crate::language::{Fact, Interpolation, Name, Sampling, Stage};
use crate::link::{Boundary, Modules, Port, edit, matched};

/// The qualifiers on which the target's linker compares the ends of a varying.
type Compared = (Option<Interpolation>, Option<Sampling>);

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    for boundary in boundaries.iter().filter(|it| it.consumers.len() > 1) {
        let mut names = FreshNames::new(modules);
        for varying in matched(modules, boundary) {
            let mut twins: Vec<(Compared, Name)> = Vec::new();
            for input in &varying.inputs {
                let wanted = compared(modules, input);
                if wanted == compared(modules, &varying.inputs[0]) {
                    continue;
                }
                let known = twins.iter().position(|(other, _)| *other == wanted);
                if known.is_none() {
                    let name = names.like(&format!("{}_twin", varying.name));
                    for output in &varying.outputs {
                        add_twin(&mut modules[output.module], output.variable, &name);
                    }
                    twins.push((wanted, name));
                }
                let variable = &mut modules[input.module][input.variable];
                variable.name = twins[known.unwrap_or(twins.len() - 1)].1.clone();
                variable.qualifiers.layout.0.clear();
            }
        }
    }
}

fn compared(modules: &Modules, input: &Port) -> Compared {
    let module = &modules[input.module];
    let (variable, version) = (&module[input.variable], module.target.version);
    if module.target.stage != Stage::Fragment
        || variable.is_builtin()
        || module.types.block(variable.ty).is_some()
    {
        return (None, None);
    }
    let (interpolation, sampling) = (
        variable.qualifiers.interpolation,
        variable.qualifiers.sampling,
    );
    (
        interpolation.filter(|_| version.has(Fact::MesaComparesInterpolation)),
        sampling.filter(|_| version.has(Fact::SamplingMustMatch)),
    )
}

/// Declares an output that always gets the value of `output`.
fn add_twin(module: &mut Module, output: VariableId, name: &Name) {
    let mut twin = Variable {
        name: name.clone(),
        keep: false,
        ..module[output].clone()
    };
    twin.qualifiers.layout.0.clear();
    let twin = module.variables.push(twin);
    module.declare_before(twin, output);
    edit::before_emit_points(module, &mut |b: &mut Builder| {
        let (value, place) = (b.load_variable(output), b.place_of(twin));
        b.store(place, value);
    });
}
