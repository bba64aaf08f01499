//! Names the blocks of all stages so that OpenGL matches them as Vulkan does.
//!
//! Vulkan knows a block by its set and binding, and each stage may declare only the members that it
//! needs. OpenGL knows a block by its name, and all stages must declare it alike. So blocks with one
//! binding get one name and the members of all, and blocks with different bindings get different names:
//!
//! ```text
//! vertex:    layout(binding = 0) uniform Params { mat4 place; };               Params { place, haze }
//! fragment:  layout(binding = 0) uniform Frame { mat4 place; vec4 haze; };  => Params { place, haze }
//! fragment:  layout(binding = 1) uniform Params { vec4 paint; };               Params_2 { paint }
//! ```
//!
//! Two stages may also read the same bytes as different types. Those stay two blocks on one binding.

use super::FreshNames;
use crate::ir::{Module, VariableId};
use crate::language::{
    Field, LayoutItem, LayoutName, Name, Placed, Stage, Storage, StructId, Type, Types,
};
use crate::link::{Boundary, ModuleId, Modules};
use crate::retarget::declarations::fresh::lasting_names;

/// One block of OpenGL.
struct Group {
    name: Name,
    key: Key,
    /// The members of all declarations, in the order of their offsets.
    members: Vec<Member>,
    /// The types of those members.
    types: Types,
    blocks: Vec<(ModuleId, VariableId, StructId)>,
}

/// What the declarations of one block have in common: storage, set, binding and array dimensions.
type Key = (Storage, i64, i64, String);

#[derive(Clone)]
struct Member {
    field: Field,
    placed: Placed,
    is_row_major: bool,
}

pub fn run(modules: &mut Modules, _: &[Boundary]) {
    let mut ids = Vec::from_iter(modules.handles());
    crate::sort::sort_by_key(&mut ids, |&id| modules[id].target.stage);
    let mut groups: Vec<Group> = Vec::new();
    for id in ids {
        for block in modules[id].interface() {
            add(&mut groups, modules, id, block);
        }
    }
    let mut names = FreshNames::new(modules);
    // The global names that earlier groups have, each with the stages that declare it.
    let mut claims: Vec<(Name, Vec<Stage>)> = Vec::new();
    for mut group in groups {
        let stages = Vec::from_iter(
            group
                .blocks
                .iter()
                .map(|block| modules[block.0].target.stage),
        );
        // Within one stage, only different arms of an `#if` can repeat a name, and they may keep it.
        let is_claimed = |name: &Name| {
            claims.iter().any(|(claimed, others)| {
                claimed == name && others.iter().any(|a| stages.iter().any(|b| a != b))
            })
        };
        if is_claimed(&group.name) {
            group.name = names.like(&group.name);
        }
        let clashes = group
            .members
            .iter()
            .any(|member| is_claimed(&member.field.name));
        let has_instance = clashes || group.needs_instance_name(modules);
        claims.push((group.name.clone(), stages.clone()));
        if !has_instance {
            claims.extend(
                group
                    .members
                    .iter()
                    .map(|member| (member.field.name.clone(), stages.clone())),
            );
        }
        for &(id, block, definition) in &group.blocks {
            let module = &mut modules[id];
            if has_instance && module[block].name.is_empty() {
                module[block].name = names.of(&format!("{}.instance", group.name));
            }
            group.declare(module, block, definition);
        }
    }
}

/// Puts a block into the first group that it fits, or else into a new one.
fn add(groups: &mut Vec<Group>, modules: &Modules, id: ModuleId, block: VariableId) -> Option<()> {
    let (module, variable) = (&modules[id], &modules[id][block]);
    let (layout, name) = (
        &variable.qualifiers.layout,
        &module.types.block(variable.ty)?.name,
    );
    let Type::Struct(definition) = module.types.innermost(variable.ty) else {
        return None;
    };
    let (set, binding) = (
        layout.value(LayoutName::Set).unwrap_or(0),
        layout.value(LayoutName::Binding)?,
    );
    let key = (
        variable.storage,
        set,
        binding,
        module.types.dimensions(variable.ty),
    );
    let members = members_of(module, block, definition);
    // One stage may declare several views of a binding. They stay apart, as a name is declared once.
    let is_in_stage = |group: &Group| {
        group.blocks.iter().any(|other| {
            modules[other.0].target.stage == module.target.stage
                && (other.0 == id || group.name != *name)
        })
    };
    let mut candidates = groups
        .iter_mut()
        .filter(|group| group.key == key && !is_in_stage(group));
    match candidates.find_map(|group| Some((group.merged(&module.types, &members)?, group))) {
        Some((members, group)) => {
            group.members = members;
            group.blocks.push((id, block, definition));
        }
        None => {
            let (name, types, blocks) = (
                name.clone(),
                module.types.clone(),
                vec![(id, block, definition)],
            );
            groups.push(Group {
                name,
                key,
                members,
                types,
                blocks,
            });
        }
    }
    Some(())
}

fn members_of(module: &Module, block: VariableId, definition: StructId) -> Vec<Member> {
    let (rules, fields) = (
        module.block_layout(block),
        &module.types.structs[definition].fields,
    );
    let member = |(field, placed): (&Field, Placed)| Member {
        field: field.clone(),
        placed,
        is_row_major: rules.with(&field.qualifiers.layout).is_row_major,
    };
    fields
        .iter()
        .zip(rules.place(&module.types, fields))
        .map(member)
        .collect()
}

impl Group {
    /// The members together with those of another declaration, unless the two disagree.
    fn merged(&mut self, types: &Types, others: &[Member]) -> Option<Vec<Member>> {
        let mut members = self.members.clone();
        for other in others {
            let mut other = other.clone();
            other.field.ty = self.types.import(types, other.field.ty);
            let shape = |it: &Member| {
                (
                    it.placed.offset,
                    it.placed.end(),
                    it.field.ty,
                    it.is_row_major,
                    it.field.qualifiers.memory,
                )
            };
            let end = |it: &Member| {
                if self.types.is_unsized(it.field.ty) {
                    u64::MAX
                } else {
                    it.placed.end()
                }
            };
            let is_in_the_way = |it: &Member| {
                it.field.name == other.field.name
                    || it.placed.offset < end(&other) && other.placed.offset < end(it)
            };
            if members.iter().any(|member| shape(member) == shape(&other)) {
                continue;
            } else if members.iter().any(is_in_the_way) {
                return None;
            }
            members.push(other);
        }
        crate::sort::sort_by_key(&mut members, |member| member.placed.offset);
        Some(members)
    }

    /// In OpenGL either all stages have an instance name or none has. Without one the members are
    /// global, and a stage may use the name of a new member for something else.
    fn needs_instance_name(&self, modules: &Modules) -> bool {
        self.blocks.iter().any(|&(id, block, _)| {
            let (old, taken) = (modules[id].global_names(block), lasting_names(&modules[id]));
            let is_taken = |name: &Name| taken.contains(name) && !old.contains(name);
            !modules[id][block].name.is_empty()
                || self
                    .members
                    .iter()
                    .any(|member| is_taken(&member.field.name))
        })
    }

    /// Gives one stage's declaration the group's name and members.
    fn declare(&self, module: &mut Module, block: VariableId, definition: StructId) {
        module.types.structs[definition].name = self.name.clone();
        if self.blocks.len() == 1 {
            return;
        }
        // `set_fields` follows names, so each old member first takes that of its counterpart.
        for (position, old) in members_of(module, block, definition).iter().enumerate() {
            let mut members = self.members.iter();
            let new = members.find(|member| member.placed.offset == old.placed.offset);
            let field = &mut module.types.structs[definition].fields[position];
            field.name = new.map_or(&field.name, |member| &member.field.name).clone();
        }
        let rules = module.block_layout(block);
        let mut fields: Vec<Field> = Vec::new();
        for member in &self.members {
            let mut field = member.field.clone();
            field.ty = module.types.import(&self.types, field.ty);
            if rules.with(&field.qualifiers.layout).is_row_major != member.is_row_major {
                let order = if member.is_row_major {
                    LayoutName::RowMajor
                } else {
                    LayoutName::ColumnMajor
                };
                field.qualifiers.layout.0.push(LayoutItem::new(order, None));
            }
            fields.push(field);
        }
        // A member that another stage placed by what came before it there may need its offset said.
        let places = rules.place(&module.types, &fields);
        if places
            .iter()
            .zip(&self.members)
            .any(|(new, member)| new.offset != member.placed.offset)
        {
            for (field, member) in fields.iter_mut().zip(&self.members) {
                let offset = Some(member.placed.offset as i64);
                field.qualifiers.layout.remove(&[LayoutName::Offset]);
                field
                    .qualifiers
                    .layout
                    .0
                    .push(LayoutItem::new(LayoutName::Offset, offset));
            }
        }
        module.set_fields(definition, fields);
    }
}
