//! Drops the varyings and components that the next stage does not read.
//!
//! ```text
//! out vec3 n; out float fog;          out vec3 n;
//! n = normal; fog = exp(-z);    =>    n.xy = normal.xy;       // only n.xy is read
//! ```
//!
//! It is legal for components that neither the next stage nor the application can see.

use std::rc::Rc;

use super::builtins;
use crate::arena::Table;
use crate::ir::{Action, Builder, Mask, Module, Op, Rewriter, Swizzle, Value, VariableId};
use crate::language::Stage;
use crate::link::interface::{Access, ModuleId, Port, Varying, edit};
use crate::link::{Link, Linker};

/// The outputs of one module whose stores may be narrowed.
type Trimmed<'v> = Table<VariableId, Option<&'v Varying>>;

pub fn run(linker: &mut Linker, link: &Link) {
    builtins::drop_unread(linker, link);
    let mut varyings = link.varyings(linker.modules);
    if link.producer == Stage::TessControl {
        // The invocations of this stage read each other's outputs, so an output that it reads must
        // stay.
        let is_read = |port: &Port| !port.usage.reads.is_empty();
        Rc::make_mut(&mut varyings).retain(|varying| !varying.outputs.iter().any(is_read));
    }
    let reason = link.unread();
    for varying in varyings.iter() {
        linker.removal_log.note_dead(link, varying, &reason);
    }
    for &producer in &link.boundary.producers {
        let (dead, is_used) = dead_variables(&varyings, producer);
        if is_used {
            edit::make_private(linker.edit(producer), &dead);
        } else if !dead.is_empty() {
            edit::undeclare(&mut linker.modules[producer], &dead);
        }
        trim_stores(linker, producer, &varyings);
    }
    for &consumer in &link.boundary.consumers {
        let (dead, _) = dead_variables(&varyings, consumer);
        if !dead.is_empty() {
            edit::undeclare(&mut linker.modules[consumer], &dead);
        }
    }
}

fn trim_stores(linker: &mut Linker, producer: ModuleId, varyings: &[Varying]) {
    let mut trimmed: Option<Trimmed> = None;
    for varying in varyings.iter().filter(|varying| varying.is_partly_dead()) {
        if let Some(port) = varying.port(producer)
            && port.usage.reads.is_empty()
        {
            trimmed.get_or_insert_default()[port.variable] = Some(varying);
        }
    }
    if let Some(trimmed) = trimmed
        && has_dead_store(&linker.modules[producer], &trimmed)
    {
        let module = linker.edit(producer);
        module.rewrite(&mut |r: &mut Rewriter, value| trim(r, value, &trimmed));
    }
}

/// A module's declarations of dead varyings, and whether its code uses any.
fn dead_variables(varyings: &[Varying], module: ModuleId) -> (Vec<VariableId>, bool) {
    let dead = varyings.iter().filter(|varying| !varying.is_live());
    let ports: Vec<&Port> = dead.filter_map(|varying| varying.port(module)).collect();
    let is_used = ports.iter().any(|port| port.usage.is_used());
    (ports.iter().map(|port| port.variable).collect(), is_used)
}

fn has_dead_store(module: &Module, trimmed: &Trimmed) -> bool {
    let mut instructions = module.instructions().iter();
    instructions.any(|&value| live_part(module, value, trimmed).is_some())
}

/// If a store writes dead components, returns the live components of its destination, and their
/// positions in the stored value. A store of a whole array, matrix or struct is changed only if all
/// of it is dead.
fn live_part(module: &Module, store: Value, trimmed: &Trimmed) -> Option<(Mask, Swizzle)> {
    let Op::Store(mask) = module.op(store) else {
        return None;
    };
    let place = module.operand(store, 0);
    let varying = trimmed[module.root(place)]?;
    let access = Access::of(module, place);
    let is_vector = access.is_fixed && module.ty(place).width().is_some();
    let written = access.written(if access.is_fixed { mask } else { Mask::ALL });
    let (mut lanes, mut positions) = (Mask::NONE, Swizzle::default());
    for (position, &component) in written.iter().enumerate() {
        let (leaf, lane) = varying.locate(component);
        if varying.leaves[leaf].live.has(lane) {
            if !is_vector {
                return None;
            }
            lanes |= Mask::lane(lane);
            positions.push(position as u8);
        }
    }
    ((lanes.count() as usize) < written.len()).then_some((lanes, positions))
}

fn trim(builder: &mut Builder, store: Value, trimmed: &Trimmed) -> Action {
    let Some((lanes, positions)) = live_part(builder, store, trimmed) else {
        return Action::Keep;
    };
    if !lanes.is_empty() {
        let (place, value) = (builder.operand(store, 0), builder.operand(store, 1));
        let live = builder.swizzle(value, positions);
        builder.store_masked(place, lanes, live);
    }
    Action::Remove
}
