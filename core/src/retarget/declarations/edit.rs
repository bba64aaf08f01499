//! The queries and edits that the passes of this folder share.

use crate::ir::{Global, Module, Op, Value, Variable, VariableId};
use crate::language::{
    Availability, BuiltIn, Feature, Field, Name, Precision, Stage, Storage, StructId, Target, Type,
};
use crate::link::edit;
use crate::sort::sorted_set;

impl Module {
    /// Whether a feature can stay as the source wrote it. It can if the target's version has it, or
    /// if the source needed an extension for it too. So translation never makes a feature depend on
    /// an extension.
    pub(in crate::retarget) fn keeps(&self, availability: &Availability) -> bool {
        let is_native =
            |target: &Target| Target::new(target.stage, target.version).has(availability);
        let origin = self.origin.as_ref().unwrap_or(&self.target);
        is_native(&self.target) || self.target.has(availability) && !is_native(origin)
    }

    pub(in crate::retarget) fn keeps_feature(&self, feature: Feature) -> bool {
        self.keeps(feature.availability())
    }

    /// Whether a variable passes between two stages, and is not built in.
    pub(in crate::retarget) fn is_varying(&self, id: VariableId) -> bool {
        let is_between_stages = match self[id].storage {
            Storage::Input => self.target.stage != Stage::Vertex,
            Storage::Output => self.target.stage != Stage::Fragment,
            _ => false,
        };
        is_between_stages && !self[id].is_builtin()
    }

    pub(in crate::retarget) fn varyings(&self) -> Vec<VariableId> {
        let mut varyings = self.interface();
        varyings.retain(|&id| self.is_varying(id));
        varyings
    }

    /// Finds a built-in variable, or adds it if the source never mentioned it.
    pub(super) fn builtin(&mut self, name: BuiltIn, ty: Type, storage: Storage) -> VariableId {
        self.find_builtin(name).unwrap_or_else(|| {
            self.variables
                .push(Variable::of_builtin(name, ty, storage, Precision::None))
        })
    }

    /// Lists `new` just before `old`, or last if that is not listed.
    pub(in crate::retarget) fn declare_before(&mut self, new: VariableId, old: VariableId) {
        let is_old = |global: &Global| matches!(*global, Global::Variable(id) if id == old);
        let position = self.globals.iter().position(is_old);
        let position = position.unwrap_or(self.globals.len());
        self.globals.insert(position, Global::Variable(new));
    }

    /// Lists `new` just after `old`, which is listed.
    #[cfg(feature = "wgsl")]
    pub(in crate::retarget) fn declare_after(&mut self, new: VariableId, old: VariableId) {
        self.declare_before(new, old);
        edit::undeclare(self, &[old]);
        self.declare_before(old, new);
    }

    /// Turns a built-in variable into an ordinary input or output called `name`.
    pub(super) fn adopt(&mut self, id: VariableId, name: Name) {
        edit::undeclare(self, &[id]);
        self.last_elements.retain(|last| last.variable != id);
        let variable = &mut self[id];
        variable.name = name;
        variable.builtin = None;
        variable.span = variable.first_use.unwrap_or(variable.span);
        self.globals.push(Global::Variable(id));
    }

    /// Turns an input or output into a private global. The caller copies it from or to its
    /// replacement.
    pub(super) fn retire(&mut self, id: VariableId) {
        edit::make_private(self, &[id]);
        self.last_elements.retain(|last| last.variable != id);
        // A global keeps its name if another compilation unit may use it, and `gl_` is reserved.
        if self[id].builtin.take().is_some() && self.has_external_calls() {
            self[id].name = format!("former_{}", self[id].name).into();
        }
    }

    /// The position of the field, if `value` is the place of one in this struct.
    pub(in crate::retarget) fn field_of(&self, value: Value, id: StructId) -> Option<usize> {
        match self.op(value) {
            Op::FieldPlace(index) if self.ty(self.operand(value, 0)) == Type::Struct(id) => {
                Some(index as usize)
            }
            _ => None,
        }
    }

    /// Replaces the fields of a struct that is never used as a whole. Each access is redirected to
    /// the new field of the same name.
    pub(in crate::retarget) fn set_fields(&mut self, id: StructId, fields: Vec<Field>) {
        let position = |old: &Field| fields.iter().position(|new| new.name == old.name);
        let positions: Vec<_> = self.types.structs[id].fields.iter().map(position).collect();
        for value in self.values() {
            if let Some(new) = self
                .field_of(value, id)
                .and_then(|old| *positions.get(old)?)
            {
                self[value].op = Op::FieldPlace(new as u32);
            }
        }
        self.types.structs[id].fields = fields;
    }

    /// The elements of an array that the code uses, in order, if it picks each by a constant.
    pub(in crate::retarget) fn fixed_elements(&self, array: VariableId) -> Option<Vec<u32>> {
        let is_array = |&operand: &Value| self.op(operand) == Op::Variable(array);
        let users = self.instructions().iter();
        let users = users.filter(|&&value| self.operands(value).iter().any(is_array));
        let indices: Option<Vec<u32>> = users.map(|&value| self.fixed_index(value)).collect();
        indices.map(sorted_set)
    }
}
