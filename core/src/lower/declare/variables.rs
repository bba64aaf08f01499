//! Local and global variables.

use super::qualifiers::{Class, Written};
use crate::ir::{Global, Variable, VariableId};
use crate::language::{Feature, Name, Qualifiers, Storage, Type};
use crate::limits;
use crate::lower::expr::Operand;
use crate::lower::scope::Binding;
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, BaseType, Declarator, Ident, Variables};

impl Lowerer<'_> {
    pub(in crate::lower) fn variables(&mut self, variables: &Variables) {
        let head = (
            self.written(&variables.qualifiers),
            self.type_of(&variables.ty),
        );
        if let ((Ok(written), Ok(ty)), []) = (&head, variables.declarators.as_slice()) {
            let _ = self.nameless(written, *ty, variables);
        }
        for declarator in &variables.declarators {
            let is_declared = match &head {
                (Ok(written), Ok(ty)) => self.variable(written, *ty, declarator).is_ok(),
                _ => false,
            };
            if !is_declared {
                self.poison(declarator.name);
            }
        }
    }

    /// A declaration of no variable, such as that of a struct.
    fn nameless(&mut self, written: &Written, ty: Type, variables: &Variables) -> Checked<()> {
        if self.is_es() {
            self.ensure_sized(ty, variables.ty.at)?;
        }
        if matches!(variables.ty.base, BaseType::Struct(..)) {
            return self.forbid(written, Class::Precision, "a struct");
        }
        match written.qualifiers.layout.0.is_empty() {
            true => self.precision_of(ty, written, variables.ty.at).map(drop),
            false => self.counter_defaults(written, ty, variables.ty.at),
        }
    }

    fn variable(&mut self, written: &Written, base: Type, declarator: &Declarator) -> Checked<()> {
        let name = declarator.name;
        let mut ty = self.declared_type(base, declarator)?;
        if matches!(self.text(name.symbol).as_bytes(), [b'g', b'l', b'_', ..])
            && self.scopes.is_global()
        {
            return self.redeclare_builtin(written, ty, declarator);
        }
        let storage = self.storage_of(written, name.at)?;
        let qualifiers = self.qualifiers_of(ty, written, name.at)?;
        let mut initial = None;
        if let Some(expr) = &declarator.initializer {
            let operand = self.initializer(ty, expr)?;
            self.check_initializer(operand, storage, written.is_const, expr.at)?;
            (ty, initial) = (operand.ty, Some(operand));
        } else if written.is_const {
            return self.error(name.at, "a `const` variable needs an initializer");
        }
        if let Some(earlier) = self.resize(name, ty, storage)? {
            self.initialize(earlier, initial);
            return Ok(());
        }
        if let (Some(operand), true) = (initial, written.is_const)
            && operand.is_constant
            && self.b.is_constant_expression(operand.value)
        {
            return self.constant(
                name,
                Operand {
                    precision: qualifiers.precision,
                    ..operand
                },
            );
        }
        let variable = self.add_variable(name, ty, storage, qualifiers);
        self.usage[variable].is_const = written.is_const;
        self.usage[variable].is_constant =
            written.is_const && initial.is_some_and(|operand| operand.is_constant);
        if !matches!(storage, Storage::Local | Storage::Private) {
            self.check_interface(variable, written, name.at)?;
            self.b.globals.push(Global::Variable(variable));
        }
        if !matches!(ty, Type::Basic(_)) {
            self.check_compound(variable, name.at)?;
        }
        self.initialize(variable, initial);
        self.declare(name, Binding::Variable(variable))
    }

    pub(super) fn add_variable(
        &mut self,
        name: Ident,
        ty: Type,
        storage: Storage,
        qualifiers: Qualifiers,
    ) -> VariableId {
        let plain = Variable::new(
            Name::new(self.text(name.symbol)),
            ty,
            storage,
            qualifiers.precision,
        );
        let span = self.span(name.at);
        self.b.variables.push(Variable {
            qualifiers,
            span,
            ..plain
        })
    }

    fn constant(&mut self, name: Ident, operand: Operand) -> Checked<()> {
        if operand.ty.width().is_none() {
            let qualifiers = Qualifiers {
                precision: operand.precision,
                ..Qualifiers::default()
            };
            let holder = self.add_variable(name, operand.ty, Storage::Local, qualifiers);
            self.b.suggest_name(operand.value, Some(holder));
        }
        if self.scopes.is_global() {
            self.constants
                .push((Name::new(self.text(name.symbol)), operand.value));
        }
        self.declare(name, Binding::Constant(operand))
    }

    fn check_initializer(
        &mut self,
        operand: Operand,
        storage: Storage,
        is_const: bool,
        at: At,
    ) -> Checked<()> {
        match storage {
            Storage::Local if is_const && !operand.is_constant => {
                self.require(Feature::VariableConstInitializers, at)
            }
            Storage::Private if is_const => self.ensure(
                operand.is_constant,
                at,
                "a global `const` must be initialized by a constant expression",
            ),
            Storage::Private if !operand.is_constant => {
                self.require(Feature::VariableGlobalInitializers, at)
            }
            Storage::Local | Storage::Private => Ok(()),
            Storage::Uniform => {
                self.require(Feature::UniformInitializers, at)?;
                self.ensure(
                    operand.is_constant,
                    at,
                    "a uniform must be initialized by a constant expression",
                )?;
                if self.b.is_constant_expression(operand.value) {
                    Ok(())
                } else {
                    self.driver_only(at)
                }
            }
            _ => self.error(
                at,
                "an input, an output or a shared variable cannot have an initializer",
            ),
        }
    }

    /// The rules for arrays, structs and opaque types.
    fn check_compound(&mut self, variable: VariableId, at: At) -> Checked<()> {
        let (ty, storage) = (self.b[variable].ty, self.b[variable].storage);
        if storage != Storage::Uniform && self.b.types.contains_opaque(ty) {
            return self.error(
                at,
                format!("a variable of type {} must be a `uniform`", self.show(ty)),
            );
        }
        if self.is_unsized(ty) && !self.usage[variable].is_per_vertex {
            self.require(Feature::ImplicitArraySizes, at)?;
        }
        self.ensure_sized(self.b.types.element(ty).unwrap_or(ty), at)?;
        self.check_scalar_count(ty, at)
    }

    pub(super) fn check_scalar_count(&mut self, ty: Type, at: At) -> Checked<()> {
        if self.scalar_count(ty) <= limits::VARIABLE_SCALARS {
            return Ok(());
        }
        self.error(
            at,
            format!(
                "this is over the array size limit of {} scalars",
                limits::VARIABLE_SCALARS
            ),
        )
    }

    /// Counts a constant that is about to be made.
    pub(in crate::lower) fn spend_constant(&mut self, ty: Type, at: At) -> Checked<()> {
        if !ty.is_aggregate() {
            return Ok(());
        }
        self.constant_scalars = self.constant_scalars.saturating_add(self.scalar_count(ty));
        if self.constant_scalars <= limits::VARIABLE_SCALARS {
            return Ok(());
        }
        self.error(
            at,
            format!(
                "constants are over the array size limit of {} scalars",
                limits::VARIABLE_SCALARS
            ),
        )
    }

    /// Counts an opaque value or an unknown length as one.
    fn scalar_count(&self, ty: Type) -> usize {
        let types = &self.b.types;
        match ty {
            Type::Basic(shape) => shape.components(),
            Type::Array(_) => self
                .scalar_count(types.part(ty, 0))
                .saturating_mul(types.part_count(ty).unwrap_or(1) as usize),
            Type::Struct(_) => types.fields(ty).iter().fold(0, |sum, field| {
                sum.saturating_add(self.scalar_count(field.ty))
            }),
            _ => 1,
        }
    }

    fn initialize(&mut self, variable: VariableId, initial: Option<Operand>) {
        let (ty, is_local) = (
            self.b[variable].ty,
            matches!(self.b[variable].storage, Storage::Local),
        );
        match initial {
            Some(operand)
                if !is_local
                    && operand.is_constant
                    && self.b.is_constant_expression(operand.value) =>
            {
                self.b[variable].initializer = Some(operand.value);
            }
            Some(operand) => self.b.store_variable(variable, operand.value),
            None if is_local && !self.is_unsized(ty) => {
                let nothing = self.b.uninitialized(ty);
                self.b.store_variable(variable, nothing);
            }
            None => {}
        }
    }
}
