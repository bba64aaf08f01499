//! Gives blocks with different bindings different names, for a Vulkan target.
//!
//! Vulkan ignores the name of a block, so two stages often call two buffers `Params`. Reflection and
//! the generated Rust go by names, and would take those for one buffer. So the later one becomes
//! `Params_2`, as [it does for OpenGL](super::identity).

use super::FreshNames;
use crate::language::{LayoutName, Name, Stage, Storage, StructId, Type};
use crate::link::{Boundary, ModuleId, Modules};
use crate::sort::sort_by_key;

/// A block of the source, and the name that it gets.
struct Named {
    name: Name,
    set_and_binding: (i64, i64),
    new_name: Name,
}

pub fn run(modules: &mut Modules, _: &[Boundary]) {
    rename_push_constants(modules);
    let (mut names, mut seen) = (FreshNames::new(modules), Vec::<Named>::new());
    let mut ids = Vec::from_iter(modules.handles());
    sort_by_key(&mut ids, |&id| modules[id].target.stage);
    for id in ids {
        for block in modules[id].interface() {
            let (types, variable) = (&modules[id].types, &modules[id][block]);
            let binding = variable.layout_value(LayoutName::Binding);
            let (Type::Struct(definition), Some(_), Some(binding)) = (
                types.innermost(variable.ty),
                types.block(variable.ty),
                binding,
            ) else {
                continue;
            };
            let name = types.structs[definition].name.clone();
            let set = variable.layout_value(LayoutName::Set).unwrap_or(0);
            let set_and_binding = (set, binding);
            let namesakes = || seen.iter().filter(|other| other.name == name);
            let new_name = match namesakes().find(|other| other.set_and_binding == set_and_binding)
            {
                Some(same) => same.new_name.clone(),
                None if namesakes().next().is_some() => names.like(&name),
                None => name.clone(),
            };
            if new_name != name {
                modules[id].types.structs[definition].name = new_name.clone();
            }
            seen.push(Named {
                name,
                set_and_binding,
                new_name,
            });
        }
    }
}

/// Renames the push constants if another stage gives their name to a buffer. This serves OpenGL too,
/// where the members of both would be called `Params.gain`.
///
/// The push constants give way on every target, so that one field of the generated Rust serves all.
pub(super) fn rename_push_constants(modules: &mut Modules) {
    let mut pushed: Vec<(Stage, Name, ModuleId, StructId)> = Vec::new();
    let mut buffers: Vec<(Stage, Name)> = Vec::new();
    for (id, module) in modules.iter() {
        for variable in module.interface().into_iter().map(|it| &module[it]) {
            if let Type::Struct(definition) = module.types.innermost(variable.ty)
                && let Some(block) = module.types.block(variable.ty)
                && matches!(variable.storage, Storage::Uniform | Storage::Buffer)
            {
                let (stage, name) = (module.target.stage, block.name.clone());
                if variable.qualifiers.layout.has(LayoutName::PushConstant) {
                    pushed.push((stage, name, id, definition));
                } else {
                    buffers.push((stage, name));
                }
            }
        }
    }
    // If a stage has both, an open macro chooses between two forms of one block.
    buffers.retain(|(stage, name)| !pushed.iter().any(|it| it.0 == *stage && it.1 == *name));
    pushed.retain(|it| buffers.iter().any(|(_, name)| *name == it.1));
    if pushed.is_empty() {
        return;
    }
    let mut names = FreshNames::new(modules);
    for (_, name, id, definition) in pushed {
        modules[id].types.structs[definition].name = names.of(&name);
    }
}
