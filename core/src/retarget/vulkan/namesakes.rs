//! Renames a sampler, texture or image whose name another stage uses for something else: for a push
//! constant, or for what has another binding. OpenGL would take the two for one uniform.
//!
//! It is legal because Vulkan knows a resource by its set and binding, which reflection tells.

use super::meetings::Meetings;
use super::{FreshNames, push_constants};
use crate::arena::Map;
use crate::ir::{Module, VariableId};
use crate::language::{LayoutName, Name, OpaqueClass, Stage, Type};
use crate::link::{ModuleId, Modules};

/// A set and a binding.
type Slot = (i64, i64);

pub fn rename(modules: &mut Modules, meetings: &Meetings, names: &mut FreshNames) {
    // Later stages that agree with each other get the same new name.
    let mut new_names: Map<(Name, Slot), Name> = Map::default();
    let mut ids = Vec::from_iter(modules.handles());
    crate::sort::sort_by_key(&mut ids, |&id| modules[id].target.stage);
    for id in ids {
        for (variable, slot) in resources(&modules[id]) {
            let (stage, old) = (modules[id].target.stage, modules[id][variable].name.clone());
            let clashes = |(other, module): (ModuleId, &Module)| {
                meetings.meet(id, other)
                    && (push_constants::uniform_names(module).contains(&old)
                        || module.target.stage < stage && has_elsewhere(module, &old, slot))
            };
            if modules.iter().any(clashes) {
                let key = (old.clone(), slot);
                rename_in_stage(
                    modules,
                    stage,
                    &old,
                    new_names.get_or_insert_with(key, || names.like(&old)),
                );
            }
        }
    }
}

/// The samplers, textures and images that have a binding.
fn resources(module: &Module) -> Vec<(VariableId, Slot)> {
    let resource = |id: VariableId| {
        let layout = &module[id].qualifiers.layout;
        let set = layout.value(LayoutName::Set).unwrap_or(0);
        match module.types.innermost(module[id].ty) {
            Type::Opaque(opaque) if opaque.class != OpaqueClass::SamplerState => {
                Some((id, (set, layout.value(LayoutName::Binding)?)))
            }
            _ => None,
        }
    };
    module
        .interface()
        .into_iter()
        .filter_map(resource)
        .collect()
}

fn has_elsewhere(module: &Module, name: &Name, slot: Slot) -> bool {
    let mut resources = resources(module).into_iter();
    resources.any(|(id, other)| module[id].name == *name && other != slot)
}

/// A resource has one name in all configurations.
fn rename_in_stage(modules: &mut Modules, stage: Stage, old: &Name, new: &Name) {
    for id in modules.handles() {
        let module = &mut modules[id];
        for (variable, _) in resources(module) {
            if module.target.stage == stage && module[variable].name == *old {
                module[variable].name = new.clone();
            }
        }
    }
}
