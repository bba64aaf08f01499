//! The part of a fragment stage that the stage before it could compute.

use std::ops::Range;

use crate::arena::Table;
use crate::ir::{Exactness, Lane, Mask, Module, Op, Value, VariableId};
use crate::language::{Math, Precision, Scalar};
use crate::link::interface::{
    Access, Boundary, Class, Modules, PackBlocker, Traits, Varying, coordinate_source,
    each_control_use, prefetched_coordinates,
};
use crate::link::optimizing::uniforms::Counterparts;
use crate::opt;
use crate::opt::exactness::cancel::feeding_cancelling_sums;

/// The search takes the square of the graph's size, so it looks at no more than this.
const MAX_NODES: usize = 400;

/// How a value changes across a primitive. Each of the last two names a leaf that it comes from,
/// by the positions of the varying and of the leaf.
#[derive(Clone, Copy, Debug)]
enum Rate {
    /// The same in both stages, for every vertex.
    Uniform,
    Flat(usize, usize),
    Affine(usize, usize),
}

/// What a load reads.
#[derive(Clone, Debug)]
pub enum Origin {
    Input {
        varying: usize,
        path: Vec<u32>,
        components: Range<usize>,
    },
    /// The uniform in each producer.
    Uniform(Vec<VariableId>),
}

/// The varying that could carry a value.
#[derive(Clone, Debug)]
pub struct Carrier {
    pub class: Class,
    pub scalar: Scalar,
    /// A varying that the value comes from.
    pub model: usize,
}

/// A load or a computation. Swizzles and vector constructors are seen through.
#[derive(Debug)]
pub struct Node {
    pub value: Value,
    pub origin: Option<Origin>,
    /// Earlier nodes, and the lanes of each that this one uses.
    pub operands: Vec<(usize, Mask)>,
    pub cost: usize,
    /// The lanes that code outside the graph uses.
    pub outside: Mask,
    pub carrier: Option<Carrier>,
    pub is_coordinate: bool,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    positions: Table<Value, Option<usize>>,
    /// The inputs that are also loaded outside the graph.
    loaded_outside: Table<VariableId, bool>,
}

impl Graph {
    pub fn new(modules: &Modules, boundary: &Boundary, varyings: &[Varying]) -> Graph {
        let producers: Vec<&Module> = boundary.producers.iter().map(|&id| &modules[id]).collect();
        let module = &modules[boundary.consumers[0]];
        let mut scan = Scan {
            module,
            uniforms: producers
                .iter()
                .map(|producer| Counterparts::new(module, producer))
                .collect(),
            producers,
            varyings,
            cancels: feeding_cancelling_sums(module, module.instructions()),
            rates: Table::default(),
            graph: Graph::default(),
        };
        for function in module.reachable_functions() {
            for &value in module.instructions_of(function) {
                scan.visit(value);
            }
            each_control_use(module, &module[function].body, &mut |value| {
                scan.use_outside(value)
            });
        }
        scan.graph
    }

    pub fn has_every_load_of(&self, varying: &Varying) -> bool {
        varying
            .inputs
            .iter()
            .all(|port| !self.loaded_outside[port.variable])
    }

    pub fn origin(&self, value: Value) -> Option<&Origin> {
        self.nodes[self.positions[value]?].origin.as_ref()
    }
}

struct Scan<'a> {
    module: &'a Module,
    producers: Vec<&'a Module>,
    /// For each producer.
    uniforms: Vec<Counterparts>,
    varyings: &'a [Varying],
    cancels: Table<Value, bool>,
    rates: Table<Value, Option<Rate>>,
    graph: Graph,
}

impl Scan<'_> {
    fn visit(&mut self, value: Value) {
        let module = self.module;
        if let Some(variable) = module.loaded(value) {
            if let Some((rate, origin)) = self.input(value).or_else(|| self.uniform(value)) {
                self.add(value, rate, Some(origin));
            } else {
                self.graph.loaded_outside[variable] = true;
            }
        } else if is_shuffle(module, value) {
            // Its users reach its lanes one by one.
            self.rates[value] = self.rate(value);
        } else if let Some(rate) = self
            .rate(value)
            .filter(|_| self.graph.nodes.len() < MAX_NODES)
        {
            self.add(value, rate, None);
        } else {
            for &operand in module.operands(value) {
                self.use_outside(operand);
            }
        }
        for node in self.held_by(value) {
            self.graph.nodes[node].carrier = None;
        }
        let source = coordinate_source(module, value);
        if let Some(node) = source.and_then(|source| self.graph.positions[source]) {
            self.graph.nodes[node].is_coordinate = true;
        }
    }

    /// The nodes that, as varyings, `user` would hold in slots of their own.
    fn held_by(&self, user: Value) -> Vec<usize> {
        let module = self.module;
        if module.op(user) == Op::Element && module.fixed_index(user).is_none() {
            let sources = self.sources(module.operand(user, 0), Mask::ALL);
            return sources.into_iter().map(|(node, _)| node).collect();
        }
        let coordinates = prefetched_coordinates(module, user);
        Vec::from_iter(coordinates.and_then(|coordinates| self.graph.positions[coordinates]))
    }

    fn add(&mut self, value: Value, rate: Rate, origin: Option<Origin>) {
        let cost = if keeps_bits(self.module, value) {
            0
        } else {
            opt::operations(self.module, value)
        };
        let operands = self.module.operands(value).iter();
        let node = Node {
            value,
            origin,
            operands: operands
                .flat_map(|&operand| self.sources(operand, Mask::ALL))
                .collect(),
            cost,
            outside: Mask::NONE,
            carrier: self.carrier(value, rate).filter(|_| cost > 0),
            is_coordinate: false,
        };
        self.rates[value] = Some(rate);
        self.graph.positions[value] = Some(self.graph.nodes.len());
        self.graph.nodes.push(node);
    }

    fn use_outside(&mut self, value: Value) {
        for (node, lanes) in self.sources(value, Mask::ALL) {
            self.graph.nodes[node].outside |= lanes;
        }
    }

    /// The nodes behind some lanes of a value.
    fn sources(&self, value: Value, lanes: Mask) -> Vec<(usize, Mask)> {
        let module = self.module;
        if !is_shuffle(module, value) {
            let all = module.ty(value).width().map_or(Mask::ALL, Mask::first);
            return Vec::from_iter(self.graph.positions[value].map(|node| (node, lanes & all)));
        }
        let mut sources = Vec::new();
        for lane in module.lanes(value) {
            if let Lane::Of(source, lane) = lane {
                sources.extend(self.sources(source, Mask::lane(lane)));
            }
        }
        sources
    }

    fn input(&self, load: Value) -> Option<(Rate, Origin)> {
        let (module, place) = (self.module, self.module.operand(load, 0));
        let variable = module.root(place);
        let is_loaded =
            |varying: &Varying| varying.inputs.iter().any(|port| port.variable == variable);
        let position = self.varyings.iter().position(is_loaded)?;
        let (varying, access) = (&self.varyings[position], Access::of(module, place));
        let is_plain =
            access.is_fixed && module.ty(load).shape().is_some() && !varying.leaves.is_empty();
        if !is_plain
            || varying.outputs.len() < self.producers.len()
            || varying.pack_blocker == Some(PackBlocker::Wide)
        {
            return None;
        }
        let (index, _) = varying.locate(access.components.start);
        let leaf = &varying.leaves[index];
        if !leaf
            .class
            .all(|traits| !traits.invariant && !traits.precise)
        {
            return None;
        }
        // At a vertex outside the picture, a low precision could overflow where no fragment did.
        let rate = if leaf.class.consumer().is_flat() {
            Rate::Flat(position, index)
        } else if leaf.class.all(Traits::has_full_precision) {
            Rate::Affine(position, index)
        } else {
            return None;
        };
        let depth = leaf.path.len() - usize::from(module.ty(load).is_matrix());
        let (path, components) = (leaf.path[..depth].to_vec(), access.components);
        Some((
            rate,
            Origin::Input {
                varying: position,
                path,
                components,
            },
        ))
    }

    fn uniform(&self, load: Value) -> Option<(Rate, Origin)> {
        let variables = self
            .uniforms
            .iter()
            .map(|shared| shared.of_load(self.module, load));
        Some((
            Rate::Uniform,
            Origin::Uniform(variables.collect::<Option<_>>()?),
        ))
    }

    fn rate(&self, value: Value) -> Option<Rate> {
        let module = self.module;
        if !self.can_run_in_producers(value) {
            return None;
        }
        let (mut result, mut affine) = (Rate::Uniform, Vec::new());
        for (position, &operand) in module.operands(value).iter().enumerate() {
            let is_literal = matches!(
                module.op(operand),
                Op::Constant(_) | Op::Unused | Op::Uninitialized
            );
            let is_basic = module
                .ty(operand)
                .scalar()
                .is_some_and(|scalar| !scalar.is_64_bit());
            let rate = if is_literal && is_basic {
                Rate::Uniform
            } else {
                self.rates[operand]?
            };
            affine.extend(matches!(rate, Rate::Affine(..)).then_some(position));
            result = match (result, rate) {
                (known, Rate::Uniform)
                | (Rate::Uniform, known)
                | (known @ Rate::Flat(..), Rate::Flat(..)) => known,
                (Rate::Affine(a, b), Rate::Affine(c, d))
                    if self.class(a, b) == self.class(c, d) =>
                {
                    result
                }
                _ => return None,
            };
        }
        let can_interpolate = !module[value].is_exact() && is_affine_in(module.op(value), &affine);
        (affine.is_empty() || can_interpolate).then_some(result)
    }

    fn can_run_in_producers(&self, value: Value) -> bool {
        let module = self.module;
        let is_offered = |producer: &&Module| {
            let is_as_new = !module.target.version.is_newer_than(producer.target.version);
            match module.op(value) {
                Op::Math(math) => {
                    let scalar = module.ty(module.operand(value, 0)).scalar();
                    is_as_new && scalar.is_some_and(|scalar| producer.may_introduce(math, scalar))
                }
                Op::Convert | Op::Select | Op::Swizzle(_) | Op::Construct | Op::Resize => is_as_new,
                Op::Element => module.constant(module.operand(value, 1)).is_some(),
                _ => false,
            }
        };
        let scalar = module.ty(value).scalar();
        matches!(
            scalar,
            Some(Scalar::Float | Scalar::Int | Scalar::Uint | Scalar::Bool)
        ) && !self.must_stay(value)
            && self.producers.iter().all(is_offered)
    }

    fn must_stay(&self, value: Value) -> bool {
        let inst = &self.module[value];
        // It may overflow at a vertex outside the picture, and a vertex stage may compute it wider.
        let is_reduced = inst.precision.is_reduced();
        let computes = !inst.op.is_move();
        computes && (is_reduced || self.cancels[value] || inst.exactness == Exactness::Invariant)
    }

    fn class(&self, varying: usize, leaf: usize) -> &Class {
        &self.varyings[varying].leaves[leaf].class
    }

    fn carrier(&self, value: Value, rate: Rate) -> Option<Carrier> {
        let (inst, is_es) = (self.module[value], self.module.target.version.is_es());
        let scalar = inst
            .ty
            .width()
            .and(inst.ty.scalar())
            .filter(|&scalar| scalar != Scalar::Bool)?;
        let (Rate::Flat(model, leaf) | Rate::Affine(model, leaf)) = rate else {
            return None;
        };
        let mut class = self.class(model, leaf).clone();
        if matches!(rate, Rate::Flat(..))
            && (class.consumer().precision != inst.precision || !class.all(Traits::is_flat))
        {
            let is_unknown = is_es && inst.precision == Precision::None;
            let precision = if is_unknown {
                Precision::High
            } else {
                inst.precision
            };
            let interpolation = class.consumer().interpolation;
            for traits in &mut class.0 {
                *traits = Traits {
                    precision,
                    interpolation,
                    ..*traits
                };
            }
        }
        Some(Carrier {
            class,
            scalar,
            model,
        })
    }
}

/// A swizzle, or the constructor of a vector.
fn is_shuffle(module: &Module, value: Value) -> bool {
    matches!(module.op(value), Op::Swizzle(_) | Op::Construct) && module.ty(value).width().is_some()
}

/// A cast that costs the GPU nothing. Packing makes these, and would undo one that moved.
fn keeps_bits(module: &Module, value: Value) -> bool {
    use Math::*;
    let is_integer = |value| matches!(module.ty(value).scalar(), Some(Scalar::Int | Scalar::Uint));
    match module.op(value) {
        Op::Convert => is_integer(value) && is_integer(module.operand(value, 0)),
        Op::Math(FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat) => true,
        _ => false,
    }
}

/// Whether an operation is affine in the operands at these positions, all together.
fn is_affine_in(op: Op, positions: &[usize]) -> bool {
    use Math::*;
    match op {
        Op::Math(Add | Sub | Neg | Radians | Degrees | Transpose) => true,
        Op::Math(Mul | MatrixProduct | Dot | Cross) => positions.len() == 1,
        Op::Math(Div) => positions == [0],
        Op::Math(Mix) => positions == [2] || !positions.contains(&2),
        _ => op.is_move(),
    }
}
