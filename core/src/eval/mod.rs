//! An interpreter for the IR, with which tests compare a program before and after a change. It runs
//! one invocation of a stage, or one group of invocations.
//!
//! It shares its arithmetic with constant folding. Each value that comes from outside the shader (an
//! input, a uniform, a texel) is derived from a hash of its name. So two modules that use the same
//! names get the same values.

mod arithmetic;
mod compare;
mod group;
mod intrinsics;
mod memory;
mod names;
mod pipeline;
mod world;

pub use compare::{Observed, Verdict};
pub use pipeline::Pipeline;
pub use world::{Cell, Cells, World};

use crate::arena::{Handle, SparseTable, Table};
use crate::ir::fold::{self, Operand};
use crate::ir::{
    Bits, Block, Edge, Exit, FunctionId, FunctionKind, Label, Loop, Mask, Module, Op, Stmt, Switch,
    Value,
};
use crate::language::{Direction, Math, Precision, Scalar, Stage, Storage, Type};
use group::{GroupMemory, works_in_groups};
use memory::{Memory, Place};

const MAX_STEPS: u32 = 200_000;

/// What an invocation did.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// In a geometry stage, the outputs at each `EmitVertex`. In any other stage, the outputs when
    /// `main` returned, or nothing if the invocation stopped before that.
    pub vertices: Vec<Cells>,
    /// The final contents of buffers, and the operands of each built-in call that has a side effect.
    pub memory: Cells,
    /// What an invocation of a group wrote since the last barrier that it passed.
    group_memory: GroupMemory,
}

impl Trace {
    /// Flattens the trace into one map, whose names start with `prefix`. It has all of the memory,
    /// and the outputs whose names pass `test`.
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

/// Why a run has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inconclusive {
    /// The result of an operation is undefined in GLSL, or is infinite or NaN.
    Undefined,
    /// An index is out of range.
    OutOfRange,
    TooLong,
    /// The shader asks for the length of a run-time array, which only the application knows.
    UnknownLength,
    /// The shader needs something else that the evaluator lacks.
    Unsupported,
}

/// How control leaves a block.
enum Transfer {
    Jump(Label),
    Return(Vec<Bits>),
    Discard,
    FallThrough,
}

pub type Evaluated<T> = Result<T, Inconclusive>;

pub fn evaluate(module: &Module, world: &World) -> Evaluated<Trace> {
    if works_in_groups(module) {
        return group::evaluate(module, world);
    }
    let mut trace = run_invocation(module, world)?;
    trace.memory.append(&mut trace.group_memory.buffers);
    Ok(trace)
}

fn run_invocation(module: &Module, world: &World) -> Evaluated<Trace> {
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
            let (place, bits) = (machine.memory.root(id), machine.get(value)?.to_vec());
            machine.memory.store(place, Mask::ALL, &bits)?;
        }
    }
    if let Transfer::Return(_) = machine.block(&module[module.main()].body)?
        && module.target.stage != Stage::Geometry
    {
        machine.trace.vertices.push(machine.memory.outputs());
    }
    machine.trace.group_memory = machine.memory.group_memory();
    Ok(machine.trace)
}

/// An arbitrary number for a value that should never be used. It changes the result if it is.
fn conspicuous(scalar: Scalar) -> Bits {
    fold::from_number(scalar, 77.0)
}

/// The state of one invocation.
struct Machine<'a> {
    module: &'a Module,
    memory: Memory<'a>,
    values: SparseTable<Value, Vec<Bits>>,
    /// An index out of range is a fault only if the place is then used.
    places: Table<Value, Option<Evaluated<Place>>>,
    trace: Trace,
    steps: u32,
    /// The invocation was discarded, or is waiting at a barrier.
    has_stopped: bool,
}

impl Machine<'_> {
    fn block(&mut self, block: &Block) -> Evaluated<Transfer> {
        self.steps += 1 + block.stmts.len() as u32;
        if self.steps > MAX_STEPS {
            return Err(Inconclusive::TooLong);
        }
        for stmt in &block.stmts {
            let flow = match stmt {
                Stmt::Inst(value) => {
                    self.execute(*value)?;
                    if self.has_stopped {
                        return Ok(Transfer::Discard);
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
            if !matches!(flow, Transfer::Jump(label) if Some(label) == stmt.merge()) {
                return Ok(flow);
            }
        }
        match block.exit {
            Exit::Jump(edge) => self.jump(edge),
            Exit::Return(None) => Ok(Transfer::Return(Vec::new())),
            Exit::Return(Some(value)) => Ok(Transfer::Return(self.get(value)?.to_vec())),
            Exit::Discard => Ok(Transfer::Discard),
            Exit::FallThrough => Ok(Transfer::FallThrough),
            Exit::Unreachable => panic!("control reached an end that is marked unreachable"),
        }
    }

    fn jump(&mut self, edge: Edge) -> Evaluated<Transfer> {
        let edge = &self.module[edge];
        let args = self.get_all(&edge.args)?;
        for (&param, arg) in self.module[edge.target].params.iter().zip(args) {
            self.values[param] = arg;
        }
        Ok(Transfer::Jump(edge.target))
    }

    fn repeat(&mut self, repeat: &Loop) -> Evaluated<Transfer> {
        let mut flow = self.jump(repeat.entry)?;
        let mut iterations = 0;
        loop {
            flow = match flow {
                Transfer::Jump(label) if label == repeat.header => {
                    if iterations > repeat.max_iterations.unwrap_or(u32::MAX) {
                        return Err(Inconclusive::Undefined);
                    }
                    iterations += 1;
                    self.block(&repeat.body)?
                }
                Transfer::Jump(label) if label == repeat.next => self.block(&repeat.continuing)?,
                other => return Ok(other),
            };
        }
    }

    fn switch(&mut self, switch: &Switch) -> Evaluated<Transfer> {
        let selector = self.get(switch.selector)?[0];
        let mut position = switch.case_for(Some(selector));
        loop {
            match self.block(&switch.cases[position].body)? {
                Transfer::FallThrough => position += 1,
                other => return Ok(other),
            }
        }
    }

    /// A value that belongs to no block, such as a constant expression, is computed at its first use.
    fn get(&mut self, value: Value) -> Evaluated<&[Bits]> {
        let module = self.module;
        if let Some(bits) = module.constant(value) {
            return Ok(bits);
        }
        if module.is_floating(value) && self.values[value].is_empty() {
            self.values[value] = self.compute(value)?;
        }
        Ok(&self.values[value])
    }

    fn get_all(&mut self, values: &[Value]) -> Evaluated<Vec<Vec<Bits>>> {
        let copy = |&value: &Value| Ok(self.get(value)?.to_vec());
        values.iter().map(copy).collect()
    }

    fn filled(&self, ty: Type, bits: Bits) -> Evaluated<Vec<Bits>> {
        let count = self.module.types.components(ty);
        Ok(vec![bits; count.ok_or(Inconclusive::Unsupported)?])
    }

    fn place(&mut self, value: Value) -> Evaluated<Place> {
        match self.module.op(value) {
            Op::Variable(variable) => Ok(self.memory.root(variable)),
            _ => self.places[value].expect("a place is defined before it is used"),
        }
    }

    fn load(&mut self, place: Value) -> Evaluated<Vec<Bits>> {
        let place = self.place(place)?;
        self.memory.load(place)
    }

    fn store(&mut self, place: Value, mask: Mask, bits: &[Bits]) -> Evaluated<()> {
        self.check_range(self.module.ty(place), self.module[place].precision, bits)?;
        let place = self.place(place)?;
        self.memory.store(place, mask, bits)
    }

    fn execute(&mut self, value: Value) -> Evaluated<()> {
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
                let bits = self.get(operands[1])?.to_vec();
                return self.store(operands[0], mask, &bits);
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

    fn has_16_bits(&self, ty: Type, precision: Precision) -> bool {
        let scalar = self.module.types.innermost(ty).scalar();
        self.memory.world.is_harsh && precision.is_reduced() && scalar == Some(Scalar::Float)
    }

    /// Putting a value that overflows 16 bits in a `mediump` variable or parameter is undefined, even
    /// if this stage never reads it back.
    fn check_range(&self, ty: Type, precision: Precision, components: &[Bits]) -> Evaluated<()> {
        let world = self.memory.world;
        let overflows = |&bits: &Bits| {
            let half = world.halved(fold::number(Scalar::Float, bits), 0);
            !half.is_finite()
        };
        let is_checked = !world.undefined_spreads && self.has_16_bits(ty, precision);
        if is_checked && components.iter().any(overflows) {
            return Err(Inconclusive::Undefined);
        }
        Ok(())
    }

    fn reduce_precision(&mut self, value: Value) -> Evaluated<()> {
        let world = self.memory.world;
        if !self.has_16_bits(self.module.ty(value), self.module[value].precision) {
            return Ok(());
        }
        let first_site = u64::from(self.steps) << 12 ^ (value.index() as u64) << 4;
        for (site, bits) in (first_site..).zip(&mut self.values[value]) {
            let half = world.halved(fold::number(Scalar::Float, *bits), site);
            if !half.is_finite() && !world.undefined_spreads {
                return Err(Inconclusive::Undefined);
            }
            *bits = fold::from_number(Scalar::Float, half);
        }
        Ok(())
    }

    fn narrow_place(&mut self, value: Value, index: Bits) -> Evaluated<()> {
        let (base, index) = (self.module.operand(value, 0), index as u32);
        let count = self.module.element_count(base);
        let place = (self.place(base)).and_then(|whole| self.memory.part(whole, index, count));
        self.places[value] = Some(place);
        Ok(())
    }

    fn compute(&mut self, value: Value) -> Evaluated<Vec<Bits>> {
        let (module, op, ty) = (self.module, self.module.op(value), self.module.ty(value));
        match op {
            Op::Limit(name) => {
                return self.filled(ty, 8 + self.memory.world.hash(name.name(), 0) % 8);
            }
            Op::Open(test) => {
                let preference = |name: &str| self.memory.world.hash(name, 0) as usize;
                let (conditions, set) =
                    (&module.configurations.conditions, module.configurations.set);
                let chosen = conditions.configuration_with(set, preference);
                return self.filled(ty, chosen.is_some_and(|chosen| chosen.is_in(test)).into());
            }
            Op::Specialization(id) => return self.get(module[id].value()).map(<[Bits]>::to_vec),
            Op::Uninitialized => return self.filled(ty, 0),
            Op::Unused => return self.filled(ty, ty.scalar().map_or(1, conspicuous)),
            Op::ArrayLength => return Err(Inconclusive::UnknownLength),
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
        match (result, op) {
            (Some(result), _) => Ok(result),
            (None, Op::Element) => Err(Inconclusive::OutOfRange),
            (None, _) if self.memory.world.undefined_spreads => {
                Ok(self.poisoned(op, ty, &operands))
            }
            (None, _) => Err(Inconclusive::Undefined),
        }
    }

    /// A result for an undefined operation that is likely to show if it is used. The components that
    /// are defined keep their values.
    fn poisoned(&self, op: Op, ty: Type, operands: &[Operand]) -> Vec<Bits> {
        let shape = ty.shape().expect("only arithmetic can be undefined");
        let poison = if shape.scalar.is_float() {
            fold::from_number(shape.scalar, f64::NAN)
        } else {
            conspicuous(shape.scalar)
        };
        let scalar_of = |ty: Type| ty.scalar().map_or(ty, |scalar| Type::vector(scalar, 1));
        let component = |index: usize| {
            let operands = operands.iter().map(|operand| Operand {
                ty: scalar_of(operand.ty),
                bits: &operand.bits[index % operand.bits.len()..][..1],
            });
            let operands: Vec<Operand> = operands.collect();
            fold::apply(&self.module.types, op, scalar_of(ty), &operands).map_or(poison, |x| x[0])
        };
        match op {
            Op::Math(math) if !math.is_componentwise() => vec![poison; shape.components()],
            _ => (0..shape.components()).map(component).collect(),
        }
    }

    /// Returns `None` for a result that is infinite or NaN, unless [`World::undefined_spreads`].
    fn float_math(&self, math: Math, ty: Type, operands: &[Operand]) -> Option<Vec<Bits>> {
        let (world, scalar) = (self.memory.world, ty.scalar()?);
        let apply = |operands: &[Operand]| {
            let result = fold::apply(&self.module.types, Op::Math(math), ty, operands)?;
            let is_finite = |&bits: &Bits| fold::number(scalar, bits).is_finite();
            (world.undefined_spreads || result.iter().all(is_finite)).then_some(result)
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
        // An operation such as `dot` has a sum inside it, whose terms may cancel. An error on the
        // small result would hide how sensitive that is, so the operands get errors too.
        let terms: Vec<Vec<Bits>> = operands.iter().map(|term| jitter(term.bits)).collect();
        let moved = operands.iter().zip(&terms);
        let moved = moved.map(|(&operand, bits)| Operand { bits, ..operand });
        Some(jitter(&apply(&moved.collect::<Vec<_>>())?))
    }

    /// Stands in for the application's choice of subroutine. It depends only on the names of the
    /// uniform and of the functions, so it is the same before and after a change.
    fn chosen_subroutine(&mut self, uniform: Value) -> Evaluated<FunctionId> {
        let place = self.place(uniform)?;
        let name = self.memory.name(place, 0);
        let is_wanted = |&id| Type::Subroutine(id) == self.module.ty(uniform);
        let functions = self.module.functions.iter();
        let fitting = functions.filter(|(_, function)| match &function.kind {
            FunctionKind::Subroutine(types, _) => types.iter().any(is_wanted),
            _ => false,
        });
        let world = self.memory.world;
        let chosen = fitting.min_by_key(|(_, f)| world.hash(&format!("{name} {}", f.name), 0));
        chosen.map(|(id, _)| id).ok_or(Inconclusive::Unsupported)
    }

    fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Evaluated<Vec<Bits>> {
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
            self.check_range(ty, module[param].qualifiers.precision, &bits)?;
            let param_place = self.memory.root(param);
            self.memory.store(param_place, Mask::ALL, &bits)?;
            if module[param].storage != Storage::Parameter(Direction::In) {
                written_back.push((param_place, argument));
            }
        }
        let Transfer::Return(result) = self.block(&module[callee].body)? else {
            self.has_stopped = true;
            return Ok(Vec::new());
        };
        for (param, argument) in written_back {
            let bits = self.memory.load(param)?;
            self.store(argument, Mask::ALL, &bits)?;
        }
        Ok(result)
    }
}
