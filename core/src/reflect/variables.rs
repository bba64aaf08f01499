//! Splits variables into the parts that GL reports, under the names that GL gives them.

use super::{declarations, number};
use crate::language::{LayoutName, OpaqueClass, Type, Types};
use crate::{Variable, ir, limits};

/// Lists `variable` as GL does: a struct field by field, and an array of structs or arrays element
/// by element. `Light lights[2]` gives `lights[0].color`, `lights[1].color` and so on.
pub fn flatten(types: &Types, variable: &ir::Variable, active: bool) -> Vec<Variable> {
    let mut parts = Parts {
        types,
        list: Vec::new(),
        location: number(&variable.qualifiers.layout, LayoutName::Location),
        binding: number(&variable.qualifiers.layout, LayoutName::Binding),
        active,
    };
    parts.add(variable.name.to_string(), variable.ty);
    parts.list
}

struct Parts<'a> {
    types: &'a Types,
    list: Vec<Variable>,
    /// The location of the next part. Parts take consecutive locations, and likewise bindings.
    location: Option<u32>,
    binding: Option<u32>,
    active: bool,
}

impl Parts<'_> {
    fn add(&mut self, name: String, ty: Type) {
        let types = self.types;
        if self.list.len() >= limits::REFLECTED_PARTS {
            return;
        }
        let count = types.part_count(ty);
        match ty {
            Type::Array(_) if !types.part(ty, 0).is_aggregate() => {
                self.add_leaf(name, types.part(ty, 0), Some(count.unwrap_or(0)));
            }
            Type::Array(_) | Type::Struct(_) => {
                for index in (0..count.unwrap_or(1)).take(limits::REFLECTED_PARTS) {
                    self.add(types.part_name(&name, ty, index), types.part(ty, index));
                }
            }
            _ => self.add_leaf(name, ty, None),
        }
    }

    fn add_leaf(&mut self, name: String, ty: Type, array_size: Option<u32>) {
        self.list.push(Variable {
            array_size,
            location: self.location,
            binding: self.binding,
            active: self.active,
            ..Variable::new(name, self.types.name(ty), declarations::kind(ty))
        });
        let after = |first: u32| first.checked_add(array_size.unwrap_or(1));
        self.location = self.location.and_then(after);
        // All elements of an array of atomic counters share one binding.
        if !self.types.is_opaque(ty, OpaqueClass::AtomicCounter) {
            self.binding = self.binding.and_then(after);
        }
    }
}
