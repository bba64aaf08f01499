//! Different uniforms and buffers must have different names, locations and bindings.

use std::collections::HashMap;

use super::claims::{Claim, clashes};
use super::compare::{Comparison, Side};
use super::conformance::Conformance;
use super::counters;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::{LayoutName, Name, Storage, Type};
use crate::link::interface::{block_name, declared, outer_name};

/// GLSL 4.4.3, 4.4.5 and 4.4.7: different uniforms share no location, different blocks no binding,
/// and different counters no offset. This looks within one stage, or between two.
pub fn check_overlaps(modules: &[&Module]) -> Vec<Problem> {
    let mut locations = Vec::new();
    let mut offsets = Vec::new();
    let mut bindings = Vec::new();
    for module in modules {
        let is_plain = |ty| !matches!(module.types.innermost(ty), Type::Subroutine(_));
        locations.extend(location_claims(module, is_plain));
        offsets.extend(counters::claims(module));
        bindings.extend(binding_claims(module));
    }
    let version = modules[0].target.version;
    let mut problems = clashes(&locations, "location", Conformance::Forbidden, version);
    problems.extend(clashes(&offsets, "offset", Conformance::Forbidden, version));
    if !version.is_es() {
        problems.extend(clashes(
            &bindings,
            "binding",
            Conformance::Tolerated,
            version,
        ));
    }
    problems
}

/// The numbers from the value of `item` on. Buffers are numbered apart from uniforms.
fn claim(
    module: &Module,
    id: VariableId,
    item: LayoutName,
    count: impl Fn(Type) -> u32,
) -> Option<Claim> {
    let variable = &module[id];
    let first = variable.qualifiers.layout.value(item)?;
    Some(Claim {
        name: outer_name(module, id).clone(),
        span: variable.span,
        space: i64::from(variable.storage == Storage::Buffer),
        range: first..first + i64::from(count(variable.ty)),
    })
}

/// Each element and member takes one location. Only the uniforms whose type `counts` are listed.
pub fn location_claims(module: &Module, counts: impl Fn(Type) -> bool) -> Vec<Claim> {
    let locations = |ty| module.types.sum(ty, |_| 1);
    let uniforms = declared(module, Storage::Uniform).into_iter();
    let counted = uniforms.filter(|&id| counts(module[id].ty));
    counted
        .filter_map(|id| claim(module, id, LayoutName::Location, locations))
        .collect()
}

fn binding_claims(module: &Module) -> Vec<Claim> {
    let elements = |ty| match ty {
        Type::Array(_) => module.types.part_count(ty).unwrap_or(1),
        _ => 1,
    };
    let blocks = resources(module).filter(|&id| block_name(module, id).is_some());
    blocks
        .filter_map(|id| claim(module, id, LayoutName::Binding, elements))
        .collect()
}

fn resources(module: &Module) -> impl Iterator<Item = VariableId> {
    let uniforms = declared(module, Storage::Uniform).into_iter();
    uniforms.chain(declared(module, Storage::Buffer))
}

/// A name that the host sees without a block's name before it.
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
        match block_name(module, id) {
            Some(name) => names.push((Public::Block(name), side)),
            None => names.push((Public::Variable(&module[id].name), side)),
        }
        if module[id].name.is_empty() {
            let members = side.fields().iter();
            names.extend(members.map(|member| (Public::Variable(&member.name), side)));
        }
    }
    names
}

/// GLSL 4.3.9: among the uniforms, and among the buffers, a name stands for one object. Mesa has
/// one name space for both.
pub fn name_clashes(first: &Module, second: &Module) -> Vec<Problem> {
    let has_blocks = |module: &Module| module.types.structs.iter().any(|(_, own)| own.is_block);
    if !has_blocks(first) && !has_blocks(second) {
        return Vec::new();
    }
    let earlier: HashMap<Public, Side> = public_names(first).into_iter().collect();
    let clash = |(public, later): (Public, Side)| {
        let sides = [*earlier.get(&public)?, later];
        let mut comparison = Comparison::new(sides);
        let [a, b] = comparison.variables().map(|own| own.storage);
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
