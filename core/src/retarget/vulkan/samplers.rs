//! Declares one sampler for each pair of a texture and a sampler state.
//!
//! ```text
//! uniform texture2D albedo; uniform sampler linear;   =>   uniform sampler2D albedo;
//! vec4 f(texture2D t) { .. sampler2D(t, linear) .. }       vec4 f(sampler2D t) { .. t .. }
//! ```
//!
//! It is legal if the application binds both the texture and the state to that sampler's unit.

use super::FreshNames;
use super::pairs::{self, Pair, is_half};
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Value, Variable, VariableId};
use crate::language::{Name, Opaque, OpaqueClass, Storage, Type};
use crate::link::{ModuleId, Modules, edit};

pub fn run(modules: &mut Modules) -> Vec<(ModuleId, Problem)> {
    let mut names = FreshNames::new(modules);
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
        paths.extend(
            pairs
                .iter()
                .map(|pair| (module[pair.texture].name.clone(), path(module, pair))),
        );
        uniforms.push((id, pairs));
    }
    for (id, pairs) in uniforms {
        let module = &mut modules[id];
        for pair in pairs {
            let (texture, path) = (&module[pair.texture].name, path(module, &pair));
            if paths
                .iter()
                .any(|(name, other)| name == texture && *other != path)
            {
                module[pair.combined].name = names.of(&path);
            }
            module.declare_before(pair.combined, pair.texture);
        }
        for half in module.interface() {
            if is_half(module, half) {
                let is_paired = paths.iter().any(|(name, _)| *name == module[half].name);
                remove_half(module, half, is_paired);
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
    let state = &module[pair.state];
    let mut path = format!("{}.{}", module[pair.texture].name, state.name);
    for index in &pair.indices {
        path += &format!(".{index}");
    }
    if element_type(module, pair.combined).shadow && !element_type(module, pair.state).shadow {
        path += ".shadow";
    }
    path
}

/// Removes a texture or a sampler state. A texture that nothing samples stays as a sampler, so that
/// reflection lists it.
fn remove_half(module: &mut Module, half: VariableId, is_paired: bool) {
    let (opaque, model) = (element_type(module, half), module[half].clone());
    if opaque.class == OpaqueClass::Texture && !is_paired {
        let class = OpaqueClass::Sampler;
        let ty = module
            .types
            .with_innermost(model.ty, Type::Opaque(Opaque { class, ..opaque }));
        let sampler = module.variables.push(Variable { ty, ..model });
        module.declare_before(sampler, half);
    }
    edit::undeclare(module, &[half]);
}
