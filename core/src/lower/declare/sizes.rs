//! Arrays that are declared without a size.
//!
//! Such an array gets its size from its highest index, from a second declaration or, if it has an
//! element for each vertex, from the stage's layout. The last member of a buffer never gets one.

use crate::arena::Map;
use crate::ir::{LastElement, Op, Value, VariableId};
use crate::language::{
    BuiltIn, Feature, Field, LayoutName, Length, Precision, Stage, Storage, StructId, Target, Type,
};
use crate::lower::operand::Place;
use crate::lower::rules::interface;
use crate::lower::scope::Binding;
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, Ident};

/// Every driver's `gl_MaxPatchVertices` is at least this.
const LEAST_MAX_PATCH_VERTICES: u32 = 32;

fn patch_length(target: &Target) -> Length {
    Length::of_limit(BuiltIn::MaxPatchVertices, target)
}

#[derive(Default)]
pub struct ImplicitSizes {
    /// The length that each array needs: one more than its highest index so far.
    needed: Map<Holder, u32>,
    /// The same for each variable separately, since `gl_in` and `gl_out` share one block type.
    needed_by: Map<(VariableId, Holder), u32>,
    /// The places of block members without a size. Their types must change when the size is known.
    member_places: Vec<Value>,
    per_vertex: Vec<VariableId>,
    /// The size of the first per-vertex array that was declared with one.
    vertex_count: Option<u32>,
    /// Variables that stand for the final length of an array.
    lengths: Vec<(VariableId, Value)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(VariableId),
    Member(StructId, u32),
}

impl ImplicitSizes {
    pub fn note_member_place(&mut self, place: Value) {
        self.member_places.push(place);
    }

    fn needed(&self, holder: Holder) -> u32 {
        self.needed.get(&holder).copied().unwrap_or(1)
    }
}

impl Lowerer<'_> {
    pub(super) fn ensure_sized(&mut self, ty: Type, at: At) -> Checked<()> {
        self.enforce(self.at(at).require_sizes(ty))
    }

    fn holder(&self, place: Value) -> Option<Holder> {
        match self.b.op(place) {
            Op::Variable(variable) => Some(Holder::Variable(variable)),
            Op::FieldPlace(index) => match self.b.ty(self.b.operand(place, 0)) {
                Type::Struct(block) => Some(Holder::Member(block, index)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether an array without a size is the last member of a buffer.
    pub(in crate::lower) fn is_runtime_sized(&self, array: Place) -> bool {
        self.b[array.root].storage == Storage::Buffer
            && matches!(self.b.op(array.value), Op::FieldPlace(_))
    }

    pub(in crate::lower) fn is_per_vertex(&self, array: Place) -> bool {
        self.usage[array.root].is_per_vertex && matches!(self.b.op(array.value), Op::Variable(_))
    }

    pub(in crate::lower) fn note_index(
        &mut self,
        array: Place,
        known: Option<i64>,
        is_constant: bool,
        at: At,
    ) -> Checked<()> {
        if !self.b.types.is_unsized(array.ty) || self.is_runtime_sized(array) {
            return Ok(());
        }
        if let (Some(index), Some(holder)) = (known, self.holder(array.value)) {
            let count = u32::try_from(index + 1).unwrap_or(u32::MAX);
            let needed = self.implicit.needed.get_or_default(holder);
            *needed = count.max(*needed);
            let needed = self.implicit.needed_by.get_or_default((array.root, holder));
            *needed = count.max(*needed);
            let sized = self.b.types.resized(array.ty, Length::Known(count));
            return self.check_scalar_count(sized, at);
        }
        let is_open_ended =
            self.target.stage != Stage::Geometry || self.layout.primitive(Storage::Input).is_some();
        if self.is_per_vertex(array) && is_open_ended
            || is_constant && self.b[array.root].is_builtin()
        {
            Ok(())
        } else if is_constant {
            self.driver_only(at)
        } else if self.is_array_of_resources(array) && self.settings.is_for_vulkan() {
            self.usage[array.root].is_runtime_sized = true;
            self.require(Feature::RuntimeDescriptorArrays, at)
        } else {
            let message = "an array without a size can be indexed only by a constant";
            self.error(at, message)
        }
    }

    fn is_array_of_resources(&self, array: Place) -> bool {
        let holds_resources =
            self.b.types.contains_opaque(array.ty) || self.b.types.block(array.ty).is_some();
        holds_resources
            && matches!(
                self.b[array.root].storage,
                Storage::Uniform | Storage::Buffer
            )
    }

    /// `.length()` of an array whose highest index may be yet to come.
    pub(in crate::lower) fn final_length(&mut self, array: Place) -> Value {
        let holder = self.b.temporary(Type::INT, Precision::None);
        self.b[holder].storage = Storage::Private;
        self.implicit.lengths.push((holder, array.value));
        self.b.load_variable(holder)
    }

    /// If this declaration only gives a size to an earlier array, sets the size and returns that
    /// array.
    pub(super) fn resize(
        &mut self,
        name: Ident,
        ty: Type,
        storage: Storage,
    ) -> Checked<Option<VariableId>> {
        let entry = self.scopes.innermost(name.symbol);
        let Some(Binding::Variable(earlier)) = entry.map(|entry| entry.binding) else {
            return Ok(None);
        };
        let old = self.b[earlier].ty;
        let is_same_array =
            matches!(ty, Type::Array(_)) && self.b.types.element(old) == self.b.types.element(ty);
        if !(self.b.types.is_unsized(old) && is_same_array && self.b[earlier].storage == storage) {
            return Ok(None);
        }
        self.set_size(earlier, ty, name.at)?;
        self.check_vertex_count(earlier, name.at)
            .map(|()| Some(earlier))
    }

    pub(super) fn set_size(&mut self, variable: VariableId, ty: Type, at: At) -> Checked<()> {
        let needed = self.implicit.needed(Holder::Variable(variable));
        if matches!(self.b.types.part_count(ty), Some(count) if count < needed) {
            let index = needed - 1;
            let message = format!("this size is too small: the index {index} has been used");
            return self.error(at, message);
        }
        self.b.set_variable_type(variable, ty);
        self.check_scalar_count(ty, at)
    }

    /// Takes note of an input or output that has an element for each vertex.
    pub(super) fn check_per_vertex(&mut self, variable: VariableId, at: At) -> Checked<()> {
        let declared = &self.b[variable];
        if !interface::is_per_vertex(self.at(at), &declared.qualifiers, declared.storage) {
            return Ok(());
        }
        let message = "this must be an array, with an element for each vertex";
        self.ensure(matches!(declared.ty, Type::Array(_)), at, message)?;
        self.usage[variable].is_per_vertex = true;
        self.implicit.per_vertex.push(variable);
        self.check_vertex_count(variable, at)
    }

    /// The length of a per-vertex array. It is unsized until the stage's layout has been declared.
    fn vertex_length(&self, array: VariableId) -> Length {
        let stated = |name| {
            self.layout
                .value(Storage::Output, name)
                .map(|count| count as u32)
        };
        let count = match (self.target.stage, self.b[array].storage) {
            (Stage::Geometry, _) => self.layout.primitive(Storage::Input),
            (Stage::Fragment, _) => Some(3),
            (Stage::Mesh, _) if self.b[array].qualifiers.is_per_primitive() => {
                stated(LayoutName::MaxPrimitives)
            }
            (Stage::Mesh, _) => stated(LayoutName::MaxVertices),
            (_, Storage::Input) => return patch_length(self.target),
            _ => stated(LayoutName::Vertices),
        };
        count.map_or(Length::Unsized, Length::Known)
    }

    pub(in crate::lower) fn length_by_layout(&self, array: Place) -> Length {
        if !self.is_per_vertex(array) {
            return Length::Unsized;
        }
        self.vertex_length(array.root)
    }

    pub(in crate::lower) fn vertex_count_of(&self, array: Place) -> Option<u32> {
        match self.length_by_layout(array) {
            Length::Known(count) => Some(count),
            _ => None,
        }
    }

    /// Gives a per-vertex array the size that the layout implies, so that it can be used as a
    /// whole.
    pub(in crate::lower) fn size_by_layout(&mut self, array: Place) -> Option<Type> {
        let length =
            Some(self.length_by_layout(array)).filter(|length| *length != Length::Unsized)?;
        let ty = self.b.types.resized(array.ty, length);
        self.b.set_variable_type(array.root, ty);
        Some(ty)
    }

    /// Checks the per-vertex arrays again, after a new layout has been declared.
    pub(super) fn check_vertex_counts(&mut self, at: At) -> Checked<()> {
        let mut variables = self.implicit.per_vertex.clone().into_iter();
        variables.try_for_each(|variable| self.check_vertex_count(variable, at))
    }

    /// GLSL §4.4.1.2 and 4.4.2.2: per-vertex arrays agree with each other and with the layout.
    fn check_vertex_count(&mut self, variable: VariableId, at: At) -> Checked<()> {
        let declared = &self.b[variable];
        let needed = self.implicit.needed(Holder::Variable(variable));
        let has_patch_size = match declared.ty {
            Type::Array(array) => self.b.types.arrays[array].length == patch_length(self.target),
            _ => false,
        };
        let size = self.b.types.part_count(declared.ty);
        let fault = match (self.vertex_length(variable), size) {
            _ if !self.usage[variable].is_per_vertex => return Ok(()),
            (Length::Known(count), Some(size)) if size != count => {
                format!("has {size} vertices, where the layout has {count}")
            }
            (Length::Known(count @ ..LEAST_MAX_PATCH_VERTICES), None) if has_patch_size => {
                format!("has `gl_MaxPatchVertices` vertices, where the layout has {count}")
            }
            (Length::Known(count), None) if needed > count => format!(
                "is indexed by {}, past the layout's {count} vertices",
                needed - 1
            ),
            (Length::Unsized, Some(size))
                if self.target.stage != Stage::Mesh
                    && *self.implicit.vertex_count.get_or_insert(size) != size =>
            {
                "differs in size from an earlier one".to_owned()
            }
            (Length::Symbolic(limit), Some(..LEAST_MAX_PATCH_VERTICES)) => {
                format!("must have no size, or the size `{limit}`")
            }
            _ => return Ok(()),
        };
        let message = format!("the per-vertex array `{}` {fault}", declared.name);
        let mut problem = self.problem(at, message);
        if declared.span != self.span(at) {
            problem = problem.label(declared.span, "declared here");
        }
        self.implicit.per_vertex.retain(|&other| other != variable);
        self.report(problem)
    }

    /// Gives the user's arrays the sizes that their indices need, before any use is optimized away.
    pub(in crate::lower) fn fix_implicit_sizes(&mut self) {
        for variable in self.b.variables.handles() {
            let ty = self.b[variable].ty;
            let is_builtin = self.b[variable].is_builtin();
            if matches!(ty, Type::Basic(_)) {
                continue;
            }
            if is_builtin {
                self.note_last_elements(variable);
                continue;
            }
            let usage = self.usage[variable];
            if self.b.types.is_unsized(ty) && !usage.is_per_vertex && !usage.is_runtime_sized {
                let needed = self.implicit.needed(Holder::Variable(variable));
                let sized = self.b.types.resized(ty, Length::Known(needed));
                self.b.set_variable_type(variable, sized);
                self.b[variable].has_implicit_size = true;
            }
            if let Type::Struct(block) = self.b.types.innermost(ty)
                && self.b.types.structs[block].is_block
                && self.b[variable].storage != Storage::Buffer
            {
                self.b[variable].has_implicit_size |= self.fix_member_sizes(block);
            }
        }
        for place in std::mem::take(&mut self.implicit.member_places) {
            if let Some(Holder::Member(block, index)) = self.holder(place) {
                self.b[place].ty = self.b.types.part(Type::Struct(block), index);
            }
        }
        for (holder, array) in std::mem::take(&mut self.implicit.lengths) {
            let ty = match self.b.op(array) {
                Op::Variable(variable) => self.b[variable].ty,
                _ => self.b.ty(array),
            };
            let length = self.b.types.part_count(ty).unwrap_or(1);
            self.b[holder].initializer = Some(self.b.int(length as i32));
        }
    }

    /// Records the highest index of a built-in array, which the driver sizes by that index.
    fn note_last_elements(&mut self, variable: VariableId) {
        let ty = self.b[variable].ty;
        let arrays = match self.b.types.innermost(ty) {
            Type::Struct(block) => {
                let members = (0..).zip(&self.b.types.structs[block].fields);
                let array = |(index, member): (u32, &Field)| {
                    (Holder::Member(block, index), Some(index), member.ty)
                };
                members.map(array).collect()
            }
            _ => vec![(Holder::Variable(variable), None, ty)],
        };
        for (holder, member, ty) in arrays {
            let needed = self.implicit.needed_by.get(&(variable, holder));
            let index = needed.map_or(0, |count| count.saturating_sub(1));
            if index > 0 && self.b.types.is_unsized(ty) {
                self.b.last_elements.push(LastElement {
                    variable,
                    member,
                    index,
                });
            }
        }
    }

    /// Gives a block's members their implicit sizes. Returns whether any needed one.
    fn fix_member_sizes(&mut self, block: StructId) -> bool {
        let mut has_any = false;
        for index in 0..self.b.types.structs[block].fields.len() {
            let ty = self.b.types.structs[block].fields[index].ty;
            if self.b.types.is_unsized(ty) {
                let needed = self.implicit.needed(Holder::Member(block, index as u32));
                self.b.types.structs[block].fields[index].ty =
                    self.b.types.resized(ty, Length::Known(needed));
                has_any = true;
            }
        }
        has_any
    }
}
