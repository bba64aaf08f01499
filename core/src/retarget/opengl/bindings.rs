//! Gives a descriptor set and a binding to each resource that lacks one.
//!
//! A resource gets the lowest binding that is free in all stages, in the order of declaration.
//! Stages that declare the same name share it.
//!
//! OpenGL numbers uniform blocks, storage blocks, samplers and images separately, so a source may
//! give one binding to two kinds of resource. The first kind in that list keeps it, and the others
//! count as having none. A resource that states its `set` is written for Vulkan, and never moves.

use super::programs;
use crate::Binding;
use crate::ir::VariableId;
use crate::language::{LayoutItem, LayoutName, Name, Stage};
use crate::link::{ModuleId, Modules, ResourceKind, outer_name, resource_kind};

/// The set of a fragment stage that is compiled alone. Its partner numbers its resources in set 0,
/// so the two cannot collide.
const LONE_FRAGMENT_SET: i64 = 1;

/// One stage's declaration of a block, a sampler or an image.
struct Resource {
    module: ModuleId,
    variable: VariableId,
    name: Name,
    kind: ResourceKind,
    set: Option<i64>,
    binding: Option<i64>,
}

impl Resource {
    /// Its set and binding, if it has a binding.
    fn descriptor(&self) -> Option<(i64, i64)> {
        Some((self.set.unwrap_or(0), self.binding?))
    }
}

/// `chosen` is the option `bindings`. It counts here for `Globals` and for the samplers from structs,
/// which did not exist when the option was applied to the source's declarations.
pub fn run(modules: &mut Modules, is_linked: bool, chosen: &[Binding]) {
    let all_stages = Vec::from_iter(modules.handles());
    for program in programs(modules, is_linked) {
        // Stages that are not linked may still meet in one pipeline.
        let others = Vec::from_iter(
            all_stages
                .iter()
                .copied()
                .filter(|id| !program.contains(id)),
        );
        let others = resources(modules, &others);
        let is_lone_fragment = modules[program[0]].target.stage == Stage::Fragment;
        let default_set = is_lone_fragment.then_some(LONE_FRAGMENT_SET);
        let mut resources = resources(modules, &program);
        for resource in resources.iter_mut().filter(|it| it.binding.is_none()) {
            if let Some(choice) = chosen.iter().rfind(|choice| choice.name == resource.name) {
                resource.set = choice.set.map(i64::from).or(resource.set);
                resource.binding = Some(choice.binding.into());
            }
        }
        release_collisions(&mut resources, chosen);
        for position in 0..resources.len() {
            if resources[position].binding.is_none() {
                let (set, binding) =
                    descriptor_for(&resources[position], &resources, &others, default_set);
                (resources[position].set, resources[position].binding) = (set, Some(binding));
            }
        }
        for resource in resources {
            let layout = &mut modules[resource.module][resource.variable]
                .qualifiers
                .layout;
            layout.remove(&[LayoutName::Set, LayoutName::Binding, LayoutName::Location]);
            let set = resource
                .set
                .map(|set| LayoutItem::new(LayoutName::Set, Some(set)));
            layout.0.extend(set);
            layout
                .0
                .push(LayoutItem::new(LayoutName::Binding, resource.binding));
        }
    }
}

fn resources(modules: &Modules, program: &[ModuleId]) -> Vec<Resource> {
    let mut resources = Vec::new();
    for &id in program {
        let module = &modules[id];
        for variable in module.interface() {
            resources.extend(resource_kind(module, variable).map(|kind| Resource {
                module: id,
                variable,
                name: outer_name(module, variable).clone(),
                kind,
                set: module[variable].layout_value(LayoutName::Set),
                binding: module[variable].layout_value(LayoutName::Binding),
            }));
        }
    }
    resources
}

/// Takes the binding from each resource that shares it with one of an earlier kind. A collision that
/// the option `bindings` causes stays, and is reported as an error.
fn release_collisions(resources: &mut [Resource], chosen: &[Binding]) {
    let is_chosen = |resource: &Resource| chosen.iter().any(|choice| choice.name == resource.name);
    let gives_way = |resource: &Resource| {
        let keeps_it = |other: &Resource| {
            other.descriptor() == resource.descriptor()
                && other.kind != resource.kind
                && (other.kind < resource.kind || other.set.is_some())
                && !is_chosen(other)
        };
        resource.set.is_none() && !is_chosen(resource) && resources.iter().any(keeps_it)
    };
    let give_way: Vec<bool> = resources.iter().map(gives_way).collect();
    for (resource, gives_way) in resources.iter_mut().zip(give_way) {
        resource.binding.take_if(|_| gives_way);
    }
}

/// The set and binding that another stage has for the same name, or else the lowest free binding.
fn descriptor_for(
    resource: &Resource,
    all: &[Resource],
    of_unlinked_stages: &[Resource],
    default_set: Option<i64>,
) -> (Option<i64>, i64) {
    for other in all {
        if (&other.name, other.kind) == (&resource.name, resource.kind)
            && (resource.set.is_none() || resource.set == Some(other.set.unwrap_or(0)))
            && let Some(binding) = other.binding
        {
            return (other.set, binding);
        }
    }
    let set = resource.set.or(default_set);
    let mut binding = 0;
    let taken = || {
        all.iter()
            .chain(of_unlinked_stages)
            .map(Resource::descriptor)
    };
    while taken().any(|it| it == Some((set.unwrap_or(0), binding))) {
        binding += 1;
    }
    (set, binding)
}
