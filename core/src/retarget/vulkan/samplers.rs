//! Declares one sampler for each pair of a texture and a sampler state.
//!
//! ```text
//! uniform texture2D albedo; uniform sampler linear;   =>   uniform sampler2D albedo;
//! vec4 f(texture2D t) { .. sampler2D(t, linear) .. }       vec4 f(sampler2D t) { .. t .. }
//! ```
//!
//! It is legal if the application binds both the texture and the state to that sampler's unit.

use super::meetings::Meetings;
use super::pairs::{self, Pair, is_half};
use super::{FreshNames, namesakes};
use crate::arena::Map;
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Plain, Rewriter, Value, Variable, VariableId};
use crate::language::{LayoutName, Name, Opaque, OpaqueClass, Storage, Type};
use crate::link::{Boundary, ModuleId, Modules, edit};

pub fn run(modules: &mut Modules, meetings: &[Boundary]) -> Vec<(ModuleId, Problem)> {
    let mut names = FreshNames::new(modules);
    namesakes::rename(modules, &Meetings::new(meetings), &mut names);
    let (mut refusals, mut uniforms) = (Vec::new(), Vec::new());
    let mut paths: Vec<(Name, String)> = Vec::new();
    for id in modules.handles() {
        let module = &mut modules[id];
        if let Some(problem) = obstacle(module) {
            refusals.push((id, problem));
            continue;
        }
        let mut pairs = pairs::combine(module);
        pairs.retain(|pair| module[pair.combined].storage == Storage::Uniform);
        share_units(module, &mut pairs);
        for pair in pairs.iter().filter(|pair| pair.state.is_some()) {
            paths.push((module[pair.texture].name.clone(), path(module, pair)));
        }
        uniforms.push((id, pairs));
    }
    refusals.extend(namesake_states(modules, &uniforms));
    let (mut textures, mut fetched) = (Vec::new(), Vec::new());
    for (id, pairs) in &uniforms {
        let name = |pair: &Pair| modules[*id][pair.texture].name.clone();
        textures.extend(pairs.iter().map(name));
        fetched.extend(pairs.iter().filter(|pair| pair.state.is_none()).map(name));
    }
    for (id, pairs) in uniforms {
        let module = &mut modules[id];
        for pair in pairs {
            let (texture, path) = (&module[pair.texture].name, path(module, &pair));
            let mut others = paths
                .iter()
                .filter(|(name, other)| name == texture && *other != path);
            // A texture without a state keeps its name, and so shares the unit of a sole sampler in
            // another stage. But it cannot be one uniform with a shadow sampler.
            let needs_name = match pair.state {
                Some(_) => {
                    others.next().is_some()
                        || element_type(module, pair.combined).shadow && fetched.contains(texture)
                }
                None => false,
            };
            if needs_name {
                module[pair.combined].name = names.of(&path);
            }
            module.declare_before(pair.combined, pair.texture);
        }
        for half in module.interface() {
            if is_half(module, half) {
                let is_paired = textures.contains(&module[half].name);
                remove_half(module, half, is_paired);
            }
        }
    }
    refusals
}

/// Lets a texture that is used without a state go through a sampler that it has anyway.
fn share_units(module: &mut Module, pairs: &mut Vec<Pair>) {
    for bare in pairs
        .clone()
        .into_iter()
        .filter(|pair| pair.state.is_none())
    {
        let serves = |pair: &&Pair| {
            pair.texture == bare.texture
                && pair.state.is_some()
                && module[pair.combined].ty == module[bare.combined].ty
        };
        if let Some(sampler) = pairs.iter().find(serves) {
            let [old, new] = [bare.combined, sampler.combined].map(|id| module.place_of(id));
            let (functions, mut r) = (module.reachable_functions(), Rewriter::new(module));
            r.replace(old, new);
            r.run(&mut Plain, &functions);
            pairs.retain(|pair| pair.combined != bare.combined);
        }
    }
}

/// An error for each pair whose sampler state has the name, but not the binding, of the state that
/// an earlier stage uses with the same texture. The two would become one uniform.
fn namesake_states(
    modules: &Modules,
    uniforms: &[(ModuleId, Vec<Pair>)],
) -> Vec<(ModuleId, Problem)> {
    let (mut seen, mut refusals) = (Map::default(), Vec::new());
    for (id, pairs) in uniforms {
        let module = &modules[*id];
        for (pair, state) in pairs
            .iter()
            .filter_map(|pair| Some((pair, &module[pair.state?])))
        {
            let slot = [LayoutName::Set, LayoutName::Binding]
                .map(|name| state.qualifiers.layout.value(name).unwrap_or(0));
            let (stage, other, span) =
                *seen.get_or_insert(path(module, pair), (module.target.stage, slot, state.span));
            if stage != module.target.stage && other != slot {
                let label = |[set, binding]: [i64; 2]| format!("set {set}, binding {binding}");
                let problem = Problem::error(format!(
                    "the stages give `{}` different bindings",
                    state.name
                ));
                let problem = problem
                    .label(state.span, label(slot))
                    .label(span, label(other));
                let note = "OpenGL has one sampler for a texture and a state of one name";
                refusals.push((*id, problem.note(note).help("rename one of them")));
            }
        }
    }
    refusals
}

/// An error if some pair cannot be known at compile time.
fn obstacle(module: &Module) -> Option<Problem> {
    let types = &module.types;
    let holds_half = |ty| {
        types
            .fields(ty)
            .iter()
            .any(|field| types.innermost(field.ty).is_half_a_sampler())
    };
    if let Some((_, holder)) = module
        .variables
        .iter()
        .find(|(_, variable)| types.contains(variable.ty, &holds_half))
    {
        return Some(
            Problem::error("a struct that holds a texture or a sampler state cannot be translated")
                .at(holder.span),
        );
    }
    let is_picked = |&&value: &&Value| {
        module.op(value) == Op::ElementPlace
            && types.is_opaque(module.ty(value), OpaqueClass::SamplerState)
            && !module.is_fixed_place(value)
    };
    let picked = *module.instructions().iter().find(is_picked)?;
    Some(
        Problem::error("a sampler state that is picked at run time cannot be translated")
            .at(module[picked].span),
    )
}

fn element_type(module: &Module, id: VariableId) -> Opaque {
    match module.types.innermost(module[id].ty) {
        Type::Opaque(opaque) => opaque,
        _ => unreachable!("a pair and its halves are opaque"),
    }
}

/// A name for a pair that is the same in every stage, such as `albedo.linear`.
fn path(module: &Module, pair: &Pair) -> String {
    let texture = &module[pair.texture].name;
    let Some(state) = pair.state else {
        return texture.to_string();
    };
    let mut path = format!("{texture}.{}", module[state].name);
    for index in &pair.indices {
        path += &format!(".{index}");
    }
    if element_type(module, pair.combined).shadow && !element_type(module, state).shadow {
        path += ".shadow";
    }
    path
}

/// Removes a texture or a sampler state. A texture that nothing samples stays as a sampler, so that
/// reflection lists it.
fn remove_half(module: &mut Module, half: VariableId, is_paired: bool) {
    let (opaque, model) = (element_type(module, half), module[half].clone());
    if opaque.class == OpaqueClass::Texture && !is_paired {
        let sampler = Type::Opaque(opaque.sampler());
        let ty = module.types.with_innermost(model.ty, sampler);
        let sampler = module.variables.push(Variable { ty, ..model });
        module.declare_before(sampler, half);
    }
    edit::undeclare(module, &[half]);
}
