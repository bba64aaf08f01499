//! Runs one invocation of a stage, or one group of them, so that tests can compare a program before
//! and after a change.
//!
//! Arithmetic is that of constant folding. What comes from outside (inputs, uniforms, texels) is
//! made up from its name, so two modules that mean the same see the same.

mod arithmetic;
mod compare;
pub mod formula;
mod group;
mod intrinsics;
mod memory;
mod names;
mod world;

pub use compare::{Observed, Verdict};
pub use world::{Cell, Cells, World};

use super::fold::{self, Operand};
use super::{
    Bits, Block, Edge, Exit, FunctionId, FunctionKind, Label, Loop, Mask, Module, Op, Stmt, Switch,
    Value,
};
use crate::arena::{Handle, SparseTable, Table};
use crate::language::{Direction, Math, Scalar, Stage, Storage, Type};
use group::{Common, works_in_groups};
use memory::{Memory, Place};

const MAX_STEPS: u32 = 200_000;

/// What an invocation did.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The outputs at each `EmitVertex`; in other stages, those when `main` returned, if it did.
    pub vertices: Vec<Cells>,
    /// Buffers at the end, and the operands of each call with an effect.
    pub memory: Cells,
    /// What an invocation of a group wrote since the last barrier that it passed.
    common: Common,
}

impl Trace {
    /// The memory, and those outputs of each vertex whose names pass `test`, all under one prefix.
    pub fn cells(&self, prefix: &str, test: &dyn Fn(&str) -> bool) -> Cells {
        let memory = self.memory.iter();
        let mut cells: Cells = memory
            .map(|(name, cell)| ([prefix, " ", name].concat(), *cell))
            .collect();
        for (index, vertex) in self.vertices.iter().enumerate() {
            let outputs = vertex.iter().filter(|(name, _)| test(name));
            let prefix = format!("{prefix} {index}: ");
            cells.extend(outputs.map(|(name, cell)| ([&prefix[..], name].concat(), *cell)));
        }
        let (scalar, bits) = (Scalar::Uint, self.vertices.len() as Bits);
        cells.insert(format!("{prefix} count"), Cell { scalar, bits });
        cells
    }
}

/// The run proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inconclusive {
    /// GLSL leaves a result open, or it is infinite or NaN.
    Undefined,
    /// An index is out of range.
    OutOfRange,
    TooLong,
    /// It needs what the evaluator lacks, such as the length of a run-time array.
    Unsupported,
}

enum Flow {
    Jump(Label),
    Return(Vec<Bits>),
    Discard,
    FallThrough,
}

type Outcome<T> = Result<T, Inconclusive>;

pub fn evaluate(module: &Module, world: &World) -> Outcome<Trace> {
    if works_in_groups(module) {
        return group::evaluate(module, world);
    }
    let mut trace = run_invocation(module, world)?;
    trace.memory.append(&mut trace.common.buffers);
    Ok(trace)
}

fn run_invocation(module: &Module, world: &World) -> Outcome<Trace> {
    let mut machine = Machine {
        module,
        memory: Memory::new(module, world),
        values: SparseTable::default(),
        places: Table::default(),
        trace: Trace::default(),
        steps: 0,
        has_stopped: false,
    };
    for (id, variable) in module.variables.iter() {
        if let (Some(value), Storage::Private) = (variable.initializer, variable.storage) {
            let place = machine.memory.root(id);
            machine.store(place, Mask::ALL, value)?;
        }
    }
    if let Flow::Return(_) = machine.block(&module[module.main()].body)?
        && module.target.stage != Stage::Geometry
    {
        machine.trace.vertices.push(machine.memory.outputs());
    }
    machine.trace.common = machine.memory.common();
    Ok(machine.trace)
}

struct Machine<'a> {
    module: &'a Module,
    memory: Memory<'a>,
    values: SparseTable<Value, Vec<Bits>>,
    /// An index out of range is a fault only if the place is then used.
    places: Table<Value, Option<Outcome<Place>>>,
    trace: Trace,
    steps: u32,
    /// It was discarded, or waits at a barrier.
    has_stopped: bool,
}

impl Machine<'_> {
    fn block(&mut self, block: &Block) -> Outcome<Flow> {
        self.steps += 1 + block.stmts.len() as u32;
        if self.steps > MAX_STEPS {
            return Err(Inconclusive::TooLong);
        }
        for stmt in &block.stmts {
            let flow = match stmt {
                Stmt::Inst(value) => {
                    self.execute(*value)?;
                    if self.has_stopped {
                        return Ok(Flow::Discard);
                    }
                    continue;
                }
                Stmt::If(branch) => {
                    let holds = self.get(branch.condition)?[0] != 0;
                    self.block(branch.arm(holds))?
                }
                Stmt::Loop(repeat) => self.repeat(repeat)?,
                Stmt::Switch(switch) => self.switch(switch)?,
            };
            if !matches!(flow, Flow::Jump(label) if Some(label) == stmt.merge()) {
                return Ok(flow);
            }
        }
        match block.exit {
            Exit::Jump(edge) => self.jump(edge),
            Exit::Return(None) => Ok(Flow::Return(Vec::new())),
            Exit::Return(Some(value)) => Ok(Flow::Return(self.get(value)?.to_vec())),
            Exit::Discard => Ok(Flow::Discard),
            Exit::FallThrough => Ok(Flow::FallThrough),
            Exit::Unreachable => panic!("control reached an end that is marked unreachable"),
        }
    }

    fn jump(&mut self, edge: Edge) -> Outcome<Flow> {
        let edge = &self.module[edge];
        let args = self.get_all(&edge.args)?;
        for (&param, arg) in self.module[edge.target].params.iter().zip(args) {
            self.values[param] = arg;
        }
        Ok(Flow::Jump(edge.target))
    }

    fn repeat(&mut self, repeat: &Loop) -> Outcome<Flow> {
        let mut flow = self.jump(repeat.entry)?;
        let mut rounds = 0;
        loop {
            flow = match flow {
                Flow::Jump(label) if label == repeat.header => {
                    if repeat
                        .max_iterations
                        .is_some_and(|promised| rounds > promised)
                    {
                        return Err(Inconclusive::Undefined);
                    }
                    rounds += 1;
                    self.block(&repeat.body)?
                }
                Flow::Jump(label) if label == repeat.next => self.block(&repeat.continuing)?,
                other => return Ok(other),
            };
        }
    }

    fn switch(&mut self, switch: &Switch) -> Outcome<Flow> {
        let selector = self.get(switch.selector)?[0];
        let mut position = switch.case_for(Some(selector));
        loop {
            match self.block(&switch.cases[position].body)? {
                Flow::FallThrough => position += 1,
                other => return Ok(other),
            }
        }
    }

    /// A floating value is computed when it is first needed.
    fn get(&mut self, value: Value) -> Outcome<&[Bits]> {
        let module = self.module;
        if let Some(bits) = module.constant(value) {
            return Ok(bits);
        }
        if module.is_floating(value) && self.values[value].is_empty() {
            let ty = module.ty(value);
            self.values[value] = match module.op(value) {
                Op::Uninitialized => self.filled(ty, 0)?,
                // Harmless as an operand, but noticed if it is ever looked at.
                Op::Unused => {
                    self.filled(ty, ty.scalar().map_or(1, |s| fold::from_number(s, 77.0)))?
                }
                _ => self.compute(value)?,
            };
        }
        Ok(&self.values[value])
    }

    fn get_all(&mut self, values: &[Value]) -> Outcome<Vec<Vec<Bits>>> {
        let copy = |&value: &Value| Ok(self.get(value)?.to_vec());
        values.iter().map(copy).collect()
    }

    fn filled(&self, ty: Type, bits: Bits) -> Outcome<Vec<Bits>> {
        let count = self.module.types.components(ty);
        Ok(vec![bits; count.ok_or(Inconclusive::Unsupported)?])
    }

    fn place(&mut self, value: Value) -> Outcome<Place> {
        match self.module.op(value) {
            Op::Variable(variable) => Ok(self.memory.root(variable)),
            _ => self.places[value].expect("a place is defined before it is used"),
        }
    }

    fn load(&mut self, place: Value) -> Outcome<Vec<Bits>> {
        let place = self.place(place)?;
        self.memory.load(place)
    }

    fn store(&mut self, place: Place, mask: Mask, value: Value) -> Outcome<()> {
        let bits = self.get(value)?.to_vec();
        self.memory.store(place, mask, &bits)
    }

    fn execute(&mut self, value: Value) -> Outcome<()> {
        let (module, operands) = (self.module, self.module.operands(value));
        self.values[value] = match module.op(value) {
            Op::FieldPlace(index) => return self.narrow_place(value, index.into()),
            Op::ElementPlace => {
                let index = self.get(operands[1])?[0];
                return self.narrow_place(value, index);
            }
            Op::CombineSampler => {
                self.places[value] = Some(self.place(operands[0]));
                return Ok(());
            }
            Op::Load => self.load(operands[0])?,
            Op::Argument(param) => {
                let place = self.memory.root(param);
                self.memory.load(place)?
            }
            Op::Store(mask) => {
                self.check_range(operands[0], operands[1])?;
                let place = self.place(operands[0])?;
                return self.store(place, mask, operands[1]);
            }
            Op::Call(function) => self.call(function, operands)?,
            Op::CallSubroutine => {
                let function = self.chosen_subroutine(operands[0])?;
                self.call(function, &operands[1..])?
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, value)?,
            _ => self.compute(value)?,
        };
        self.reduce_precision(value)
    }

    fn has_16_bits(&self, value: Value) -> bool {
        let inst = &self.module[value];
        let scalar = self.module.types.innermost(inst.ty).scalar();
        self.memory.world.is_harsh && inst.precision.is_reduced() && scalar == Some(Scalar::Float)
    }

    /// A `mediump` variable need not hold more than 16 bits do, even if nothing reads it there.
    fn check_range(&mut self, place: Value, value: Value) -> Outcome<()> {
        let world = self.memory.world;
        if world.overflow_spreads || !self.has_16_bits(place) {
            return Ok(());
        }
        let fits = |&bits: &Bits| {
            world
                .halved(fold::number(Scalar::Float, bits), 0)
                .is_finite()
        };
        if self.get(value)?.iter().all(fits) {
            Ok(())
        } else {
            Err(Inconclusive::Undefined)
        }
    }

    fn reduce_precision(&mut self, value: Value) -> Outcome<()> {
        let world = self.memory.world;
        if !self.has_16_bits(value) {
            return Ok(());
        }
        let first_site = u64::from(self.steps) << 12 ^ (value.index() as u64) << 4;
        for (site, bits) in (first_site..).zip(&mut self.values[value]) {
            let half = world.halved(fold::number(Scalar::Float, *bits), site);
            if !half.is_finite() && !world.overflow_spreads {
                return Err(Inconclusive::Undefined);
            }
            *bits = fold::from_number(Scalar::Float, half);
        }
        Ok(())
    }

    fn narrow_place(&mut self, value: Value, index: Bits) -> Outcome<()> {
        let (base, index) = (self.module.operand(value, 0), index as u32);
        let place = match self.module.element_count(base) {
            Some(count) if index >= count => Err(Inconclusive::OutOfRange),
            _ => self
                .place(base)
                .and_then(|whole| self.memory.part(whole, index)),
        };
        self.places[value] = Some(place);
        Ok(())
    }

    fn compute(&mut self, value: Value) -> Outcome<Vec<Bits>> {
        let (module, op, ty) = (self.module, self.module.op(value), self.module.ty(value));
        match op {
            Op::Limit(name) => {
                return self.filled(ty, 8 + self.memory.world.hash(name.name(), 0) % 8);
            }
            Op::Open(test) => {
                let liking = |name: &str| self.memory.world.hash(name, 0) as usize;
                let host = module
                    .configurations
                    .conditions
                    .configuration_with(module.configurations.set, liking);
                return self.filled(ty, host.is_some_and(|host| host.is_in(test)).into());
            }
            Op::Specialization(id) => return self.get(module[id].value()).map(<[Bits]>::to_vec),
            Op::ArrayLength => return Err(Inconclusive::Unsupported),
            _ => {}
        }
        for &operand in module.operands(value) {
            self.get(operand)?;
        }
        let operand = |&value: &Value| Operand {
            ty: module.ty(value),
            bits: module.constant(value).unwrap_or(&self.values[value]),
        };
        let operands: Vec<Operand> = module.operands(value).iter().map(operand).collect();
        let result = match op {
            Op::Math(math) if ty.is_float() && !math.has_fixed_precision() => {
                self.float_math(math, ty, &operands)
            }
            _ => fold::apply(&module.types, op, ty, &operands),
        };
        result.ok_or(match op {
            Op::Element => Inconclusive::OutOfRange,
            _ => Inconclusive::Undefined,
        })
    }

    /// Gives nothing for a result that is infinite or NaN, unless those spread.
    fn float_math(&self, math: Math, ty: Type, operands: &[Operand]) -> Option<Vec<Bits>> {
        let (world, scalar) = (self.memory.world, ty.scalar()?);
        let apply = |operands: &[Operand]| {
            let result = fold::apply(&self.module.types, Op::Math(math), ty, operands)?;
            let is_finite = |&bits: &Bits| fold::number(scalar, bits).is_finite();
            (world.overflow_spreads || result.iter().all(is_finite)).then_some(result)
        };
        if world.jitter == 0 {
            return apply(operands);
        }
        let mut site = u64::from(self.steps) << 6;
        let mut jitter = |bits: &[Bits]| -> Vec<Bits> {
            let moved = |&bits: &Bits| {
                site += 1;
                world.jittered(scalar, bits, site)
            };
            bits.iter().map(moved).collect()
        };
        if math.is_componentwise() && math != Math::Mix {
            return Some(jitter(&apply(operands)?));
        }
        // A sum inside the operation may cancel, which only a change to its terms brings out.
        let terms: Vec<Vec<Bits>> = operands.iter().map(|term| jitter(term.bits)).collect();
        let moved = operands.iter().zip(&terms);
        let moved = moved.map(|(&operand, bits)| Operand { bits, ..operand });
        Some(jitter(&apply(&moved.collect::<Vec<_>>())?))
    }

    /// The host chooses by the names of the uniform and of the functions.
    fn chosen_subroutine(&mut self, uniform: Value) -> Outcome<FunctionId> {
        let place = self.place(uniform)?;
        let name = self.memory.name(place, 0);
        let is_wanted = |&id| Type::Subroutine(id) == self.module.ty(uniform);
        let functions = self.module.functions.iter();
        let fitting = functions.filter(|(_, function)| match &function.kind {
            FunctionKind::Subroutine(types, _) => types.iter().any(is_wanted),
            _ => false,
        });
        let world = self.memory.world;
        let chosen = fitting.min_by_key(|(_, own)| world.hash(&format!("{name} {}", own.name), 0));
        chosen.map(|(id, _)| id).ok_or(Inconclusive::Unsupported)
    }

    fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Outcome<Vec<Bits>> {
        let module = self.module;
        if !module[callee].has_body() {
            return Err(Inconclusive::Unsupported);
        }
        let mut written_back = Vec::new();
        for (&param, &argument) in module[callee].params.iter().zip(arguments) {
            let ty = module[param].ty;
            let bits = match module[param].storage {
                _ if module.types.contains_opaque(ty) => {
                    let place = self.place(argument)?;
                    self.memory.alias(param, place);
                    continue;
                }
                Storage::Parameter(Direction::In) => self.get(argument)?.to_vec(),
                Storage::Parameter(Direction::InOut) => self.load(argument)?,
                _ => self.filled(ty, 0)?,
            };
            let own = self.memory.root(param);
            self.memory.store(own, Mask::ALL, &bits)?;
            if module[param].storage != Storage::Parameter(Direction::In) {
                written_back.push((own, self.place(argument)?));
            }
        }
        let Flow::Return(result) = self.block(&module[callee].body)? else {
            self.has_stopped = true;
            return Ok(Vec::new());
        };
        for (param, argument) in written_back {
            let bits = self.memory.load(param)?;
            self.memory.store(argument, Mask::ALL, &bits)?;
        }
        Ok(result)
    }
}
