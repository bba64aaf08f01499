//! Gives a module the bindings, locations and resources that glslc would give it, for `shaderopt-glslc`.
//!
//! The application was written for glslc's numbers, so they win over those of
//! [`retarget::opengl`](crate::retarget::opengl). This pass states every number before that runs.

use super::bindings::resources;
use crate::Mode;
use crate::arena::{Set, Table};
use crate::diagnostic::Problem;
use crate::ir::{FunctionId, Module, Op, Stmt, VariableId};
use crate::language::{LayoutItem, LayoutName, Storage};
use crate::link::{descriptor, outer_name, slots, value_type};
use crate::program::passes::Program;
use crate::retarget::opengl::globals::loose_uniforms;
use crate::sort::sort_by_key;

pub fn number(program: &mut Program) {
    let Some(numbering) = program.request.options.glslc else {
        return;
    };
    for id in program.modules.handles() {
        let (module, errors) = (&mut program.modules[id], &mut program.problems.errors);
        for uniform in loose_uniforms(module) {
            let message = format!("`{}` is outside a block", module[uniform].name);
            let problem = Problem::error(message).at(module[uniform].span);
            errors.push(problem.help("put it in a uniform block, or among the push constants"));
        }
        let unbound = unbound_resources(module);
        if !numbering.binds_uniforms {
            let refuse = |&id| lacks(module, id, LayoutName::Binding, "-fauto-bind-uniforms");
            errors.extend(unbound.iter().map(refuse));
        }
        bind(module, unbound);
        if program.request.options.mode == Mode::Check {
            keep_resources(module);
        }
        for storage in [Storage::Input, Storage::Output] {
            let unlocated = unlocated_variables(module, storage);
            if numbering.maps_locations {
                locate(module, &unlocated);
            } else {
                let refuse = |&id| lacks(module, id, LayoutName::Location, "-fauto-map-locations");
                errors.extend(unlocated.iter().map(refuse));
            }
        }
    }
}

/// Without `-O`, glslc removes nothing, and applications rely on that when they reflect its modules.
/// vulkano makes a struct for each block, used or not. It also takes the pipeline's layout from the
/// resources that the code mentions, even under `if (false)`.
fn keep_resources(module: &mut Module) {
    for id in module.interface() {
        if matches!(module[id].storage, Storage::Uniform | Storage::Buffer)
            && !module[id].is_builtin()
        {
            module[id].stays_in_use = module.is_used(id);
            module[id].keep = true;
        }
    }
}

fn lacks(module: &Module, id: VariableId, item: LayoutName, flag: &str) -> Problem {
    Problem::error(format!("`{}` needs a `{item}`", outer_name(module, id)))
        .at(module[id].span)
        .help(format!(
            "add `layout({item} = ...)`, or compile with `{flag}`"
        ))
}

fn unbound_resources(module: &Module) -> Vec<VariableId> {
    let mut unbound = resources(module);
    unbound.retain(|&id| descriptor(module, id).is_none());
    unbound
}

/// Each resource gets the lowest free binding of its set, in the order of declaration. Those that
/// state a set go first. glslc leaves the unused ones on binding 0, so here they go last.
fn bind(module: &mut Module, mut unbound: Vec<VariableId>) {
    let has_set =
        |module: &Module, id: VariableId| module[id].qualifiers.layout.has(LayoutName::Set);
    let live = live_variables(module);
    sort_by_key(&mut unbound, |&id| (!live[id], !has_set(module, id)));
    let all = resources(module);
    let mut taken: Set<_> = all.iter().flat_map(|&id| descriptor(module, id)).collect();
    for id in unbound {
        let set = module[id].layout_value(LayoutName::Set).unwrap_or(0);
        let mut binding = 0;
        while !taken.insert((set, binding)) {
            binding += 1;
        }
        state(module, id, LayoutName::Binding, binding);
    }
    // A resource that states its set keeps its binding, even if another kind of resource shares it.
    for id in all {
        if !has_set(module, id) {
            state(module, id, LayoutName::Set, 0);
        }
    }
}

/// The variables that glslc counts as used. It follows the calls from `main`, and skips the arm of an
/// `if` that a constant rules out.
fn live_variables(module: &Module) -> Table<VariableId, bool> {
    let (mut live, mut is_called) = (Table::default(), Table::<FunctionId, bool>::default());
    let mut blocks = vec![&module[module.main()].body];
    while let Some(block) = blocks.pop() {
        for stmt in &block.stmts {
            for &value in module.direct_uses(stmt) {
                if let Op::Variable(variable) = module.op(value) {
                    live[variable] = true;
                }
            }
            match stmt {
                Stmt::Inst(value) => {
                    if let Op::Call(callee) = module.op(*value)
                        && !std::mem::replace(&mut is_called[callee], true)
                    {
                        blocks.push(&module[callee].body);
                    }
                }
                Stmt::If(branch) => match module.constant(branch.condition) {
                    Some([0]) => blocks.push(&branch.otherwise),
                    Some(_) => blocks.push(&branch.then),
                    None => blocks.extend(stmt.blocks()),
                },
                _ => blocks.extend(stmt.blocks()),
            }
        }
    }
    live
}

fn unlocated_variables(module: &Module, storage: Storage) -> Vec<VariableId> {
    let mut variables = module.interface();
    variables.retain(|&id| {
        module[id].storage == storage && !module[id].is_builtin() && slots(module, id).is_empty()
    });
    variables
}

/// Counts from 0 in the order of declaration, whether or not a variable is used. glslc does not
/// avoid the locations that the source states. A later check reports such an overlap.
fn locate(module: &mut Module, variables: &[VariableId]) {
    let mut next = 0;
    for &id in variables {
        let count = module.types.locations(value_type(module, id));
        state(module, id, LayoutName::Location, next);
        next += i64::from(count);
    }
}

fn state(module: &mut Module, id: VariableId, name: LayoutName, value: i64) {
    let item = LayoutItem::new(name, Some(value));
    module[id].qualifiers.layout.0.push(item);
}
