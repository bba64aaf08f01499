//! Gives an implicitly sized array the same size in all stages: the largest that any of them has.
//!
//! Each stage has sized the array by the highest index that it uses. The output states that size,
//! so the stages would not match otherwise.

use crate::ir::visit::each_inst;
use crate::ir::{Module, Op, VariableId};
use crate::language::{Length, Type};
use crate::link::interface::{
    Boundary, ModuleId, Modules, block_name, matched, shared_uniforms, value_type,
};

/// Unifies the uniforms of two stages, and their varyings too if they are neighbours. `first` is
/// the earlier stage.
pub fn unify_sizes(modules: &mut Modules, first: ModuleId, second: ModuleId, are_neighbours: bool) {
    let has_any = |id: ModuleId| {
        modules[id]
            .variables
            .iter()
            .any(|(_, variable)| variable.has_implicit_size)
    };
    if !has_any(first) && !has_any(second) {
        return;
    }
    let mut pairs = shared_uniforms(&modules[first], &modules[second]);
    if are_neighbours {
        let boundary = Boundary {
            producers: vec![first],
            consumers: vec![second],
        };
        for varying in matched(modules, &boundary) {
            let ends = varying.outputs.first().zip(varying.inputs.first());
            // The members of a varying block are not unified: their sizes must already agree.
            let ends =
                ends.filter(|(output, _)| block_name(&modules[first], output.variable).is_none());
            pairs.extend(ends.map(|(output, input)| [output.variable, input.variable]));
        }
    }
    for [a, b] in pairs {
        let (of_first, of_second) = (lengths(&modules[first], a), lengths(&modules[second], b));
        grow(&mut modules[first], a, &of_second);
        grow(&mut modules[second], b, &of_first);
    }
}

/// The array length of a variable, followed by that of each of its members. It is 0 for anything
/// that is not an array.
fn lengths(module: &Module, variable: VariableId) -> Vec<u32> {
    let (types, ty) = (&module.types, value_type(module, variable));
    let members = types
        .fields(types.innermost(ty))
        .iter()
        .map(|member| member.ty);
    let length = |ty| {
        if matches!(ty, Type::Array(_)) {
            types.part_count(ty).unwrap_or(0)
        } else {
            0
        }
    };
    std::iter::once(ty).chain(members).map(length).collect()
}

fn grow(module: &mut Module, variable: VariableId, wanted: &[u32]) {
    let current = lengths(module, variable);
    if !module[variable].has_implicit_size || current.len() != wanted.len() {
        return;
    }
    let ty = module[variable].ty;
    for (position, (&current, &wanted)) in current.iter().zip(wanted).enumerate() {
        if current == 0 || current >= wanted {
            continue;
        }
        match (position.checked_sub(1), module.types.innermost(ty)) {
            (None, _) if ty == value_type(module, variable) => {
                let longer = module
                    .types
                    .array(module.types.part(ty, 0), Length::Known(wanted));
                module.set_variable_type(variable, longer);
            }
            (Some(member), Type::Struct(block)) => {
                let element = module
                    .types
                    .part(module.types.structs[block].fields[member].ty, 0);
                module.types.structs[block].fields[member].ty =
                    module.types.array(element, Length::Known(wanted));
                retype_member_places(module);
            }
            _ => {}
        }
    }
}

fn retype_member_places(module: &mut Module) {
    let mut places = Vec::new();
    for (_, function) in module.functions.iter() {
        each_inst(&function.body, &mut |value| {
            if let Op::FieldPlace(index) = module.op(value) {
                places.push((
                    value,
                    module
                        .types
                        .part(module.ty(module.operand(value, 0)), index),
                ));
            }
        });
    }
    for (place, ty) in places {
        module[place].ty = ty;
    }
}
