//! Drops descriptor sets. If the bindings of one kind then collide, they are numbered anew from 0,
//! in the order of set and binding. Reflection has the numbers that the application must use.
//!
//! That needs all stages. A stage that is translated alone cannot know which bindings the others take, so
//! it may take only those that are reserved for it:
//!
//! - For blocks, these are the bindings that it has in set 0.
//! - Samplers and images are common in fragment stages and rare in others, so all texture and image units
//!   are reserved for the fragment stage.

use std::collections::BTreeMap;

use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::{Feature, LayoutName, Name, Site, Stage, Target};
use crate::link::{Boundary, ModuleId, Modules};
use crate::opt::Settings;
use crate::retarget::TRANSLATE_TOGETHER;
use crate::retarget::declarations::bindings::collision;
use crate::sort::sort;

/// OpenGL has separate binding numbers for each of these.
const KINDS: [Site; 4] = [
    Site::Sampler,
    Site::Image,
    Site::UniformBlock,
    Site::BufferBlock,
];

/// Two stages mean the same resource if these agree.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Resource {
    set: i64,
    binding: i64,
    /// Only set for a sampler. One texture with two sampler states has one binding, but needs two
    /// units.
    name: Name,
}

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    note(modules, boundaries);
    for kind in KINDS {
        let counts = counts(modules, kind);
        if collide(&counts) {
            renumber(modules, kind, &counts);
        }
    }
    for id in modules.handles() {
        let module = &mut modules[id];
        for variable in module.interface() {
            module[variable]
                .qualifiers
                .layout
                .remove(&[LayoutName::Set]);
        }
    }
}

/// Keeps the source's own numbers for reflection.
pub fn note(modules: &mut Modules, _: &[Boundary]) {
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        for variable in module.interface() {
            let number = |name| u32::try_from(module[variable].qualifiers.layout.value(name)?).ok();
            let (set, binding) = (number(LayoutName::Set), number(LayoutName::Binding));
            if set.or(binding).is_some() {
                artifacts
                    .descriptors
                    .push((variable, set.unwrap_or(0), binding));
            }
        }
    }
}

/// An error for the first resource of each stage whose binding a stage from another call may take too.
pub fn possible_collisions(modules: &Modules, settings: &Settings) -> Vec<(ModuleId, Problem)> {
    let mut collisions = Vec::new();
    for (id, module) in modules.iter() {
        // Otherwise the blocks become plain uniforms, which have no bindings.
        let has_blocks = settings.ask_final_version(module, |version| {
            Target::new(Stage::Vertex, version).accepts(Feature::UniformBlocks)
        });
        let is_bound = |variable| {
            module.is_used(variable)
                && (has_blocks || module.layout_sites(variable).0 != Site::UniformBlock)
        };
        let first = (modules.artifacts(id).descriptors.iter())
            .filter(|&&(variable, ..)| is_bound(variable))
            .find_map(|&(variable, set, binding)| may_collide(module, variable, set, binding?));
        collisions.extend(first.map(|problem| (id, problem)));
    }
    collisions
}

/// `set` and `stated` are the numbers in the source.
fn may_collide(module: &Module, id: VariableId, set: u32, stated: u32) -> Option<Problem> {
    let binding = module[id].layout_value(LayoutName::Binding)?;
    let is_opaque = matches!(module.layout_sites(id).0, Site::Sampler | Site::Image);
    let label = match module.types.element_total(module[id].ty) {
        _ if is_opaque && module.target.stage == Stage::Fragment => return None,
        _ if is_opaque => {
            format!("OpenGL has no sets, so the fragment stage may use unit {binding} too")
        }
        count @ 2.. => format!("OpenGL needs {count} bindings for this, from {binding} on"),
        _ if binding != i64::from(stated) => format!("in OpenGL, this moves to binding {binding}"),
        _ if set != 0 => format!("OpenGL has no sets, so this gets binding {binding}"),
        _ => return None,
    };
    Some(collision(module, id, &label).help(TRANSLATE_TOGETHER))
}

fn resource(module: &Module, id: VariableId, kind: Site) -> Option<Resource> {
    let layout = &module[id].qualifiers.layout;
    let name = (kind == Site::Sampler).then(|| module[id].name.clone());
    (module.layout_sites(id).0 == kind).then_some(Resource {
        set: layout.value(LayoutName::Set).unwrap_or(0),
        binding: layout.value(LayoutName::Binding)?,
        name: name.unwrap_or_default(),
    })
}

/// How many bindings each resource needs. An array has one in Vulkan, and one for each element in
/// OpenGL.
fn counts(modules: &Modules, kind: Site) -> BTreeMap<Resource, i64> {
    let mut counts = BTreeMap::new();
    for (_, module) in modules.iter() {
        for id in module.interface() {
            if let Some(resource) = resource(module, id, kind) {
                let count = counts.entry(resource).or_insert(0);
                *count = module.types.element_total(module[id].ty).max(*count);
            }
        }
    }
    counts
}

fn collide(counts: &BTreeMap<Resource, i64>) -> bool {
    let range = |(resource, &count): (&Resource, &i64)| (resource.binding, count);
    let mut ranges: Vec<(i64, i64)> = counts.iter().map(range).collect();
    sort(&mut ranges);
    ranges
        .windows(2)
        .any(|pair| pair[1].0 - pair[0].0 < pair[0].1)
}

fn renumber(modules: &mut Modules, kind: Site, counts: &BTreeMap<Resource, i64>) {
    for id in modules.handles() {
        let module = &mut modules[id];
        for variable in module.interface() {
            let Some(resource) = resource(module, variable, kind) else {
                continue;
            };
            let before = counts.range(..resource).map(|(_, &count)| count);
            let number = before.fold(0, i64::saturating_add);
            let items = module[variable].qualifiers.layout.0.iter_mut();
            for item in items.filter(|item| item.name == LayoutName::Binding) {
                item.value = Some(number);
            }
        }
    }
}
