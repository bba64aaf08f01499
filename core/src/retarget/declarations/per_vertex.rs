//! Removes a redeclaration of `gl_PerVertex` that the target cannot have.
//!
//! Such a redeclaration can only leave members out, give them sizes or qualify them. Leaving out
//! changes no result, and the other two can be done by redeclaring the single variable.

use super::split::{Part, members, split};
use crate::ir::{Global, Module, VariableId};
use crate::language::{Feature, Field, Type};
use crate::link::edit;
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let mut blocks = module.interface();
    blocks.retain(|&id| module[id].is_builtin() && !can_stay(module, id));
    for &block in &blocks {
        if module[block].name.is_empty() {
            take_apart(module, block);
        } else {
            edit::undeclare(module, &[block]);
        }
    }
    !blocks.is_empty()
}

fn can_stay(module: &Module, id: VariableId) -> bool {
    let Some(block) = module.types.block(module[id].ty) else {
        return true;
    };
    let mut members = block.fields.iter().filter_map(Field::builtin);
    module.keeps_feature(Feature::IoBlocks)
        && module.keeps_feature(Feature::SeparablePrograms)
        && members.all(|member| module.target.keeps_per_vertex_member(member))
}

fn take_apart(module: &mut Module, block: VariableId) {
    let parts = members(module, block);
    for last in &mut module.last_elements {
        if let Some(index) = last.member.take_if(|_| last.variable == block) {
            last.variable = parts[index as usize].variable;
        }
    }
    split(module, block, &parts);
    for Part { variable, .. } in parts {
        let member = module[variable].clone();
        let is_sized = matches!(member.ty, Type::Array(_)) && !module.types.is_unsized(member.ty);
        if is_sized || !member.qualifiers.layout.0.is_empty() {
            module.declare_before(variable, block);
        } else if member.qualifiers.invariant {
            module.globals.extend(member.builtin.map(Global::Invariant));
        }
    }
}
