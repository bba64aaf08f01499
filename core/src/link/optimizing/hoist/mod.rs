//! Moves arithmetic from the fragment stage to the stage before it, where it runs once a vertex.
//!
//! ```text
//! flat in vec4 rect;                      flat in vec2 size;      // size = rect.zw - rect.xy;
//! vec2 size = rect.zw - rect.xy;    =>
//! ```
//!
//! It is legal for arithmetic on flat inputs, and for inexact arithmetic that is affine in
//! interpolated inputs, with constants and shared uniforms as coefficients. A flat input is no
//! such coefficient: it comes from one vertex, while each vertex would use its own.
//!
//! What is invariant or has a reduced precision stays, and so does what feeds a sum that cancels.

mod choose;
mod graph;

use std::collections::HashMap;

use crate::ir::{Action, Builder, Mask, Module, Op, Rewriter, Value, VariableId};
use crate::language::{Name, Stage, Type};
use crate::link::interface::{ModuleId, Varying, edit};
use crate::link::packing::pack::{Declarations, blocker_of_all};
use crate::link::packing::plan::{Plan, declared_width};
use crate::link::{Link, Linker};
use choose::{Choice, Moved};
use graph::{Graph, Origin};

/// Twice what any driver takes. Beyond it, the search is not worth its time.
const MAX_SLOTS: usize = 64;

pub fn run(linker: &mut Linker, link: &Link) {
    let (Stage::Fragment, &[consumer]) = (link.consumer, link.boundary.consumers.as_slice()) else {
        return;
    };
    // Hosts that leave an arm out would pay for it too.
    if linker.modules[consumer].has_open_arms {
        return;
    }
    let varyings = link.varyings(linker.modules);
    if linker.settings.strict_math || blocker_of_all(linker, link, &varyings).is_some() {
        return;
    }
    if varyings.iter().map(Varying::slots).sum::<usize>() > MAX_SLOTS {
        return;
    }
    let graph = Graph::new(linker.modules, link.boundary, &varyings);
    let Some(choice) = choose::choose(&graph, &varyings, link.rules) else {
        return;
    };
    let slots =
        |mut varyings: Vec<Varying>| Plan::new(&mut varyings, link.rules).slot_count(&varyings);
    if slots(choice.varyings_after(&varyings)) > slots(varyings.to_vec()) {
        return;
    }
    let has_room = |&id: &ModuleId| edit::can_add_at_handovers(&linker.modules[id], choice.copied);
    if !link.boundary.producers.iter().all(has_room) {
        return;
    }
    explain_freed(linker, link, &varyings, &choice);
    let original = linker.modules[consumer].clone();
    let name = |moved| name_of(linker, link, &original, moved, &varyings);
    let names: Vec<Name> = choice.moved.iter().map(name).collect();
    for (side, id) in link.boundary.modules().enumerate() {
        let copier = Copier {
            original: &original,
            graph: &graph,
            varyings: &varyings,
            side,
            id,
        };
        let module = linker.edit(id);
        let variables = copier.declare(module, &choice.moved, &names);
        if id == consumer {
            read_moved(module, &choice.moved, &variables);
        } else {
            edit::before_handover(module, &mut |builder| {
                copier.store(builder, &choice.moved, &variables)
            });
        }
    }
}

fn name_of(
    linker: &mut Linker,
    link: &Link,
    consumer: &Module,
    moved: &Moved,
    varyings: &[Varying],
) -> Name {
    let hint = consumer[moved.value].name;
    let hint = hint.map(|variable| consumer[variable].name.as_str());
    // What is stored straight to an output has that output's name.
    let parts = match hint.filter(|&hint| linker.names.is_free(hint)) {
        Some(hint) => vec![hint],
        None => vec!["from", &varyings[moved.model].name],
    };
    let name = linker.names.joined(link, &parts, "moved");
    linker.removal_log.pass_over(link, &name);
    name
}

fn explain_freed(linker: &mut Linker, link: &Link, varyings: &[Varying], choice: &Choice) {
    let reason = format!("the arithmetic on it moved to the {} stage", link.producer);
    for (varying, live) in varyings.iter().zip(&choice.live) {
        for (leaf, &live) in varying.leaves.iter().zip(live) {
            let freed = leaf.live.without(live);
            linker.removal_log.note(link, leaf, freed, &reason);
        }
    }
}

fn read_moved(module: &mut Module, moved: &[Moved], variables: &[VariableId]) {
    module.rewrite(&mut |r: &mut Rewriter, value: Value| {
        let Some(position) = moved.iter().position(|moved| moved.value == value) else {
            return Action::Keep;
        };
        let input = r.load_variable(variables[position]);
        // The other lanes keep their values until their users have moved too. As `Unused`, they
        // would let such a user fold before its turn.
        let original = r.duplicate(value);
        let original = r.append(original);
        let mut lanes = r.lanes(original);
        for (index, &lane) in moved[position].lanes.swizzle().lanes().iter().enumerate() {
            lanes[lane as usize] = r.lane(input, index as u8);
        }
        Action::Replace(r.gather(moved[position].scalar, &lanes))
    });
}

/// Makes the move in one module: for a producer, it copies the consumer's arithmetic.
struct Copier<'a> {
    original: &'a Module,
    graph: &'a Graph,
    varyings: &'a [Varying],
    side: usize,
    id: ModuleId,
}

impl Copier<'_> {
    /// Declares a varying for each moved value.
    fn declare(&self, module: &mut Module, moved: &[Moved], names: &[Name]) -> Vec<VariableId> {
        let mut declarations = Declarations::default();
        let mut variables = Vec::new();
        for (moved, name) in moved.iter().zip(names) {
            let model = self.source(moved.model);
            let width = declared_width(&moved.class, moved.lanes.count());
            let ty = Type::vector(moved.scalar, width);
            variables.push(declarations.add(module, model, name, ty, moved.class.0[self.side]));
        }
        declarations.list(module);
        variables
    }

    fn source(&self, varying: usize) -> VariableId {
        let port = self.varyings[varying].port(self.id);
        port.expect("every module declares a source").variable
    }

    fn store(&self, builder: &mut Builder, moved: &[Moved], variables: &[VariableId]) {
        let mut copies = HashMap::new();
        for (moved, &variable) in moved.iter().zip(variables) {
            let whole = self.copy(builder, moved.value, &mut copies);
            let place = builder.place_of(variable);
            let value = builder.swizzle(whole, moved.lanes.swizzle());
            builder.store_masked(place, Mask::first(moved.lanes.count()), value);
        }
    }

    fn copy(
        &self,
        builder: &mut Builder,
        value: Value,
        copies: &mut HashMap<Value, Value>,
    ) -> Value {
        if let Some(&copy) = copies.get(&value) {
            return copy;
        }
        let (original, inst) = (self.original, self.original[value]);
        let copy = match (self.graph.origin(value), original.constant(value)) {
            (_, Some(bits)) => builder.add_constant(inst.ty, bits),
            (Some(Origin::Input { varying, path, .. }), _) => {
                edit::load(builder, self.source(*varying), None, path)
            }
            (Some(Origin::Uniform(variables)), _) => builder.load_variable(variables[self.side]),
            _ if matches!(inst.op, Op::Unused | Op::Uninitialized) => {
                builder.leaf(inst.op, inst.ty)
            }
            _ => {
                let mut operands = original.operands(value).to_vec();
                for operand in &mut operands {
                    *operand = self.copy(builder, *operand, copies);
                }
                builder.span = inst.span;
                builder.exactness = inst.exactness;
                builder.build(inst.op, inst.ty, inst.precision, &operands)
            }
        };
        copies.insert(value, copy);
        copy
    }
}
