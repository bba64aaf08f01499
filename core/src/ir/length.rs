//! How many elements an index can pick from.

use super::{Global, Module, Op, Value};
use crate::language::{Form, LayoutName, Sampling, Stage, Storage};

impl Module {
    /// How many parts a value or a place has, if that is known at compile time.
    pub fn element_count(&self, whole: Value) -> Option<u32> {
        let stated = self.types.part_count(self.ty(whole));
        stated.or_else(|| self.vertex_count(whole))
    }

    /// The length that the stage's layout gives to a per-vertex array without a size.
    fn vertex_count(&self, array: Value) -> Option<u32> {
        let Op::Variable(variable) = self.op(array) else {
            return None;
        };
        let is_patch = self[variable].qualifiers.sampling == Some(Sampling::Patch);
        let array_storage = self[variable].storage;
        self.globals
            .iter()
            .find_map(|global| match (self.target.stage, global) {
                (_, Global::Layout(storage, _, _)) if *storage != array_storage || is_patch => None,
                (Stage::TessControl, Global::Layout(_, layout, _)) => {
                    Some(layout.value(LayoutName::Vertices)? as u32)
                }
                (Stage::Geometry, Global::Layout(Storage::Input, layout, _)) => {
                    layout.0.iter().find_map(|item| match item.name.form() {
                        Form::Primitive(vertices) => Some(vertices.into()),
                        _ => None,
                    })
                }
                _ => None,
            })
    }
}
