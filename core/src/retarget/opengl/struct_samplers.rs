//! Takes the samplers and images out of structs. Each becomes a variable of its own, with the name
//! that OpenGL has for it.
//!
//! ```text
//! struct Material { sampler2D albedo; vec3 tint; };      struct Material { vec3 tint; };
//! uniform Material material;                       =>    uniform Material material;
//!                                                        uniform sampler2D material.albedo;
//! ```
//!
//! A parameter of such a type is split in the same way. A struct that has nothing else is removed.
//!
//! It is legal if every index on the way to a sampler is a constant. The pass `sampler-indices` has
//! seen to that, unless the array is too long. The target's check then refuses the struct.

use crate::arena::Map;
use crate::ir::{Action, Builder, FunctionId, Module, Op, Rewriter, Value, Variable, VariableId};
use crate::language::{Qualifiers, Storage, Type, Types};
use crate::limits;
use crate::link::edit;
use crate::opt::{Settings, dce};

/// The fields and elements that lead from a variable to a part of it.
type Path = Vec<u32>;

/// For each variable that is split, its samplers with their new variables.
type Parts = Map<VariableId, Vec<(Path, VariableId)>>;

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    let mut holders = Vec::from_iter(module.variables.handles());
    holders.retain(|&id| holds_sampler(&module.types, module[id].ty));
    if holders.is_empty() {
        return false;
    }
    // The accesses with a run-time index that `sampler-indices` has replaced are still in the code.
    dce::run(module, settings);
    if !can_split(module, &holders) {
        return true;
    }
    let mut parts = Parts::default();
    for &holder in &holders {
        let (Variable { name, ty, .. }, mut found) = (module[holder].clone(), Vec::new());
        let qualifiers = Qualifiers::default();
        add_parts(module, holder, (&name, ty, &qualifiers), &[], &mut found);
        parts.insert(holder, found);
    }
    module.rewrite(&mut |r: &mut Rewriter, value| redirect(r, value, &parts));
    for function in module.functions.handles() {
        let mut params = Vec::new();
        for &param in &module[function].params {
            params.extend(keeps(module, param).then_some(param));
            params.extend(parts.get(&param).into_iter().flatten().map(|part| part.1));
        }
        module[function].params = params;
    }
    holders.retain(|&holder| module[holder].storage == Storage::Uniform);
    for &holder in &holders {
        for &(_, sampler) in &parts[&holder] {
            module.declare_before(sampler, holder);
        }
    }
    holders.retain(|&holder| !keeps(module, holder));
    edit::undeclare(module, &holders);
    drop_fields(module);
    true
}

/// Whether `ty` is a struct, or an array of them, with a sampler or an image somewhere inside.
pub fn holds_sampler(types: &Types, ty: Type) -> bool {
    matches!(types.innermost(ty), Type::Struct(_)) && types.contains_opaque(ty)
}

fn has_data(types: &Types, ty: Type) -> bool {
    types.contains(ty, &|part| part.shape().is_some())
}

/// Whether anything is left of a variable.
fn keeps(module: &Module, id: VariableId) -> bool {
    !holds_sampler(&module.types, module[id].ty) || has_data(&module.types, module[id].ty)
}

/// Whether a value is the place of a field that is a sampler, or an array of them.
fn is_sampler_field(module: &Module, value: Value) -> bool {
    matches!(module.op(value), Op::FieldPlace(_))
        && matches!(module.types.innermost(module.ty(value)), Type::Opaque(_))
}

fn can_split(module: &Module, holders: &[VariableId]) -> bool {
    let types = &module.types;
    let is_small = |&id: &VariableId| {
        let samplers = types.sum(module[id].ty, |leaf| leaf.shape().is_none().into());
        samplers as usize <= limits::REFLECTED_PARTS
    };
    let is_fixed = |&value: &Value| match module.op(value) {
        Op::Call(_) => (module.operands(value).iter())
            .all(|&place| !holds_sampler(types, module.ty(place)) || module.is_fixed_place(place)),
        _ => !is_sampler_field(module, value) || module.is_fixed_place(value),
    };
    holders.iter().all(is_small) && module.instructions().iter().all(is_fixed)
}

/// Makes a variable for each sampler in the part of `holder` at `path`, which has this name, type
/// and qualifiers.
fn add_parts(
    module: &mut Module,
    holder: VariableId,
    (name, ty, qualifiers): (&str, Type, &Qualifiers),
    path: &[u32],
    found: &mut Vec<(Path, VariableId)>,
) {
    if let Type::Opaque(_) = module.types.innermost(ty) {
        let sampler = module.variables.push(Variable {
            name: name.into(),
            ty,
            qualifiers: qualifiers.clone(),
            ..module[holder].clone()
        });
        found.push((path.to_vec(), sampler));
    } else if holds_sampler(&module.types, ty) {
        for index in 0..module.types.specialized_count(ty).unwrap_or(0) {
            let types = &module.types;
            let (name, part) = (types.part_name(name, ty, index), types.part(ty, index));
            let field = types.fields(ty).get(index as usize);
            let qualifiers = field.map_or(qualifiers, |field| &field.qualifiers).clone();
            let path = [path, &[index]].concat();
            add_parts(module, holder, (&name, part, &qualifiers), &path, found);
        }
    }
}

fn redirect(r: &mut Rewriter, value: Value, parts: &Parts) -> Action {
    let has_holder = |callee: FunctionId| r[callee].params.iter().any(|it| parts.contains_key(it));
    match r.op(value) {
        _ if is_sampler_field(r, value) => Action::Replace(sampler_at(r, value, &[], parts)),
        Op::FieldPlace(_) | Op::ElementPlace
            if holds_sampler(&r.types, r.ty(value)) && !has_data(&r.types, r.ty(value)) =>
        {
            Action::Remove
        }
        Op::Call(callee) if has_holder(callee) => {
            let (params, old) = (r[callee].params.clone(), r.operands(value).to_vec());
            let mut arguments = Vec::new();
            for (param, argument) in params.into_iter().zip(old) {
                let Some(samplers) = parts.get(&param) else {
                    arguments.push(argument);
                    continue;
                };
                // What is left of the struct is passed by value, as any other `in` parameter is.
                if keeps(r, param) {
                    arguments.push(r.load(argument));
                }
                for (path, _) in samplers {
                    arguments.push(sampler_at(r, argument, path, parts));
                }
            }
            Action::Replace(r.call(callee, &arguments))
        }
        _ => Action::Keep,
    }
}

/// The new place of the sampler that `rest` leads to from `place`.
fn sampler_at(b: &mut Builder, mut place: Value, rest: &[u32], parts: &Parts) -> Value {
    let mut path = rest.to_vec();
    while let Some(index) = b.fixed_index(place) {
        path.insert(0, index);
        place = b.operand(place, 0);
    }
    let samplers = &parts[&b.root(place)];
    // An index past the default length of a specialized array is undefined, so any sampler will do.
    let found = samplers.iter().find(|(other, _)| *other == path);
    b.place_of(found.unwrap_or(&samplers[0]).1)
}

fn drop_fields(module: &mut Module) {
    let old = module.types.clone();
    for (id, definition) in old.structs.iter() {
        if old.contains_opaque(Type::Struct(id)) {
            let mut fields = definition.fields.clone();
            fields.retain(|field| has_data(&old, field.ty));
            module.set_fields(id, fields);
        }
    }
}
