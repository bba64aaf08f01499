//! Type specifiers, struct definitions and precision.

use crate::arena::Map;
use crate::language::{
    Feature, Field, Length, Name, OpaqueClass, Precision, Qualifiers, Struct, Type,
};
use crate::limits::{STRUCT_FIELDS, TYPE_DEPTH};
use crate::lower::names::Expected;
use crate::lower::rules::{Class, Written};
use crate::lower::scope::Binding;
use crate::lower::{Checked, Lowerer, Reported};
use crate::syntax::Symbol;
use crate::syntax::tree::{ArraySize, At, BaseType, Declarator, Ident, TypeSpec, Variables};

/// The total number of fields in a type and its depth, which are both limited.
#[derive(Clone, Copy, Default)]
pub struct StructSize {
    fields: usize,
    depth: usize,
}

impl Lowerer<'_> {
    pub(in crate::lower) fn type_of(&mut self, spec: &TypeSpec) -> Checked<Type> {
        let base = match &spec.base {
            BaseType::Builtin(ty) => *ty,
            BaseType::Named(name) => self.named_type(*name)?,
            BaseType::Struct(name, members) => {
                let defined = self.struct_type(*name, members, spec.at);
                if let (Err(_), Some(name)) = (defined, name) {
                    self.poison(*name);
                }
                defined?
            }
        };
        if !spec.sizes.is_empty() {
            self.require(Feature::ArrayTypes, spec.at)?;
        }
        self.array_of(base, &spec.sizes)
    }

    pub(super) fn named_type(&mut self, name: Ident) -> Checked<Type> {
        let text = self.text(name.symbol);
        match self.scopes.get(name.symbol) {
            Some(Binding::Type(ty)) => Ok(ty),
            Some(Binding::Poisoned) => Err(Reported),
            Some(_) => self.error(name.at, format!("`{text}` is not a type")),
            None => match self.builtin_struct_named(name).or(self.vulkan_type(name)?) {
                Some(ty) => Ok(ty),
                None => self.unknown(name, Expected::Type),
            },
        }
    }

    /// `sizes` are outermost first.
    pub(super) fn array_of(&mut self, mut ty: Type, sizes: &[ArraySize]) -> Checked<Type> {
        let mut remaining = sizes;
        while let [outer @ .., size] = remaining {
            match ty {
                Type::Void => self.error(size.at, "there are no arrays of `void`")?,
                Type::Array(_) => self.require(Feature::ArraysOfArrays, size.at)?,
                _ => {}
            }
            let length = match &size.size {
                Some(size) => self.array_length(size)?,
                None => Length::Unsized,
            };
            ty = self.b.types.array(ty, length);
            self.check_size(self.size_of(ty), size.at)?;
            remaining = outer;
        }
        Ok(ty)
    }

    /// The type of one declared name.
    pub(super) fn declared_type(&mut self, base: Type, declarator: &Declarator) -> Checked<Type> {
        let message = "only a function can be `void`";
        self.ensure(!matches!(base, Type::Void), declarator.name.at, message)?;
        self.array_of(base, &declarator.sizes)
    }

    fn struct_type(&mut self, name: Option<Ident>, members: &[Variables], at: At) -> Checked<Type> {
        let mut fields = Fields::default();
        for member in members {
            if matches!(member.ty.base, BaseType::Struct(..)) {
                self.require(Feature::NestedStructDefinitions, member.ty.at)?;
            }
            let written = self.written(&member.qualifiers)?;
            self.allow_only(&written, &[Class::Precision], "a member of a struct")?;
            let base = self.type_of(&member.ty)?;
            for declarator in &member.declarators {
                let field = self.field_of(base, &written, declarator)?;
                self.ensure_sized(field.ty, declarator.name.at)?;
                let is_counter = self.b.types.is_opaque(base, OpaqueClass::AtomicCounter);
                let message = "a struct cannot hold an atomic counter";
                self.ensure(!is_counter, member.ty.at, message)?;

                self.check_name(declarator.name)?;
                self.add_field(&mut fields, field, declarator.name)?;
            }
        }
        let text = name.map_or("", |name| self.text(name.symbol));
        let definition = Struct {
            name: text.into(),
            fields: fields.list,
            is_block: false,
            is_builtin: false,
        };
        let ty = self.define_struct(definition, at)?;
        if let Some(name) = name {
            self.declare(name, Binding::Type(ty))?;
        }
        Ok(ty)
    }

    pub(super) fn field_of(
        &mut self,
        base: Type,
        written: &Written,
        declarator: &Declarator,
    ) -> Checked<Field> {
        let ty = self.declared_type(base, declarator)?;
        let qualifiers = self.qualifiers_of(ty, written, declarator.name.at)?;
        self.nonuniform.is_anywhere |= qualifiers.nonuniform;
        Ok(Field {
            name: Name::new(self.text(declarator.name.symbol)),
            ty,
            qualifiers,
            storage: None,
        })
    }

    pub(super) fn add_field(
        &mut self,
        fields: &mut Fields,
        field: Field,
        name: Ident,
    ) -> Checked<()> {
        if let Some(earlier) = fields.names.insert(name.symbol, name.at) {
            return self.redeclared(name, earlier);
        }
        fields.list.push(field);
        Ok(())
    }

    pub(super) fn define_struct(&mut self, definition: Struct, at: At) -> Checked<Type> {
        let mut size = StructSize::default();
        for field in &definition.fields {
            let inner = self.size_of(field.ty);
            size.fields += inner.fields + 1;
            size.depth = size.depth.max(inner.depth + 1);
        }
        self.check_size(size, at)?;
        let id = self.b.types.structs.push(definition);
        self.struct_sizes[id] = size;
        Ok(Type::Struct(id))
    }

    fn size_of(&self, ty: Type) -> StructSize {
        match ty {
            Type::Struct(id) => self.struct_sizes[id],
            Type::Array(array) => {
                let mut size = self.size_of(self.b.types.arrays[array].element);
                size.depth += 1;
                size
            }
            _ => StructSize::default(),
        }
    }

    fn check_size(&mut self, size: StructSize, at: At) -> Checked<()> {
        let message = if size.depth > TYPE_DEPTH {
            format!("this type is over the nesting limit of {TYPE_DEPTH}")
        } else if size.fields > STRUCT_FIELDS {
            format!("this struct is over the limit of {STRUCT_FIELDS} fields")
        } else {
            return Ok(());
        };
        self.error(at, message)
    }

    /// The written qualifiers, with the precision that is in force for `ty`.
    pub(super) fn qualifiers_of(
        &mut self,
        ty: Type,
        written: &Written,
        at: At,
    ) -> Checked<Qualifiers> {
        let precision = self.precision_of(ty, written, at)?;
        Ok(Qualifiers {
            precision,
            ..written.qualifiers.clone()
        })
    }

    pub(super) fn precision_of(
        &mut self,
        ty: Type,
        written: &Written,
        at: At,
    ) -> Checked<Precision> {
        let Some(class) = self.b.types.innermost(ty).precision_class() else {
            if written.qualifiers.precision != Precision::None {
                self.forbid(written, Class::Precision, &self.show(ty))?;
            }
            return Ok(Precision::None);
        };
        let stated = written.qualifiers.precision;
        if !matches!(stated, Precision::None) {
            self.check_counter_precision(class, stated, at)?;
            return Ok(stated);
        }
        let default = self.scopes.precision(class);
        Ok(default.unwrap_or_else(|| self.missing_precision(class, at)))
    }

    /// Reports a missing default precision, and then assumes `mediump`, so that the error comes
    /// only once.
    fn missing_precision(&mut self, key: Type, at: At) -> Precision {
        let name = self.b.types.name(key);
        let message = format!("this needs a precision, as `{name}` has no default one here");
        let problem = self.problem(at, message);
        let help = format!("add `precision mediump {name};` before it");
        let _ = self.report::<()>(problem.help(help));
        self.scopes.assume_precision(key, Precision::Medium);
        Precision::Medium
    }

    fn check_counter_precision(&mut self, ty: Type, precision: Precision, at: At) -> Checked<()> {
        let is_counter = self.b.types.is_opaque(ty, OpaqueClass::AtomicCounter);
        let message = "an atomic counter is always `highp`";
        self.ensure(
            !is_counter || !self.is_es() || precision == Precision::High,
            at,
            message,
        )
    }

    pub(super) fn default_precision(
        &mut self,
        precision: Precision,
        spec: &TypeSpec,
    ) -> Checked<()> {
        let ty = self.type_of(spec)?;
        let message = "a default precision is for `float`, `int` or an opaque type";
        self.ensure(ty.precision_class() == Some(ty), spec.at, message)?;
        self.check_counter_precision(ty, precision, spec.at)?;
        self.scopes.set_precision(ty, precision);
        Ok(())
    }
}

/// The fields of a struct or block that is being defined.
#[derive(Default)]
pub struct Fields {
    pub list: Vec<Field>,
    names: Map<Symbol, At>,
}
