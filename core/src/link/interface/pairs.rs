//! Pairs the declarations in two stages that refer to the same varying or uniform.

use super::declared::{block_name, declared, is_per_patch, outer_name};
use super::modules::{Boundary, ModuleId, Modules};
use super::usage::Usage;
use super::varying::{Port, Varying};
use crate::arena::{Map, Set};
use crate::ir::{Module, VariableId};
use crate::language::{Api, LayoutName, Name, Storage};

/// What makes an output and an input the same varying.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Name(Name),
    Block(Name),
    Location {
        location: i64,
        component: i64,
        patch: bool,
    },
}

fn name_key(module: &Module, variable: VariableId) -> Key {
    match block_name(module, variable) {
        Some(block) => Key::Block(block.clone()),
        None => Key::Name(module[variable].name.clone()),
    }
}

fn location_key(module: &Module, variable: VariableId) -> Option<Key> {
    let mut layout = &module[variable].qualifiers.layout;
    // Vulkan ignores the name of a block, so a block is known by the location of its first member.
    if module.target.runs_on == Api::Vulkan
        && let Some(first) = module.types.members(module[variable].ty).first()
        && first.qualifiers.layout.has(LayoutName::Location)
    {
        layout = &first.qualifiers.layout;
    }
    Some(Key::Location {
        location: layout.value(LayoutName::Location)?,
        component: layout.value(LayoutName::Component).unwrap_or(0),
        patch: is_per_patch(module, variable),
    })
}

/// Pairs outputs with inputs: by location if both have one, and otherwise by name. A varying in the
/// result may have only an output, or only an input.
pub fn matched(modules: &Modules, boundary: &Boundary) -> Vec<Varying> {
    let ports = |side: &[ModuleId], storage| {
        let mut ports = Vec::new();
        for &module in side {
            for variable in declared(&modules[module], storage) {
                ports.push(Port {
                    module,
                    variable,
                    usage: Usage::default(),
                });
            }
        }
        ports
    };
    let outputs = ports(&boundary.producers, Storage::Output);
    let inputs = ports(&boundary.consumers, Storage::Input);
    let has_location = |port: &&Port| location_key(&modules[port.module], port.variable).is_some();
    // The names that some stage declares without a location. Those match by name everywhere.
    let mut unlocated = Set::default();
    let all = || outputs.iter().chain(&inputs);
    if all().any(|port| has_location(&port)) {
        let ports = all().filter(|port| !has_location(port));
        unlocated.extend(ports.map(|port| name_key(&modules[port.module], port.variable)));
    }

    let mut varyings = Vec::<Varying>::with_capacity(outputs.len());
    let mut positions = Map::default();
    for port in outputs.into_iter().chain(inputs) {
        let (module, variable) = (&modules[port.module], port.variable);
        let name = name_key(module, variable);
        let key = location_key(module, variable).filter(|_| !unlocated.contains(&name));
        let key = key.unwrap_or(name);
        let position = *positions.get_or_insert(key, varyings.len());
        if position == varyings.len() {
            let name = outer_name(module, variable).clone();
            varyings.push(Varying {
                name,
                ..Varying::default()
            });
        }
        match module[variable].storage {
            Storage::Output => varyings[position].outputs.push(port),
            _ => varyings[position].inputs.push(port),
        }
    }
    varyings
}

/// Pairs the uniforms and buffers that have the same name and kind in both stages. In Vulkan, the
/// names play no part if both have a binding, or are push constants.
pub fn shared_uniforms(first: &Module, second: &Module) -> Vec<[VariableId; 2]> {
    let mut pairs = Vec::new();
    for storage in [Storage::Uniform, Storage::Buffer] {
        let known = declared(first, storage).into_iter();
        let known: Map<_, _> = known.map(|id| (name_key(first, id), id)).collect();
        for variable in declared(second, storage) {
            let other = known.get(&name_key(second, variable));
            pairs.extend(other.map(|&other| [other, variable]));
        }
    }
    if first.target.runs_on == Api::Vulkan {
        let is_placed = |module: &Module, id: VariableId| {
            let layout = &module[id].qualifiers.layout;
            layout.has(LayoutName::Binding) || layout.has(LayoutName::PushConstant)
        };
        pairs.retain(|&[a, b]| !is_placed(first, a) || !is_placed(second, b));
    }
    pairs
}
