//! Describes each uniform and uniform block with the full tree of its type.

use super::{defaults, layout};
use crate::api::{Declaration, Kind, Part, Role};
use crate::ir::{Module, VariableId};
use crate::language::{OpaqueClass, Packing, Scalar, Storage, Type, Types};
use crate::{Constant, Duty, limits};

/// The declarations of all uniforms and uniform blocks in `module`, except built-in ones.
pub fn of(module: &Module) -> Vec<Declaration> {
    let is_uniform =
        |&id: &VariableId| module[id].storage == Storage::Uniform && !module[id].is_builtin();
    let uniforms = module.interface().into_iter().filter(is_uniform);
    uniforms.map(|id| declaration(module, id)).collect()
}

pub fn kind(ty: Type) -> Kind {
    match ty {
        Type::Basic(shape) if shape.scalar != Scalar::YuvStandard => Kind::Numbers(shape),
        Type::Opaque(opaque) if opaque.class == OpaqueClass::Sampler => Kind::Sampler,
        Type::Opaque(opaque) if opaque.class == OpaqueClass::Image => Kind::Image,
        Type::Struct(_) => Kind::Struct,
        _ => Kind::Other,
    }
}

fn declaration(module: &Module, id: VariableId) -> Declaration {
    let (types, variable) = (&module.types, &module[id]);
    let block = types.block(variable.ty);
    let name = block.map_or(&variable.name, |block| &block.name);
    let mut budget = limits::REFLECTED_PARTS;
    Declaration {
        whole: part(types, name, variable.ty, &mut budget),
        role: role(module, id),
        is_complete: budget > 0,
    }
}

fn role(module: &Module, id: VariableId) -> Role {
    let Some(block) = module.types.block(module[id].ty) else {
        let duties = defaults(module, id).into_iter().flatten();
        let defaults = duties.filter_map(|duty| match duty {
            Duty::SetDefault { name, value, .. } => Some(Constant { name, value }),
            _ => None,
        });
        let defaults = defaults.collect();
        return Role::Uniform { defaults };
    };
    let mut rules = module.block_layout(id);
    if matches!(rules.packing, Packing::Shared | Packing::Packed) {
        rules.packing = Packing::Std140;
    }
    let layout = layout::of_block(&module.types, &block.fields, rules);
    Role::Block {
        is_named: !module[id].name.is_empty(),
        members: layout.map_or(Vec::new(), |(members, _)| members),
    }
}

/// Describes a variable or field with all its fields. `budget` is the number of fields that may
/// still be listed: with nested structs, their number can grow exponentially with the source.
fn part(types: &Types, name: &str, ty: Type, budget: &mut usize) -> Part {
    let element = types.innermost(ty);
    let mut fields = Vec::new();
    for field in types.fields(element) {
        let Some(left) = budget.checked_sub(1) else {
            break;
        };
        *budget = left;
        fields.push(part(types, &field.name, field.ty, budget));
    }
    Part {
        name: name.to_owned(),
        glsl_type: types.name(element),
        kind: kind(element),
        array_sizes: array_sizes(types, ty),
        fields,
    }
}

/// The length of each array dimension of `ty`, outermost first, with 0 for an unknown length.
pub fn array_sizes(types: &Types, mut ty: Type) -> Vec<u32> {
    let mut sizes = Vec::new();
    while let Type::Array(array) = ty {
        sizes.push(types.part_count(ty).unwrap_or(0));
        ty = types.arrays[array].element;
    }
    sizes
}
