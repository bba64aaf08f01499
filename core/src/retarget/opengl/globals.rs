//! Puts the uniforms that are outside blocks into one `std140` block.
//!
//! ```text
//! vertex:    uniform mat4 view;                  uniform Globals { mat4 view; vec4 tint; };
//! fragment:  uniform vec4 tint;            =>    uniform Globals { mat4 view; vec4 tint; };
//! ```
//!
//! The block is the same in all stages, and has every declared uniform, used or not. So its layout
//! follows from the source alone, and not from what the optimizer finds. The uniforms that
//! `precompute` adds come last.

use super::programs;
use crate::arena::{Map, Set, Table};
use crate::artifacts::Artifacts;
use crate::ir::{Action, Global, Module, Op, Rewriter, Variable, VariableId};
use crate::language::{Field, LayoutItem, LayoutName, Name, Precision, Storage, Struct, Type};
use crate::link::{ModuleId, Modules, edit};
use crate::retarget::declarations::fresh::lasting_names;

pub fn run(modules: &mut Modules, is_linked: bool) {
    for program in programs(modules, is_linked) {
        let members = members(modules, &program);
        if members.is_empty() {
            continue;
        }
        let name = block_name(program.iter().map(|&id| &modules[id]));
        // Each stage takes the types of the others' uniforms before any stage loses its own.
        let fields = |&id: &ModuleId| fields(modules, id, &members);
        let fields: Vec<Vec<Field>> = program.iter().map(fields).collect();
        for (&id, fields) in program.iter().zip(fields) {
            let (module, artifacts) = modules.edit(id);
            artifacts.globals = Some(gather(module, name.clone(), fields));
        }
    }
}

/// `Globals`, with as many underscores after it as make it differ from the source's names.
pub fn block_name<'m>(program: impl Iterator<Item = &'m Module>) -> Name {
    let taken: Vec<Name> = program.flat_map(lasting_names).collect();
    let mut name = String::from("Globals");
    while taken.iter().any(|other| *other == name) {
        name.push('_');
    }
    name.into()
}

pub fn loose_uniforms(module: &Module) -> Vec<VariableId> {
    let mut uniforms = module.interface();
    uniforms.retain(|&id| {
        module[id].storage == Storage::Uniform
            && !module[id].is_builtin()
            && module.types.block(module[id].ty).is_none()
            && !module.types.contains_opaque(module[id].ty)
    });
    uniforms
}

/// The first declaration of each member, in the order of the block.
fn members(modules: &Modules, program: &[ModuleId]) -> Vec<(ModuleId, VariableId)> {
    let (mut members, mut names) = (Vec::new(), Set::default());
    for &id in program {
        for uniform in loose_uniforms(&modules[id]) {
            let name = &modules[id][uniform].name;
            if !is_dead_result(modules.artifacts(id), uniform) && names.insert(name) {
                members.push((id, uniform));
            }
        }
    }
    crate::sort::sort_by_key(&mut members, |&(id, uniform)| {
        modules.artifacts(id).precomputed(uniform).is_some()
    });
    members
}

/// Whether `uniform` is precomputed, and was no longer used when the stage was reflected. Later uses do
/// not count, so that the second program of the option `usually` gets the block of the first.
fn is_dead_result(artifacts: &Artifacts, uniform: VariableId) -> bool {
    let mut live = artifacts.reflection.iter().flat_map(|it| &it.precomputed);
    (artifacts.precomputed(uniform)).is_some_and(|result| !live.any(|it| it == result))
}

/// The members in the types of the module `id`.
fn fields(modules: &mut Modules, id: ModuleId, members: &[(ModuleId, VariableId)]) -> Vec<Field> {
    let mut types = modules[id].types.clone();
    let declared = loose_uniforms(&modules[id])
        .into_iter()
        .map(|local| &modules[id][local]);
    let declared = Map::from_iter(declared.map(|local| (&local.name, local)));
    let field = |&(first, uniform): &(ModuleId, VariableId)| {
        let uniform = &modules[first][uniform];
        let local = declared.get(&&uniform.name).copied();
        Field {
            name: uniform.name.clone(),
            ty: match local {
                Some(local) => local.ty,
                None => types.import(&modules[first].types, uniform.ty),
            },
            qualifiers: local.unwrap_or(uniform).qualifiers.only_precision(),
            storage: None,
        }
    };
    let fields = members.iter().map(field).collect();
    modules[id].types = types;
    fields
}

/// Declares the block, and replaces each loose uniform by its member.
fn gather(module: &mut Module, name: Name, fields: Vec<Field>) -> VariableId {
    let uniforms = loose_uniforms(module);
    let by_name = Map::from_iter(fields.iter().map(|field| field.name.clone()).zip(0..));
    let mut positions: Table<VariableId, Option<u32>> = Table::default();
    for &uniform in &uniforms {
        positions[uniform] = by_name.get(&module[uniform].name).copied();
    }
    let ty = Type::Struct(module.types.structs.push(Struct {
        name,
        fields,
        is_block: true,
        is_builtin: false,
    }));
    let mut block = Variable::new(Name::default(), ty, Storage::Uniform, Precision::None);
    let packing = LayoutItem::new(LayoutName::Std140, None);
    block.qualifiers.layout.0.push(packing);
    block.span = uniforms.first().map_or(block.span, |&id| module[id].span);
    let block = module.variables.push(block);
    // As the first declaration, it inherits no default layout and is the first to get a binding.
    module.globals.insert(0, Global::Variable(block));
    edit::undeclare(module, &uniforms);

    let whole = module.place_of(block);
    module.rewrite(&mut |r: &mut Rewriter, user| {
        for index in 0..r.operand_count(user) {
            if let Op::Variable(uniform) = r.op(r.operand(user, index))
                && let Some(position) = positions[uniform]
            {
                let member = r.field(whole, position);
                r.set_operand(user, index, member);
                r.changed = true;
            }
        }
        Action::Keep
    });
    block
}
