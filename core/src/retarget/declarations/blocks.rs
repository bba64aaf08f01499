//! Turns uniform blocks into plain uniforms, with the names that GL reports for their members.
//!
//! ```text
//! uniform Paint { vec4 tint; };               uniform vec4 tint;
//! uniform Camera { mat4 view; } camera;  =>   struct Camera_block { mat4 view; };
//!                                             uniform Camera_block Camera;
//! ```
//!
//! It is legal if the application uploads each member, which becomes its duty.
//!
//! A driver counts a whole struct against its limit on uniforms, so the struct leaves out the
//! members that no stage reads. All stages must declare it alike, so that needs the whole program.

use super::fresh::FreshNames;
use super::split::{Part, members, split};
use crate::arena::Set;
use crate::ir::{Module, Op, VariableId};
use crate::language::{Feature, Name, Qualifiers, Stage, Storage, Struct, Type};
use crate::link::{Boundary, Modules, edit};
use crate::reflect;

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    let has = |stage| {
        modules
            .iter()
            .any(|(_, module)| module.target.stage == stage)
    };
    let is_complete = !boundaries.is_empty() && has(Stage::Vertex) && has(Stage::Fragment);
    let needed = needed_members(modules);
    let mut names = FreshNames::new(modules);
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        let mut blocks = module.interface();
        blocks.retain(|&block| is_lacking(module, block));
        for block in blocks {
            if !module.is_used(block) && !module[block].keep {
                edit::undeclare(module, &[block]);
                continue;
            }
            for duty in reflect::uploads(module, block) {
                artifacts.duties.push(duty);
            }
            if let Type::Struct(id) = module.types.innermost(module[block].ty)
                && is_complete
                && !module[block].name.is_empty()
            {
                let Struct {
                    name, mut fields, ..
                } = module.types.structs[id].clone();
                fields.retain(|field| needed.contains(&(name.clone(), field.name.clone())));
                module.set_fields(id, fields);
            }
            make_plain(module, block, &mut names);
        }
    }
}

/// The members of uniform blocks that some stage reads or must keep, by the names of block and member.
fn needed_members(modules: &Modules) -> Set<(Name, Name)> {
    let mut needed = Set::default();
    for (_, module) in modules.iter() {
        for id in module.interface() {
            if let Some(block) = module
                .types
                .block(module[id].ty)
                .filter(|_| module[id].keep)
            {
                let fields = block.fields.iter();
                needed.extend(fields.map(|field| (block.name.clone(), field.name.clone())));
            }
        }
        for &value in module.instructions() {
            if let Op::FieldPlace(index) = module.op(value)
                && let Some(block) = module.types.block(module.ty(module.operand(value, 0)))
            {
                needed.insert((
                    block.name.clone(),
                    block.fields[index as usize].name.clone(),
                ));
            }
        }
    }
    needed
}

pub(in crate::retarget) fn make_plain(
    module: &mut Module,
    block: VariableId,
    names: &mut FreshNames,
) {
    if module[block].name.is_empty() {
        into_members(module, block);
    } else {
        into_struct(module, block, names);
    }
}

fn is_lacking(module: &Module, id: VariableId) -> bool {
    let variable = &module[id];
    let can_stay = module.keeps_feature(Feature::UniformBlocks)
        && (variable.name.is_empty() || module.keeps_feature(Feature::BlockInstanceNames));
    variable.storage == Storage::Uniform && module.types.block(variable.ty).is_some() && !can_stay
}

fn into_members(module: &mut Module, block: VariableId) {
    let parts = members(module, block);
    for &Part { variable, .. } in &parts {
        module[variable].qualifiers = module[variable].qualifiers.only_precision();
        module.declare_before(variable, block);
    }
    split(module, block, &parts);
}

fn into_struct(module: &mut Module, block: VariableId, names: &mut FreshNames) {
    let Type::Struct(id) = module.types.innermost(module[block].ty) else {
        return;
    };
    let definition = &mut module.types.structs[id];
    let type_name = names.of(&format!("{}.block", definition.name));
    let name = std::mem::replace(&mut definition.name, type_name);
    definition.is_block = false;
    for member in &mut definition.fields {
        member.qualifiers = member.qualifiers.only_precision();
        member.storage = None;
    }
    module[block].name = name;
    module[block].qualifiers = Qualifiers::default();
}
