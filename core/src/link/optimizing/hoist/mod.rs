//! Moves arithmetic from the fragment stage to the previous stage, where it runs once for each
//! vertex. The result reaches the fragment stage in a new varying.
//!
//! # What can move
//!
//! That depends on a value's [`Rate`](crate::ir::Rate), in the lattice of the uniformity analysis:
//!
//! - `Flat`: any arithmetic on flat inputs and uniforms gives the same result in both stages.
//! - `Affine`: interpolation is linear, so interpolating `a * x + b` gives `a * x + b` of the
//!   interpolated `x`, up to rounding. The coefficients must be constants, or uniforms that both
//!   stages share. A flat input will not do: the fragment stage gets it from one vertex, whereas
//!   each vertex would use its own.
//! - `Varying`: it stays.
//!
//! Operations that are invariant, have a reduced precision or feed a sum that cancels also stay.
//!
//! # The steps
//!
//! 1. [`graph`] collects the values that could move, and what they depend on.
//! 2. [`choose`] picks the ones that save work without taking another varying slot.
//! 3. This file copies their arithmetic to the previous stage, and declares the varyings.
//!
//! # An example
//!
//! ```text
//! vec2 size = rect.zw - rect.xy;     Flat: it moves, and two components replace the four of `rect`
//! vec2 at = uv * scale + 0.5;        Affine: it moves, and takes the place of `uv`
//! color = vec4(at * size, 0, 1);     Affine times Flat is Varying: it stays
//! ```

mod choose;
mod graph;

use crate::arena::Map;
use crate::ir::{Action, Builder, Mask, Module, Rewriter, Value, VariableId};
use crate::language::{Name, Stage, Type};
use crate::link::interface::{ModuleId, Varying, edit};
use crate::link::packing::pack::{Declarations, blocker_of_all};
use crate::link::packing::plan::{Plan, declared_width};
use crate::link::{Link, Linker};
use choose::{Choice, Moved};
use graph::{Graph, Origin};

/// A program with more varying slots than this is left alone, to bound the search. It is twice what
/// any driver accepts.
const MAX_SLOTS: usize = 64;

pub fn run(linker: &mut Linker, link: &Link) {
    let (Stage::Fragment, &[consumer]) = (link.consumer, link.boundary.consumers.as_slice()) else {
        return;
    };
    // Arithmetic under an `#if` that is decided at run time would also run in the configurations
    // that do not need it.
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
    let graph = Graph::new(linker.modules, &link.boundary, &varyings);
    let Some(choice) = choose::choose(&graph, &varyings, link.rules) else {
        return;
    };
    let slots =
        |mut varyings: Vec<Varying>| Plan::new(&mut varyings, link.rules).slot_count(&varyings);
    if slots(choice.varyings_after(&varyings)) > slots(varyings.to_vec()) {
        return;
    }
    let has_room =
        |&id: &ModuleId| edit::can_add_at_emit_points(&linker.modules[id], choice.copied);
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
            edit::before_emit_points(module, &mut |builder| {
                copier.store(builder, &choice.moved, &variables)
            });
        }
    }
}

/// The name of the new varying for a moved value.
fn name_of(
    linker: &mut Linker,
    link: &Link,
    consumer: &Module,
    moved: &Moved,
    varyings: &[Varying],
) -> Name {
    let hint = consumer[moved.value].name;
    let hint = hint.map(|variable| consumer[variable].name.as_str());
    // The suggested name may be taken, as when the value is named after the output that it is
    // stored in.
    let parts = match hint.filter(|&hint| linker.names.is_free(hint)) {
        Some(hint) => vec![hint],
        None => vec!["from", &varyings[moved.model].name],
    };
    let name = linker.names.joined(link, &parts, "moved");
    linker.removal_log.pass_over(link, &name);
    name
}

/// Records for the report which components of the old varyings are no longer needed.
fn explain_freed(linker: &mut Linker, link: &Link, varyings: &[Varying], choice: &Choice) {
    let reason = format!("the arithmetic on it moved to the {} stage", link.producer);
    for (varying, live) in varyings.iter().zip(&choice.live) {
        for (leaf, &live) in varying.leaves.iter().zip(live) {
            let freed = leaf.live.without(live);
            linker.removal_log.note(link, leaf, freed, &reason);
        }
    }
}

/// Replaces each moved value in the fragment stage by a load of its new varying.
fn read_moved(module: &mut Module, moved: &[Moved], variables: &[VariableId]) {
    module.rewrite(&mut |r: &mut Rewriter, value: Value| {
        let Some(position) = moved.iter().position(|moved| moved.value == value) else {
            return Action::Keep;
        };
        let input = r.load_variable(variables[position]);
        // The components that are not passed are still computed, and become dead once their users
        // have been replaced too. If we made them `Unused` now, such a user could be folded away
        // before we reach it.
        let original = r.duplicate(value);
        let original = r.append(original);
        let lanes = r.lanes(original);
        Action::Replace(r.blend(lanes, moved[position].lanes, input))
    });
}

/// Applies the moves to one module. In a producer, it copies the arithmetic of the fragment stage.
struct Copier<'a> {
    /// The fragment stage, before any move.
    original: &'a Module,
    graph: &'a Graph,
    varyings: &'a [Varying],
    /// The position of this module among those of the boundary.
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

    /// This module's variable for one of the old varyings.
    fn source(&self, varying: usize) -> VariableId {
        let port = self.varyings[varying].port(self.id);
        port.expect("every module declares a source").variable
    }

    /// Computes each moved value, and stores it in its new varying.
    fn store(&self, builder: &mut Builder, moved: &[Moved], variables: &[VariableId]) {
        let mut copies = Map::default();
        for (moved, &variable) in moved.iter().zip(variables) {
            let whole = self.copy(builder, moved.value, &mut copies);
            let place = builder.place_of(variable);
            let value = builder.swizzle(whole, moved.lanes.swizzle());
            builder.store_masked(place, Mask::first(moved.lanes.count()), value);
        }
    }

    fn copy(&self, builder: &mut Builder, value: Value, copies: &mut Map<Value, Value>) -> Value {
        if let Some(&copy) = copies.get(&value) {
            return copy;
        }
        let (original, inst) = (self.original, self.original[value]);
        let copy = match (self.graph.origin(value), original.constant(value)) {
            (_, Some(bits)) => builder.add_constant(inst.ty, bits),
            (Some(Origin::Input(input)), _) => {
                edit::load(builder, self.source(input.varying), None, &input.path)
            }
            (Some(Origin::Uniform(variables)), _) => builder.load_variable(variables[self.side]),
            _ if inst.op.is_missing() => builder.leaf(inst.op, inst.ty),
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
