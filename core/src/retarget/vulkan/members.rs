//! Merges the members of several declarations of one block, by their offsets.

use super::blocks::state_offsets;
use crate::ir::{Module, VariableId};
use crate::language::{Field, LayoutItem, LayoutName, MemoryQualifiers, Placed, StructId, Types};
use crate::link::{ModuleId, Modules};

/// A block, as one module declares it.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub module: ModuleId,
    pub block: VariableId,
    pub definition: StructId,
}

pub struct Member {
    pub field: Field,
    pub placed: Placed,
    is_row_major: bool,
}

/// What some declarations must all become, so that OpenGL links them.
pub struct Merged {
    pub declarations: Vec<Declaration>,
    /// The members of all declarations, in the order of their offsets.
    pub members: Vec<Member>,
    /// The types of those members.
    types: Types,
    memory: MemoryQualifiers,
}

impl Declaration {
    pub fn members(self, module: &Module) -> Vec<Member> {
        let rules = module.block_layout(self.block);
        let fields = &module.types.structs[self.definition].fields;
        let member = |(field, placed): (&Field, Placed)| Member {
            field: field.clone(),
            placed,
            is_row_major: rules.with(&field.qualifiers.layout).is_row_major,
        };
        let places = rules.place(&module.types, fields);
        fields.iter().zip(places).map(member).collect()
    }
}

impl Merged {
    pub fn single(modules: &Modules, declaration: Declaration) -> Merged {
        let module = &modules[declaration.module];
        Merged {
            declarations: vec![declaration],
            members: declaration.members(module),
            types: module.types.clone(),
            memory: module[declaration.block].qualifiers.memory,
        }
    }

    /// Fails if the declarations disagree.
    pub fn new(modules: &Modules, declarations: Vec<Declaration>) -> Option<Merged> {
        // Between stages, names play no part. But between two configurations of one stage they do:
        // the application must find a member under its name, wherever a macro has moved it.
        let mut stages = Vec::from_iter(
            declarations
                .iter()
                .map(|it| modules[it.module].target.stage),
        );
        stages.dedup();
        let may_rename = stages.len() == declarations.len();

        let mut merged = Merged::single(modules, declarations[0]);
        for declaration in &declarations[1..] {
            let module = &modules[declaration.module];
            merged.memory = shared(merged.memory, module[declaration.block].qualifiers.memory);
            for mut member in declaration.members(module) {
                member.field.ty = merged.types.import(&module.types, member.field.ty);
                merged.add(member, may_rename)?;
            }
        }
        crate::sort::sort_by_key(&mut merged.members, |member| member.placed.offset);
        merged.declarations = declarations;
        Some(merged)
    }

    fn add(&mut self, new: Member, may_rename: bool) -> Option<()> {
        let shape = |it: &Member| {
            (
                it.placed.offset,
                it.placed.end(),
                it.field.ty,
                it.is_row_major,
            )
        };
        let is_same = |old: &&mut Member| {
            shape(old) == shape(&new) && (may_rename || old.field.name == new.field.name)
        };
        if let Some(old) = self.members.iter_mut().find(is_same) {
            let memory = &mut old.field.qualifiers.memory;
            *memory = shared(*memory, new.field.qualifiers.memory);
            return Some(());
        }
        let end = |it: &Member| {
            if self.types.is_unsized(it.field.ty) {
                u64::MAX
            } else {
                it.placed.end()
            }
        };
        let is_in_the_way = |old: &Member| {
            old.field.name == new.field.name
                || old.placed.offset < end(&new) && new.placed.offset < end(old)
        };
        if self.members.iter().any(is_in_the_way) {
            return None;
        }
        self.members.push(new);
        Some(())
    }

    /// Gives one of the declarations the members of all.
    pub fn declare(&self, module: &mut Module, declaration: Declaration) {
        if self.declarations.len() == 1 {
            return;
        }
        // `set_fields` follows names, so each old member first takes that of its counterpart.
        for (position, old) in declaration.members(module).iter().enumerate() {
            let mut members = self.members.iter();
            let new = members.find(|member| member.placed.offset == old.placed.offset);
            let field = &mut module.types.structs[declaration.definition].fields[position];
            field.name = new.map_or(&field.name, |member| &member.field.name).clone();
        }
        let rules = module.block_layout(declaration.block);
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
        // In another stage, a member's offset may follow from the members before it. In the merged
        // block, that member may need an explicit `layout(offset = N)`.
        let offsets = Vec::from_iter(self.members.iter().map(|member| member.placed.offset));
        state_offsets(&module.types, rules, &mut fields, &offsets);
        module.set_fields(declaration.definition, fields);
        module[declaration.block].qualifiers.memory = self.memory;
    }
}

/// The qualifiers that serve two stages: what either demands, and what both promise.
fn shared(a: MemoryQualifiers, b: MemoryQualifiers) -> MemoryQualifiers {
    MemoryQualifiers {
        restrict: a.restrict && b.restrict,
        readonly: a.readonly && b.readonly,
        writeonly: a.writeonly && b.writeonly,
        ..a.union(b)
    }
}
