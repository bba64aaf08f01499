//! Drops the fields whose types the target lacks from the structs of uniforms, and from blocks that
//! have become such structs.
//!
//! It is legal if the stage never reads the field and never uses the struct as a whole. A stage
//! that does either is refused, so all stages that remain agree on the struct.

use crate::ir::{Module, Value};
use crate::language::{StructId, Type};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let mut changed = false;
    // Inner structs come first, as a struct is defined after those that it contains.
    for id in module.types.structs.handles() {
        let definition = &module.types.structs[id];
        let stays: Vec<bool> = (definition.fields.iter())
            .map(|field| module.has_type(field.ty))
            .collect();
        let is_mixed = stays.contains(&true) && stays.contains(&false);
        if is_mixed && !definition.is_block && can_drop(module, id, &stays) {
            let mut fields = definition.fields.clone();
            fields.retain(|field| module.has_type(field.ty));
            module.set_fields(id, fields);
            changed = true;
        }
    }
    changed
}

impl Module {
    fn has_type(&self, ty: Type) -> bool {
        let is_lacking =
            |part: Type| (part.keyword()).is_some_and(|(_, needs)| !self.target.has(needs));
        !self.types.contains(ty, &is_lacking)
    }
}

fn can_drop(module: &Module, id: StructId, stays: &[bool]) -> bool {
    let holds_it = |ty| module.types.contains(ty, &|part| part == Type::Struct(id));
    let is_whole = |value: Value| !module.op(value).is_place() && holds_it(module.ty(value));
    let is_obstacle = |&value: &Value| {
        is_whole(value)
            || module
                .field_of(value, id)
                .is_some_and(|field| !stays[field])
    };
    !module.instructions().iter().any(is_obstacle) && !module.floating_values().any(is_whole)
}
