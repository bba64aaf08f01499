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
        let mut variables = modules[id].variables.iter();
        variables.any(|(_, variable)| variable.has_implicit_size)
    };
    if !has_any(first) && !has_any(second) {
        return;
    }
    let mut pairs = shared_uniforms(&modules[first], &modules[second]);
    if are_neighbours {
        for varying in matched(modules, &Boundary::between(first, second)) {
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
    let members = types.members(ty).iter().map(|member| member.ty);
    let length = |ty| match ty {
        Type::Array(_) => types.part_count(ty).unwrap_or(0),
        _ => 0,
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
                let longer = module.types.resized(ty, Length::Known(wanted));
                module.set_variable_type(variable, longer);
            }
            (Some(member), Type::Struct(block)) => {
                let old = module.types.structs[block].fields[member].ty;
                let longer = module.types.resized(old, Length::Known(wanted));
                module.types.structs[block].fields[member].ty = longer;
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
                let whole = module.ty(module.operand(value, 0));
                places.push((value, module.types.part(whole, index)));
            }
        });
    }
    for (place, ty) in places {
        module[place].ty = ty;
    }
}
