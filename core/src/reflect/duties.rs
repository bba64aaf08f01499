//! The duties that take a list of names and values to state.

use super::{constant, layout, variables};
use crate::ir::{Bits, Module, Variable, VariableId};
use crate::language::{Type, Types};
use crate::{Duty, Member, PlainMember, limits};

/// What the host uploads in place of a block, or of each block in an array.
pub fn uploads(module: &Module, id: VariableId) -> Vec<Duty> {
    let (types, variable) = (&module.types, &module[id]);
    let Some(block) = types.block(variable.ty) else {
        return Vec::new();
    };
    let placed = layout::of_block(types, &block.fields, module.block_layout(id));
    let upload = |name: String| {
        let prefix = if variable.name.is_empty() {
            String::new()
        } else {
            format!("{name}.")
        };
        let mut members = Vec::new();
        for field in &block.fields {
            let name = format!("{prefix}{}", field.name).into();
            let plain = Variable::new(name, field.ty, variable.storage, field.qualifiers.precision);
            let parts = variables::flatten(types, &plain, true).into_iter();
            members.extend(parts.map(|part| PlainMember {
                name: part.name,
                glsl_type: part.glsl_type,
                array_size: part.array_size,
                offset: None,
                stride: 0,
                matrix_stride: None,
                row_major: false,
            }));
        }
        if let Some((placed, _)) = &placed {
            place(placed, 0, &mut members.iter_mut());
        }
        Duty::UploadBlock { name, members }
    };
    let names = element_names(types, block.name.to_string(), variable.ty);
    names.into_iter().map(upload).collect()
}

fn element_names(types: &Types, name: String, ty: Type) -> Vec<String> {
    let Type::Array(_) = ty else {
        return vec![name];
    };
    let indices = 0..types.part_count(ty).unwrap_or(0);
    let names = indices
        .flat_map(|index| element_names(types, format!("{name}[{index}]"), types.part(ty, 0)));
    names.take(limits::REFLECTED_PARTS).collect()
}

/// Tells each of `plain` where it lies. They are in the order in which GL lists `members`.
fn place(members: &[Member], start: u32, plain: &mut std::slice::IterMut<PlainMember>) {
    for member in members {
        let is_struct = !member.members.is_empty();
        let (repeats, step) = match member.array_sizes.split_last() {
            Some((innermost, outer)) if !is_struct => (outer, member.stride * innermost),
            _ => (&member.array_sizes[..], member.stride),
        };
        for index in 0..repeats.iter().product() {
            let offset = start + member.offset + index * step;
            if is_struct && plain.len() > 0 {
                place(&member.members, offset, plain);
                continue;
            }
            let Some(own) = plain.next() else {
                return;
            };
            own.offset = Some(offset);
            own.stride = member.stride;
            own.matrix_stride = member.matrix_stride;
            own.row_major = member.row_major;
        }
    }
}

/// What the host sets in place of a uniform's initializer, if that is a constant.
pub fn defaults(module: &Module, id: VariableId) -> Option<Vec<Duty>> {
    let variable = &module[id];
    let bits = module.constant(variable.initializer?)?;
    let mut duties = Vec::new();
    add_defaults(
        &module.types,
        variable.name.to_string(),
        variable.ty,
        bits,
        &mut duties,
    )?;
    Some(duties)
}

fn add_defaults(
    types: &Types,
    name: String,
    ty: Type,
    bits: &[Bits],
    duties: &mut Vec<Duty>,
) -> Option<()> {
    let is_leaf = match ty {
        Type::Array(_) => !types.part(ty, 0).is_aggregate(),
        _ => !ty.is_aggregate(),
    };
    if is_leaf {
        let value = constant(types, ty, bits)?;
        duties.push(Duty::SetDefault { name, value });
        return Some(());
    }
    for index in 0..types.part_count(ty)? {
        let name = match types.fields(ty).get(index as usize) {
            Some(field) => format!("{name}.{}", field.name),
            None => format!("{name}[{index}]"),
        };
        let (part, start) = (types.part(ty, index), types.part_offset(ty, index)?);
        add_defaults(
            types,
            name,
            part,
            &bits[start..][..types.components(part)?],
            duties,
        )?;
    }
    Some(())
}
