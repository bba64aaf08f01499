//! Drops the varyings and components that the next stage does not read.
//!
//! ```text
//! out vec3 n; out float fog;          out vec3 n;
//! n = normal; fog = exp(-z);    =>    n.xy = normal.xy;       // only n.xy is read
//! ```

use super::access::Access;
use super::varying::{Port, Varying, survey};
use super::{Link, Linker, edit};
use crate::ir::visit::each_inst;
use crate::ir::{Action, Builder, Mask, Module, Op, Rewriter, Swizzle, Value};
use crate::language::Stage;

impl Linker<'_> {
    pub(super) fn drop_dead(&mut self, link: &Link) {
        self.settle(&link.boundary.consumers);
        self.drop_dead_builtins(link);
        let varyings = survey(self.modules, link.boundary);
        let reason = link.unread();
        for varying in &varyings {
            // The invocations of a tessellation control stage talk through its outputs.
            let is_shared =
                |port: &Port| link.producer == Stage::TessControl && !port.usage.reads.is_empty();
            if varying.outputs.iter().any(is_shared) {
                continue;
            }
            self.ledger.note_dead(link, varying, &reason);
            if !varying.is_live() {
                self.drop_varying(varying);
            }
        }
        for &producer in &link.boundary.producers {
            let trimmed: Vec<(&Port, &Varying)> = varyings
                .iter()
                .filter_map(|varying| Some((varying.port(producer)?, varying)))
                .filter(|(port, varying)| port.usage.reads.is_empty() && is_partly_dead(varying))
                .collect();
            if !trimmed.is_empty() && has_dead_store(&self.modules[producer], &trimmed) {
                self.edit(producer)
                    .rewrite(&mut |r: &mut Rewriter, value| trim(r, value, &trimmed));
            }
        }
    }

    fn drop_varying(&mut self, varying: &Varying) {
        for port in &varying.outputs {
            if port.usage.is_used() {
                self.edit(port.module);
            }
            edit::make_private(&mut self.modules[port.module], port.variable);
        }
        for port in &varying.inputs {
            edit::undeclare(&mut self.modules[port.module], port.variable);
        }
    }
}

fn is_partly_dead(varying: &Varying) -> bool {
    varying.is_live()
        && varying
            .leaves
            .iter()
            .any(|leaf| leaf.live.count() < leaf.width)
}

fn has_dead_store(module: &Module, trimmed: &[(&Port, &Varying)]) -> bool {
    let mut found = false;
    for function in module.reachable_functions() {
        each_inst(&module[function].body, &mut |value| {
            found |= live_part(module, value, trimmed).is_some();
        });
    }
    found
}

/// For a store that can be narrower: the lanes of its place that are live, and where in its value
/// they are. A store of an aggregate stays unless all of it is dead.
fn live_part(
    module: &Module,
    store: Value,
    trimmed: &[(&Port, &Varying)],
) -> Option<(Mask, Swizzle)> {
    let Op::Store(mask) = module.op(store) else {
        return None;
    };
    let place = module.operand(store, 0);
    let (_, varying) = trimmed
        .iter()
        .find(|(port, _)| port.variable == module.root(place))?;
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

fn trim(builder: &mut Builder, store: Value, trimmed: &[(&Port, &Varying)]) -> Action {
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
