//! Turns push constants into plain uniforms.
//!
//! In Vulkan, each stage may declare its own part of the block. In OpenGL a uniform has one type in
//! all stages, so each stage gets the members of all. It is legal if members of the same name have
//! the same offset.

use super::FreshNames;
use super::block_names::rename_push_constants;
use super::imports::Imports;
use crate::arena::Handle;
use crate::diagnostic::Problem;
use crate::ir::{Module, Value, VariableId};
use crate::language::{Field, LayoutName, Name, Stage, StructId, Type, Types};
use crate::link::{ModuleId, Modules};
use crate::retarget::declarations::blocks::make_plain;
use crate::sort::sort_by_key;
use crate::source::Span;

/// A member, as one module declares it.
struct Member {
    module: ModuleId,
    stage: Stage,
    /// The block's name. It is empty if the block has no instance name, as OpenGL then leaves it
    /// out.
    block: Name,
    field: Field,
    offset: u64,
    first_use: Option<Span>,
}

impl Member {
    fn is_namesake(&self, other: &Member) -> bool {
        self.block == other.block && self.field.name == other.field.name
    }
}

pub fn run(modules: &mut Modules) -> Vec<(ModuleId, Problem)> {
    rename_push_constants(modules);
    let (mut names, mut members) = (FreshNames::new(modules), Vec::new());
    for (id, module) in modules.iter() {
        for (block, definition) in blocks(module) {
            members.extend(members_of(id, module, block, definition));
        }
    }
    let types = Vec::from_iter(modules.iter().map(|(_, module)| module.types.clone()));
    let imports = Imports::begin(modules);
    sort_by_key(&mut members, |member| member.stage as usize);
    for id in modules.handles() {
        let module = &mut modules[id];
        for (block, definition) in blocks(module) {
            if !module[block].name.is_empty() {
                complete(module, definition, &members, &types);
            }
            make_plain(module, block, &mut names);
        }
    }
    imports.rename_clashes(modules, &mut names);
    let clashes = members.iter().filter_map(|later| clash(later, &members));
    clashes.collect()
}

/// The names of the uniforms that a module's push constants will become.
pub(super) fn uniform_names(module: &Module) -> Vec<Name> {
    let names = |(block, definition): (VariableId, StructId)| match module[block].name.as_str() {
        "" => module.global_names(block),
        _ => vec![module.types.structs[definition].name.clone()],
    };
    blocks(module).into_iter().flat_map(names).collect()
}

fn blocks(module: &Module) -> Vec<(VariableId, StructId)> {
    let block = |id: VariableId| match module[id].ty {
        Type::Struct(definition) if module[id].qualifiers.layout.has(LayoutName::PushConstant) => {
            Some((id, definition))
        }
        _ => None,
    };
    module.interface().into_iter().filter_map(block).collect()
}

fn members_of(id: ModuleId, module: &Module, block: VariableId, ty: StructId) -> Vec<Member> {
    let (types, definition) = (&module.types, &module.types.structs[ty]);
    let places = module.block_layout(block).place(types, &definition.fields);
    let prefix = if module[block].name.is_empty() {
        Name::default()
    } else {
        definition.name.clone()
    };
    let member = |(index, field): (usize, &Field)| {
        let is_use = |&&value: &&Value| module.field_of(value, ty) == Some(index);

        Member {
            module: id,
            stage: module.target.stage,
            block: prefix.clone(),
            field: field.clone(),
            offset: places[index].offset,
            first_use: (module.instructions().iter().find(is_use)).map(|&value| module[value].span),
        }
    };
    definition.fields.iter().enumerate().map(member).collect()
}

fn complete(module: &mut Module, id: StructId, members: &[Member], types: &[Types]) {
    let old = module.types.structs[id].clone();
    let mut fields: Vec<Field> = Vec::new();
    for member in members.iter().filter(|member| member.block == old.name) {
        let is_it = |field: &&Field| field.name == member.field.name;
        if fields.iter().any(|field| is_it(&field)) {
            continue;
        }
        if let Some(field) = old.fields.iter().find(is_it) {
            fields.push(field.clone());
        } else {
            let ty = module
                .types
                .import(&types[member.module.index()], member.field.ty);
            fields.push(Field {
                ty,
                ..member.field.clone()
            });
        }
    }
    module.set_fields(id, fields);
}

/// An error if an earlier stage reads a member of the same name, and none of its specializations
/// has it at the same offset.
fn clash(later: &Member, members: &[Member]) -> Option<(ModuleId, Problem)> {
    let mut earlier = (members.iter())
        .take_while(|other| other.stage != later.stage)
        .filter(|other| other.is_namesake(later));
    let other = earlier.clone().find(|other| other.first_use.is_some())?;
    if earlier.any(|other| other.offset == later.offset) {
        return None;
    }
    let name = &later.field.name;
    let mut problem = Problem::error(format!(
        "the stages disagree on the offset of push constant `{name}`"
    ));
    for member in [later, other] {
        let label = format!("{} in the {} stage", member.offset, member.stage);
        problem = problem.label(member.first_use?, label);
    }
    let note = "OpenGL knows a uniform by its name, so the two would become one";
    Some((later.module, problem.note(note).help("rename one of them")))
}
