//! Gives a built-in variable the name that the target has for it, such as `gl_FragDepth` for
//! `gl_FragDepthEXT`, or `gl_VertexID` for Vulkan's `gl_VertexIndex`.

use crate::Duty;
use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::ir::{Module, Value, VariableId};
use crate::language::{BuiltIn, Math, Precision, Storage, Type};
use crate::link::edit;
use crate::opt::Settings;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    let mut changed = false;
    for id in module.variables.handles() {
        let Some(name) = module[id].builtin else {
            continue;
        };
        if !module.is_used(id) || module.target.keeps_variable(name) {
            continue;
        }
        if name == BuiltIn::InstanceIndex && module.target.keeps_variable(BuiltIn::BaseInstance) {
            add_base_instance(module, id);
            changed = true;
            continue;
        }
        let stage = module.target.stage;
        let found = name.synonyms().iter().find(|&&other| {
            module.target.keeps_variable(other)
                || !other.is_vulkan_only()
                    && other
                        .elsewhere(stage)
                        .is_some_and(|needs| module.enable(needs))
        });
        if let Some(&other) = found {
            // Unlike `gl_InstanceIndex`, `gl_InstanceID` does not include the draw's first instance.
            if name == BuiltIn::InstanceIndex {
                artifacts.duties.push(Duty::DrawFromInstanceZero);
                artifacts.losses.extend(both_instance_numbers(module));
            }
            edit::undeclare(module, &[id]);
            module[id].name = other.name().into();
            module[id].builtin = Some(other);
            changed = true;
        }
    }
    changed
}

/// An error if the source reads `gl_InstanceID` too. The two would get one name, so nothing could add
/// the first instance to just one of them.
fn both_instance_numbers(module: &Module) -> Option<Problem> {
    let reads_id = |&&value: &&Value| {
        (module.loaded(value)).is_some_and(|id| module[id].is(BuiltIn::InstanceID))
    };
    let &load = module.instructions().iter().find(reads_id)?;
    let title = module.target.version.title();
    let message = format!("{title} cannot tell `gl_InstanceID` from `gl_InstanceIndex`");
    Some(
        Problem::error(message)
            .at(module[load].span)
            .help("use only one of them"),
    )
}

/// Computes `gl_InstanceIndex` as `gl_InstanceID + gl_BaseInstance`.
fn add_base_instance(module: &mut Module, index: VariableId) {
    module.retire(index);
    let terms = [BuiltIn::InstanceID, BuiltIn::BaseInstance];
    let terms = terms.map(|name| module.builtin(name, Type::INT, Storage::Input));
    module.prepend(|b| {
        let terms = terms.map(|term| b.load_variable(term));
        let (sum, place) = (
            b.math(Math::Add, &terms, Precision::None),
            b.place_of(index),
        );
        b.store(place, sum);
    });
}
