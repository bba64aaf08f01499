//! Different uniforms and buffers must have different names, locations and bindings.

use super::allocations::{Allocation, clashes};
use super::compare::{Comparison, Side};
use super::conformance::Conformance;
use super::counters;
use crate::arena::Map;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::{Api, LayoutName, Name, Storage, Type};
use crate::link::interface::{block_name, declared, outer_name};

/// GLSL §4.4.3, 4.4.5 and 4.4.7: two different uniforms may not share a location, two blocks a
/// binding, or two atomic counters an offset. `modules` is one stage or two.
pub fn check_overlaps(modules: &[&Module]) -> Vec<Problem> {
    let mut locations = Vec::new();
    let mut offsets = Vec::new();
    let mut bindings = Vec::new();
    for module in modules {
        let is_plain = |ty| !matches!(module.types.innermost(ty), Type::Subroutine(_));
        locations.extend(location_allocations(module, is_plain));
        offsets.extend(counters::allocations(module));
        bindings.extend(binding_allocations(module));
    }
    let version = modules[0].target.version;
    let mut problems = clashes(&locations, "location", Conformance::Forbidden, version);
    problems.extend(clashes(&offsets, "offset", Conformance::Forbidden, version));
    // In Vulkan, several blocks may be views of one binding.
    if !version.is_es()
        && modules
            .iter()
            .all(|module| module.target.api == Api::OpenGl)
    {
        let shared = clashes(&bindings, "binding", Conformance::Tolerated, version);
        problems.extend(shared);
    }
    problems
}

/// The range that starts at the value of the layout item `item`. Storage blocks are numbered
/// separately from uniforms.
fn allocation(
    module: &Module,
    id: VariableId,
    item: LayoutName,
    count: impl Fn(Type) -> u32,
) -> Option<Allocation> {
    let variable = &module[id];
    let first = variable.qualifiers.layout.value(item)?;
    Some(Allocation {
        name: outer_name(module, id).clone(),
        span: variable.span,
        space: i64::from(variable.storage == Storage::Buffer),
        range: first..first + i64::from(count(variable.ty)),
    })
}

/// The locations of the uniforms whose type passes `counts`. Each array element and struct member
/// takes one location.
pub fn location_allocations(module: &Module, counts: impl Fn(Type) -> bool) -> Vec<Allocation> {
    let locations = |ty| module.types.sum(ty, |_| 1);
    let located = |id| allocation(module, id, LayoutName::Location, locations);
    let mut uniforms = declared(module, Storage::Uniform);
    uniforms.retain(|&id| counts(module[id].ty));
    uniforms.into_iter().filter_map(located).collect()
}

fn binding_allocations(module: &Module) -> Vec<Allocation> {
    let elements = |ty| match ty {
        Type::Array(_) => module.types.part_count(ty).unwrap_or(1),
        _ => 1,
    };
    let blocks = resources(module).filter(|&id| block_name(module, id).is_some());
    let bound = |id| allocation(module, id, LayoutName::Binding, elements);
    blocks.filter_map(bound).collect()
}

fn resources(module: &Module) -> impl Iterator<Item = VariableId> {
    let uniforms = declared(module, Storage::Uniform).into_iter();
    uniforms.chain(declared(module, Storage::Buffer))
}

/// A name that the application uses without a block's name in front of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Public<'m> {
    Block(&'m Name),
    /// A uniform, or a member of a block without an instance name.
    Variable(&'m Name),
}

fn public_names(module: &Module) -> Vec<(Public<'_>, Side<'_>)> {
    let mut names = Vec::new();
    for id in resources(module) {
        let side = Side::new(module, id);
        names.extend(block_name(module, id).map(|name| (Public::Block(name), side)));
        if module[id].name.is_empty() {
            let members = side.fields().iter();
            names.extend(members.map(|member| (Public::Variable(&member.name), side)));
        } else if block_name(module, id).is_none() {
            names.push((Public::Variable(&module[id].name), side));
        }
    }
    names
}

/// GLSL §4.3.9: a name must refer to the same uniform in all stages, and likewise to the same buffer
/// variable. Mesa also refuses a uniform and a buffer variable with the same name.
pub fn name_clashes(first: &Module, second: &Module) -> Vec<Problem> {
    let has_blocks = |module: &Module| module.types.structs.iter().any(|(_, ty)| ty.is_block);
    if !has_blocks(first) && !has_blocks(second) {
        return Vec::new();
    }
    let earlier: Map<Public, Side> = public_names(first).into_iter().collect();
    let clash = |(public, later): (Public, Side)| {
        let sides = [*earlier.get(&public)?, later];
        let mut comparison = Comparison::new(sides);
        let [a, b] = comparison.variables().map(|variable| variable.storage);
        let places = sides.map(|side| {
            let kind = match side.variable().storage {
                Storage::Buffer => "storage",
                _ => "uniform",
            };
            match block_name(side.module, side.id) {
                Some(block) => format!("declared by {kind} block `{block}`"),
                None => "outside blocks".to_owned(),
            }
        });
        if places[0] != places[1] {
            comparison.record(Conformance::Mesa.or_forbidden(a == b), "place", places);
        }
        let (Public::Block(name) | Public::Variable(name)) = public;
        comparison.finish("", name)
    };
    public_names(second).into_iter().filter_map(clash).collect()
}
