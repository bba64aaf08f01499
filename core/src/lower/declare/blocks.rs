//! Interface blocks.

use super::interface::is_patch;
use super::qualifiers::{Class, Written};
use super::types::Fields;
use crate::ir::{Global, Variable, VariableId};
use crate::language::{
    Direction, Feature, Field, Name, Precision, QualifierWord, Site, Stage, Storage, Struct, Type,
};
use crate::lower::scope::Binding;
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, BaseType, Block, Ident, Variables};

impl Lowerer<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        if self.try_block(block).is_err() {
            names_of(block)
                .into_iter()
                .for_each(|name| self.poison(name));
        }
    }

    fn try_block(&mut self, block: &Block) -> Checked<()> {
        let (written, name, at) = (
            self.written(&block.qualifiers)?,
            self.text(block.name.symbol),
            block.name.at,
        );
        let storage = self.block_storage(&written, at)?;
        let is_builtin = name.starts_with("gl_");
        let mut fields = Fields::default();
        for member in &block.members {
            self.members(member, (&written, storage), is_builtin, &mut fields)?;
        }
        self.check_members(&fields.list, (&written, storage), block)?;
        let definition = Struct {
            name: name.into(),
            fields: fields.list,
            is_block: true,
            is_builtin: false,
        };
        let mut ty = self.define_struct(definition, at)?;
        let site = match storage {
            Storage::Input => Site::InputBlock,
            Storage::Output => Site::OutputBlock,
            Storage::Uniform => Site::UniformBlock,
            _ => Site::BufferBlock,
        };
        self.check_layout(&written, site, ty)?;
        let mut variable = Variable::new(Name::default(), ty, storage, Precision::None);
        if let Some(instance) = &block.instance {
            self.require(Feature::BlockInstanceNames, instance.name.at)?;
            ty = self.array_of(ty, &instance.sizes)?;
            (variable.name, variable.ty) = (self.text(instance.name.symbol).into(), ty);
        }
        let (qualifiers, span) = (written.qualifiers, self.span(at));
        let variable = self.b.variables.push(Variable {
            qualifiers,
            span,
            is_builtin,
            ..variable
        });
        match is_builtin {
            true => self.redeclare_per_vertex(variable, block)?,
            false => self.declare_block_name(block.name, storage)?,
        }
        self.check_instance(variable, at)?;
        self.b.globals.push(Global::Variable(variable));
        self.bind_block(variable, block)
    }

    fn block_storage(&mut self, written: &Written, at: At) -> Checked<Storage> {
        self.ensure(
            self.scopes.is_global(),
            at,
            "a block must stand outside functions",
        )?;
        let stage = self.target.stage;
        let (storage, feature, extra) = match written.storage {
            Some(QualifierWord::Uniform) => (
                Storage::Uniform,
                Some(Feature::UniformBlocks),
                Class::Layout,
            ),
            Some(QualifierWord::Buffer) => (Storage::Buffer, None, Class::Memory),
            Some(QualifierWord::Direction(Direction::In))
                if !matches!(stage, Stage::Vertex | Stage::Compute) =>
            {
                (Storage::Input, Some(Feature::IoBlocks), Class::Sampling)
            }
            Some(QualifierWord::Direction(Direction::Out))
                if !matches!(stage, Stage::Fragment | Stage::Compute) =>
            {
                (Storage::Output, Some(Feature::IoBlocks), Class::Sampling)
            }
            _ => {
                return self.error(
                    at,
                    format!("a {stage} shader cannot have a block with this storage"),
                );
            }
        };
        if let Some(feature) = feature {
            self.require(feature, at)?;
        }
        self.allow_only(
            written,
            &[Class::Storage, Class::Layout, extra],
            "this block",
        )?;
        let may_be_patch = matches!(
            (stage, storage),
            (Stage::TessControl, Storage::Output) | (Stage::TessEvaluation, Storage::Input)
        );
        if !(may_be_patch && is_patch(&written.qualifiers)) {
            self.forbid(written, Class::Sampling, "this block")?;
        }
        Ok(storage)
    }

    /// One line of a block.
    fn members(
        &mut self,
        member: &Variables,
        (block, storage): (&Written, Storage),
        is_builtin: bool,
        fields: &mut Fields,
    ) -> Checked<()> {
        self.ensure(
            !matches!(member.ty.base, BaseType::Struct(..)),
            member.ty.at,
            "a struct cannot be defined in a block",
        )?;
        let (written, base) = (self.written(&member.qualifiers)?, self.type_of(&member.ty)?);
        self.forbid(&written, Class::Const, "a member of a block")?;
        if written.storage != block.storage {
            self.forbid(&written, Class::Storage, "a member of this block")?;
        }
        self.ensure(
            !self.b.types.contains_opaque(base),
            member.ty.at,
            "a block cannot hold an opaque type",
        )?;
        for declarator in &member.declarators {
            let field = self.field_of(base, &written, declarator)?;
            self.check_member(field.ty, &written, storage, declarator.name.at)?;
            self.check_inherited(&written, block, storage, declarator.name.at)?;
            if !is_builtin {
                self.check_name(declarator.name)?;
            }
            self.add_field(
                fields,
                Field {
                    storage: written.storage.map(|_| storage),
                    ..field
                },
                declarator.name,
            )?;
        }
        Ok(())
    }

    fn check_member(
        &mut self,
        ty: Type,
        written: &Written,
        storage: Storage,
        at: At,
    ) -> Checked<()> {
        self.ensure_sized(self.b.types.element(ty).unwrap_or(ty), at)?;
        let mut classes = vec![
            Class::Storage,
            Class::Layout,
            Class::Precision,
            Class::Precise,
        ];
        let site = match storage {
            Storage::Input => Site::InputMember,
            Storage::Output => Site::OutputMember,
            Storage::Uniform => Site::UniformMember,
            _ => {
                classes.push(Class::Memory);
                Site::BufferMember
            }
        };
        self.check_layout(written, site, ty)?;
        match storage {
            Storage::Input | Storage::Output => self.check_transfer(ty, storage, written, at),
            _ => self.allow_only(written, &classes, "a member of this block"),
        }
    }

    /// A member may only repeat the stream and the transform feedback buffer of its block.
    fn check_inherited(
        &mut self,
        member: &Written,
        block: &Written,
        storage: Storage,
        at: At,
    ) -> Checked<()> {
        for name in ["stream", "xfb_buffer"] {
            let inherited = block
                .qualifiers
                .layout
                .value(name)
                .or(self.layout.value(storage, name))
                .unwrap_or(0);
            if member
                .qualifiers
                .layout
                .value(name)
                .is_some_and(|own| own != inherited)
            {
                return self.error(
                    at,
                    format!("the `{name}` of a member must be that of its block, {inherited}"),
                );
            }
        }
        Ok(())
    }

    /// The rules that concern several members.
    fn check_members(
        &mut self,
        fields: &[Field],
        (written, storage): (&Written, Storage),
        block: &Block,
    ) -> Checked<()> {
        let members: Vec<(&Field, Ident)> = fields.iter().zip(member_names(block)).collect();
        for (index, &(field, name)) in members.iter().enumerate() {
            if self.is_unsized(field.ty) && storage == Storage::Buffer {
                self.ensure(
                    index + 1 == fields.len(),
                    name.at,
                    "only the last member of a buffer can lack a size",
                )?;
            } else if self.is_unsized(field.ty) && !field.name.starts_with("gl_") {
                self.require(Feature::ImplicitArraySizes, name.at)?;
            }
        }
        let layout = &written.qualifiers.layout;
        match storage {
            Storage::Input | Storage::Output => self.check_locations(&members, layout),
            _ => self.check_offsets(&members, layout, storage, block.name.at),
        }
    }

    fn declare_block_name(&mut self, name: Ident, storage: Storage) -> Checked<()> {
        let text = self.text(name.symbol);
        let is_namesake = |global: &Global| match *global {
            Global::Variable(other) if self.b[other].storage == storage => self
                .b
                .types
                .block(self.b[other].ty)
                .is_some_and(|block| block.name == text),
            _ => false,
        };
        match self.scopes.own(name.symbol) {
            Some(earlier) if self.b.globals.iter().any(is_namesake) => {
                self.redeclared(name, earlier.at)
            }
            _ => self.declare(name, Binding::Block),
        }
    }

    fn check_instance(&mut self, variable: VariableId, at: At) -> Checked<()> {
        let (ty, storage) = (self.b[variable].ty, self.b[variable].storage);
        if matches!(storage, Storage::Input | Storage::Output) {
            self.check_per_vertex(variable, at)?;
        }
        if self.is_unsized(ty) && !self.usage[variable].is_per_vertex {
            self.require(Feature::ImplicitArraySizes, at)?;
        }
        let element = self.b.types.element(ty).unwrap_or(ty);
        self.ensure_sized(element, at)?;
        let own = if self.usage[variable].is_per_vertex {
            element
        } else {
            ty
        };
        if !matches!(own, Type::Array(_)) {
            return Ok(());
        }
        let is_nested = matches!(self.b.types.part(own, 0), Type::Array(_));
        self.ensure(
            !(is_nested && self.is_es()),
            at,
            "in GLSL ES, there are no arrays of arrays of blocks",
        )?;
        self.ensure(
            !self.b[variable].is_builtin,
            at,
            "`gl_PerVertex` has no array size but that of its vertices",
        )?;
        let mut fields = self.b.types.fields(self.b.types.innermost(ty)).iter();
        let has_location = fields.any(|field| field.qualifiers.layout.has("location"));
        self.ensure(
            !has_location,
            at,
            "the members of an array of blocks cannot have a `location`",
        )
    }

    fn bind_block(&mut self, variable: VariableId, block: &Block) -> Checked<()> {
        for (index, name) in names_of(block).into_iter().enumerate() {
            let binding = match block.instance {
                Some(_) => Binding::Variable(variable),
                None => Binding::Member(variable, index as u32),
            };
            match self.b[variable].is_builtin {
                true => self.scopes.bind(name, binding),
                false => self.declare(name, binding)?,
            }
        }
        Ok(())
    }
}

pub fn member_names(block: &Block) -> impl Iterator<Item = Ident> {
    block
        .members
        .iter()
        .flat_map(|member| &member.declarators)
        .map(|declarator| declarator.name)
}

/// The names that a block brings into scope.
fn names_of(block: &Block) -> Vec<Ident> {
    match &block.instance {
        Some(instance) => vec![instance.name],
        None => member_names(block).collect(),
    }
}
