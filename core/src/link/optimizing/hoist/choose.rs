//! Chooses the values to pass instead of their operands.
//!
//! The moves that save the most work for the components that they add come first, as long as they
//! need no further slot. A move is one value, or all that depend on one input, which frees it.

use std::cmp::Reverse;

use super::graph::{Carrier, Graph, Origin};
use crate::ir::{Mask, Value};
use crate::language::{Rectangle, SLOT_WIDTH, Scalar};
use crate::link::interface::{Class, Leaf, Varying};
use crate::link::packing::plan::{Pools, Rules, declared_width};
use crate::sort::{sort, sort_by_key};

/// Interpolating one more component costs about as much as this many operations.
const INTERPOLATION_COST: usize = 2;

/// Some lanes of a value, which become a varying.
pub struct Moved {
    pub value: Value,
    pub lanes: Mask,
    pub class: Class,
    pub scalar: Scalar,
    /// A varying that the value comes from.
    pub model: usize,
    is_coordinate: bool,
}

pub struct Choice {
    pub moved: Vec<Moved>,
    /// How many nodes the producer has to compute.
    pub copied: usize,
    /// What stays live of each leaf of each varying.
    pub live: Vec<Vec<Mask>>,
}

impl Moved {
    fn varying(&self) -> Varying {
        let width = declared_width(&self.class, self.lanes.count());
        let leaf = Leaf {
            name: String::new(),
            path: Vec::new(),
            offset: 0,
            scalar: self.scalar,
            width,
            class: self.class.clone(),
            live: Mask::first(self.lanes.count()),
            is_coordinate: self.is_coordinate,
        };
        Varying {
            leaves: vec![leaf],
            rectangles: vec![Rectangle {
                width: width.into(),
                height: 1,
            }],
            is_exposed: true,
            ..Varying::default()
        }
    }
}

impl Choice {
    /// The varyings as the packer would then find them. Their order decides its plan, and a new
    /// one is declared just before its model.
    pub fn varyings_after(&self, varyings: &[Varying]) -> Vec<Varying> {
        let mut after = Vec::new();
        for (position, (varying, live)) in varyings.iter().zip(&self.live).enumerate() {
            let moved = self.moved.iter().filter(|moved| moved.model == position);
            after.extend(moved.map(Moved::varying));
            let mut varying = varying.clone();
            for (leaf, &live) in varying.leaves.iter_mut().zip(live) {
                leaf.live = live;
            }
            if varying.pack_blocker.is_some() || live.iter().any(|lanes| !lanes.is_empty()) {
                after.push(varying);
            }
        }
        after
    }
}

/// What follows from moving a set of nodes.
struct Outcome {
    is_moved: Vec<bool>,
    /// The lanes of each node that the fragment stage still needs.
    needed: Vec<Mask>,
    /// Whether it still reads each of [`Search::components`].
    is_read: Vec<bool>,
    /// The work of one fragment.
    cost: usize,
    /// The work that both stages now do.
    repeated: usize,
    copied: usize,
    components: usize,
    slots: usize,
}

impl Outcome {
    /// The work saved for each component added, in fixed point. A move that adds none counts as
    /// adding a quarter.
    fn merit_over(&self, before: &Outcome) -> usize {
        const ONE: usize = 64;
        let saved = before.cost - self.cost;
        let added = self.components.saturating_sub(before.components);
        let quarters = 4 * added + 1;
        ONE * saved / quarters
    }
}

struct Search<'a> {
    graph: &'a Graph,
    /// The pool of each component of the varyings that can be packed, and where each varying's
    /// components start in that list.
    components: Vec<usize>,
    starts: Vec<Option<usize>>,
    /// The components that loads outside the graph read.
    always_read: Vec<bool>,
    /// The pool of each node that has a carrier.
    node_pools: Vec<usize>,
    is_interpolated: Vec<bool>,
}

pub fn choose(graph: &Graph, varyings: &[Varying], rules: Rules) -> Option<Choice> {
    if graph.nodes.iter().all(|node| node.carrier.is_none()) {
        return None;
    }
    // No move is worth a float that then rides in an integer.
    let rules = Rules {
        has_bit_casts: false,
        ..rules
    };
    let search = Search::new(graph, varyings, rules);
    let start = search.outcome(vec![false; graph.nodes.len()]);
    let mut best: Option<Outcome> = None;
    while let Some(better) = search.round(best.as_ref().unwrap_or(&start), &start) {
        best = Some(better);
    }
    Some(search.choice(&best?, varyings))
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph, varyings: &'a [Varying], rules: Rules) -> Search<'a> {
        let mut pools = Pools::new(rules, std::iter::empty());
        let (mut components, mut starts, mut always_read) = (Vec::new(), Vec::new(), Vec::new());
        for varying in varyings {
            let can_be_freed = graph.has_every_load_of(varying);
            starts.push(varying.pack_blocker.is_none().then_some(components.len()));
            for leaf in varying
                .leaves
                .iter()
                .filter(|_| varying.pack_blocker.is_none())
            {
                let pool = pools.position(&leaf.class, leaf.scalar);
                components.extend((0..leaf.width).map(|_| pool));
                always_read
                    .extend((0..leaf.width).map(|lane| leaf.live.has(lane) && !can_be_freed));
            }
        }
        let mut pool_of = |carrier: &'a Carrier| pools.position(&carrier.class, carrier.scalar);
        let node_pools = graph
            .nodes
            .iter()
            .map(|node| node.carrier.as_ref().map_or(0, &mut pool_of))
            .collect();
        let is_interpolated = pools
            .pools
            .iter()
            .map(|pool| !pool.class.consumer().is_flat())
            .collect();
        Search {
            graph,
            components,
            starts,
            always_read,
            node_pools,
            is_interpolated,
        }
    }

    /// Ranks the moves, and makes each that is still worth it after the better ones.
    fn round(&self, current: &Outcome, start: &Outcome) -> Option<Outcome> {
        let mut ranked = Vec::new();
        for nodes in self.moves(current) {
            if let Some(next) = self.attempt(current, &nodes, start) {
                ranked.push((next.merit_over(current), nodes));
            }
        }
        sort_by_key(&mut ranked, |&(merit, _)| Reverse(merit));
        let mut best = None;
        for (_, nodes) in ranked {
            best = self
                .attempt(best.as_ref().unwrap_or(current), &nodes, start)
                .or(best);
        }
        best
    }

    /// The outcome of a move, if it saves work and costs no slot.
    fn attempt(&self, current: &Outcome, nodes: &[usize], start: &Outcome) -> Option<Outcome> {
        let mut is_moved = current.is_moved.clone();
        nodes.iter().for_each(|&node| is_moved[node] = true);
        let next = self.outcome(is_moved);
        let pays = next.cost < current.cost && next.repeated <= start.cost - next.cost;
        (pays && next.slots <= start.slots).then_some(next)
    }

    fn moves(&self, current: &Outcome) -> Vec<Vec<usize>> {
        let nodes = &self.graph.nodes;
        let is_open = |node: usize| !current.is_moved[node] && !current.needed[node].is_empty();
        let candidates =
            (0..nodes.len()).filter(|&node| is_open(node) && nodes[node].carrier.is_some());
        let mut moves: Vec<Vec<usize>> = candidates.map(|node| vec![node]).collect();
        moves.push(moves.concat());
        for source in 0..nodes.len() {
            let is_input = current.is_moved[source]
                || matches!(nodes[source].origin, Some(Origin::Input { .. }));
            if is_input && !current.needed[source].is_empty() {
                let mut dependents = self.dependents(source);
                dependents.retain(|&node| is_open(node) && nodes[node].carrier.is_some());
                moves.push(dependents);
            }
        }
        sort(&mut moves);
        moves.dedup();
        moves
    }

    fn dependents(&self, source: usize) -> Vec<usize> {
        let mut depends = vec![false; self.graph.nodes.len()];
        depends[source] = true;
        let mut found = Vec::new();
        for (position, node) in self.graph.nodes.iter().enumerate().skip(source + 1) {
            if node.operands.iter().any(|&(operand, _)| depends[operand]) {
                depends[position] = true;
                found.push(position);
            }
        }
        found
    }

    /// A moved node that nothing needs any more is no longer counted as moved.
    fn outcome(&self, mut is_moved: Vec<bool>) -> Outcome {
        let nodes = &self.graph.nodes;
        let (mut needed, mut is_copied) = (vec![Mask::NONE; nodes.len()], vec![false; nodes.len()]);
        let mut is_read = self.always_read.clone();
        let mut counts = vec![0usize; self.is_interpolated.len()];
        let (mut cost, mut repeated) = (0, 0);
        for (position, node) in nodes.iter().enumerate().rev() {
            needed[position] |= node.outside;
            let lanes = needed[position];
            is_moved[position] &= !lanes.is_empty();
            let stays = !lanes.is_empty() && !is_moved[position];
            is_copied[position] |= is_moved[position];
            for &(operand, used) in &node.operands {
                is_copied[operand] |= is_copied[position];
                needed[operand] |= if stays { used } else { Mask::NONE };
            }
            if is_moved[position] {
                counts[self.node_pools[position]] += lanes.count() as usize;
            } else if stays {
                cost += node.cost;
                repeated += if is_copied[position] { node.cost } else { 0 };
                self.mark_read(node.origin.as_ref(), lanes, &mut is_read);
            }
        }
        for (&pool, &is_read) in self.components.iter().zip(&is_read) {
            counts[pool] += usize::from(is_read);
        }
        let (mut components, mut slots) = (0, 0);
        for (&count, &is_interpolated) in counts.iter().zip(&self.is_interpolated) {
            components += count;
            slots += count.div_ceil(SLOT_WIDTH);
            cost += if is_interpolated {
                count * INTERPOLATION_COST
            } else {
                0
            };
        }
        Outcome {
            is_moved,
            needed,
            is_read,
            cost,
            repeated,
            copied: is_copied.iter().filter(|&&is_copied| is_copied).count(),
            components,
            slots,
        }
    }

    fn mark_read(&self, origin: Option<&Origin>, lanes: Mask, is_read: &mut [bool]) {
        if let Some(Origin::Input {
            varying,
            components,
            ..
        }) = origin
            && let Some(start) = self.starts[*varying]
        {
            for (lane, component) in components.clone().enumerate() {
                is_read[start + component] |= lanes == Mask::ALL || lanes.has(lane as u8);
            }
        }
    }

    fn choice(&self, outcome: &Outcome, varyings: &[Varying]) -> Choice {
        let mut moved = Vec::new();
        for (position, node) in self.graph.nodes.iter().enumerate() {
            if outcome.is_moved[position]
                && let Some(carrier) = &node.carrier
            {
                moved.push(Moved {
                    value: node.value,
                    lanes: outcome.needed[position],
                    class: carrier.class.clone(),
                    scalar: carrier.scalar,
                    model: carrier.model,
                    is_coordinate: node.is_coordinate,
                });
            }
        }
        let live_in = |leaf: &Leaf, start: Option<usize>| {
            let Some(start) = start else { return leaf.live };
            let mut live = Mask::NONE;
            for lane in
                (0..leaf.width).filter(|&lane| outcome.is_read[start + leaf.offset + lane as usize])
            {
                live |= Mask::lane(lane);
            }
            live
        };
        let of_varying = |(varying, &start): (&Varying, _)| {
            varying
                .leaves
                .iter()
                .map(|leaf| live_in(leaf, start))
                .collect()
        };
        Choice {
            moved,
            copied: outcome.copied,
            live: varyings.iter().zip(&self.starts).map(of_varying).collect(),
        }
    }
}
