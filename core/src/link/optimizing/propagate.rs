//! Replaces the read of an input with a constant, a uniform or another input that is known to equal
//! it.
//!
//! ```text
//! color = vec4(tint, 1.0);            color.a  =>  1.0
//! uv = st; detail = st;               detail   =>  uv
//! ```
//!
//! It is legal if the equality holds at every *emit point* of the previous stage: each `EmitVertex`
//! in a geometry stage, and each return from `main` in any other.

use std::mem::discriminant;

use super::uniforms::Counterparts;
use super::written;
use crate::arena::{Map, Table};
use crate::ir::{Bits, Builder, Lane, Mask, VariableId};
use crate::language::Stage;
use crate::link::interface::{Access, Component, ModuleId, PackBlocker, Varying, edit};
use crate::link::{Link, Linker};
use crate::sort::sort_by_key;

/// The value of a component at each emit point.
type History = Vec<Lane>;

/// What the consumer can read instead of a component.
#[derive(Clone, Copy, PartialEq)]
enum Equal {
    Constant(Bits),
    /// A component of one of the consumer's uniforms.
    Uniform(VariableId, u8),
    Component(Component),
}

pub fn run(linker: &mut Linker, link: &Link) {
    if link.producer == Stage::TessControl {
        return;
    }
    let varyings = link.varyings(linker.modules);
    let mut states = Vec::new();
    for &producer in &link.boundary.producers {
        let module = &linker.modules[producer];
        states.extend(written::at_emit_points(module, producer, &varyings));
    }
    let histories = histories(&varyings, &states);
    for &consumer in &link.boundary.consumers {
        let producer = &linker.modules[link.boundary.producers[0]];
        let uniforms = Counterparts::new(producer, &linker.modules[consumer]);
        let fixed = |origin| match origin {
            Lane::Constant(bits) => Some(Equal::Constant(bits)),
            Lane::Of(value, lane) if link.boundary.producers.len() == 1 => {
                Some(Equal::Uniform(uniforms.of_load(producer, value)?, lane))
            }
            _ => None,
        };
        let equals = equalities(&varyings, &histories, consumer, &fixed);
        if equals.is_empty() {
            continue;
        }
        if link.boundary.consumers.len() == 1 {
            explain(linker, link, &varyings, &equals);
        }
        substitute(linker, consumer, &varyings, &equals);
    }
}

fn substitute(
    linker: &mut Linker,
    consumer: ModuleId,
    varyings: &[Varying],
    equals: &[(Component, Equal)],
) {
    let variable = |component: Component| {
        let port = varyings[component.varying].port(consumer);
        port.expect("the consumer reads it").variable
    };
    let mut sources = Table::default();
    for &(component, _) in equals {
        sources[variable(component)] = Some(component.varying);
    }
    let equals: Map<Component, Equal> = equals.iter().copied().collect();
    let equal = |read: Component| equals.get(&read).copied().unwrap_or(Equal::Component(read));
    let lane = |builder: &mut Builder, access: &Access, component| match equal(component) {
        Equal::Constant(bits) => Lane::Constant(bits),
        Equal::Uniform(uniform, lane) => {
            let value = builder.load_variable(uniform);
            builder.lane(value, lane)
        }
        Equal::Component(read) => {
            let path = &read.leaf(varyings).path;
            let value = edit::load(builder, variable(read), access.vertex, path);
            builder.lane(value, read.lane)
        }
    };
    edit::replace_loads(linker.edit(consumer), varyings, &sources, &lane);
}

/// Adds the replaced components to the report.
fn explain(linker: &mut Linker, link: &Link, varyings: &[Varying], equals: &[(Component, Equal)]) {
    let is_alike = |(a, first): &(Component, Equal), (b, second): &(Component, Equal)| {
        a.is_in_leaf_of(b)
            && match (first, second) {
                (Equal::Component(a), Equal::Component(b)) => a.is_in_leaf_of(b),
                (a, b) => discriminant(a) == discriminant(b),
            }
    };
    let runs = equals.chunk_by(is_alike);
    for run in runs.filter(|run| !varyings[run[0].0.varying].is_exposed) {
        let (mut lanes, mut other_lanes) = (Mask::NONE, Mask::NONE);
        for (component, equal) in run {
            lanes |= Mask::lane(component.lane);
            if let Equal::Component(other) = equal {
                other_lanes |= Mask::lane(other.lane);
            }
        }
        let reason = match run[0].1 {
            Equal::Constant(_) => "it is constant".to_owned(),
            Equal::Uniform(..) => "it repeats a uniform that both stages use".to_owned(),
            Equal::Component(other) => {
                format!("it repeats {}", other.leaf(varyings).name_of(other_lanes))
            }
        };
        let leaf = run[0].0.leaf(varyings);
        linker.removal_log.note(link, leaf, lanes, &reason);
    }
}

/// Every component in the order of a [`written::State`].
fn components(varyings: &[Varying]) -> impl Iterator<Item = Component> {
    let mut all = Vec::new();
    for (varying, whole) in varyings.iter().enumerate() {
        for (leaf, part) in whole.leaves.iter().enumerate() {
            all.extend((0..part.width).map(|lane| Component::new(varying, leaf, lane)));
        }
    }
    all.into_iter()
}

fn is_read(varyings: &[Varying], component: Component, consumer: ModuleId) -> bool {
    let offset = component.leaf(varyings).offset + component.lane as usize;
    let port = varyings[component.varying].port(consumer);
    port.is_some_and(|port| port.usage.reads.iter().any(|read| read.contains(&offset)))
}

/// The components whose value is known at every emit point, with those values.
fn histories(varyings: &[Varying], states: &[written::State]) -> Vec<(Component, History)> {
    let or_zero = |lane| match lane {
        Lane::Uninitialized | Lane::Unused => Lane::Constant(0),
        known => known,
    };
    let mut histories = Vec::new();
    if states.is_empty() {
        return histories;
    }
    for (position, component) in components(varyings).enumerate() {
        let history = states.iter().map(|state| state[position].map(or_zero));
        let history = history.collect::<Option<History>>();
        histories.extend(history.map(|history| (component, history)));
    }
    histories
}

/// The components that the consumer reads and that can be replaced. For a value that is the same at
/// every emit point, `fixed` returns the constant or uniform that the consumer can use, if there is
/// one.
fn equalities(
    varyings: &[Varying],
    histories: &[(Component, History)],
    consumer: ModuleId,
    fixed: &dyn Fn(Lane) -> Option<Equal>,
) -> Vec<(Component, Equal)> {
    let mut read = Vec::from_iter(histories);
    read.retain(|(component, _)| is_read(varyings, *component, consumer));
    // Varyings that cannot be packed come first, so that their duplicates are replaced by them.
    sort_by_key(&mut read, |(component, _)| {
        varyings[component.varying].pack_blocker.is_none()
    });
    let (mut equals, mut seen) = (Vec::new(), Map::<&History, Vec<Component>>::default());
    for (component, history) in read {
        let (leaf, peers) = (component.leaf(varyings), seen.get_or_default(history));
        let is_alike = |peer: &&Component| {
            let other = peer.leaf(varyings);
            (&other.class, other.scalar) == (&leaf.class, leaf.scalar)
        };
        let is_fixed = history.iter().all(|&lane| lane == history[0]);
        let duplicate = || peers.iter().find(is_alike).copied().map(Equal::Component);
        match fixed(history[0]).filter(|_| is_fixed).or_else(duplicate) {
            Some(equal) => equals.push((*component, equal)),
            None if varyings[component.varying].pack_blocker == Some(PackBlocker::Conditional) => {}
            None => peers.push(*component),
        }
    }
    let all = equals.clone();
    equals.retain(|&(component, _)| can_replace(varyings, component, consumer, &all));
    equals
}

fn can_replace(
    varyings: &[Varying],
    component: Component,
    consumer: ModuleId,
    equals: &[(Component, Equal)],
) -> bool {
    let port = varyings[component.varying].port(consumer);
    match port.and_then(|port| port.usage.pack_blocker) {
        None => true,
        // A texture coordinate must remain a whole `vec2`. So it can be replaced only by two
        // constants, or by another whole `vec2`.
        Some(PackBlocker::TextureCoordinate) => {
            let equal = |lane| {
                let wanted = Component { lane, ..component };
                equals.iter().find(|(replaced, _)| *replaced == wanted)
            };
            match (equal(0), equal(1)) {
                (Some((_, Equal::Constant(_))), Some((_, Equal::Constant(_)))) => true,
                (Some(&(_, Equal::Component(x))), Some(&(_, Equal::Component(y)))) => {
                    x.leaf(varyings).width == 2 && x.lane == 0 && y == Component { lane: 1, ..x }
                }
                _ => false,
            }
        }
        Some(_) => false,
    }
}
