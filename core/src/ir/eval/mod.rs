//! Runs one invocation of a stage, so that tests can compare a program before and after a change.
//!
//! Arithmetic is that of constant folding. What comes from outside (inputs, uniforms, texels) is
//! made up from its name, so two modules that mean the same see the same.

mod compare;
mod intrinsics;
mod memory;

use std::collections::BTreeMap;

pub use compare::{Verdict, compare};
pub use memory::{Cell, Cells, World};

use super::fold::{self, Operand};
use super::{
    Bits, Block, Edge, Exit, FunctionId, Label, Loop, Mask, Module, Op, Stmt, Switch, Value,
};
use crate::arena::Table;
use crate::language::{Direction, Scalar, Stage, Storage};
use memory::{Memory, Place};

const MAX_STEPS: u32 = 200_000;

/// What an invocation did.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The outputs at each `EmitVertex`; in other stages, those when `main` returned, if it did.
    pub vertices: Vec<Cells>,
    /// Buffers and shared variables at the end, and the operands of each call with an effect.
    pub memory: Cells,
}

impl Trace {
    /// The memory, and those outputs of each vertex whose names pass `test`, all under one prefix.
    pub fn cells(&self, prefix: &str, test: &dyn Fn(&str) -> bool) -> Cells {
        let memory = self.memory.iter();
        let mut cells: Cells = memory
            .map(|(name, cell)| (format!("{prefix} {name}"), *cell))
            .collect();
        for (index, vertex) in self.vertices.iter().enumerate() {
            let outputs = vertex.iter().filter(|(name, _)| test(name));
            cells.extend(outputs.map(|(name, cell)| (format!("{prefix} {index}: {name}"), *cell)));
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
    TooLong,
    /// It needs what the evaluator lacks, such as a subroutine or the driver's limits.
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
    let mut machine = Machine {
        module,
        memory: Memory::new(module, world),
        values: Table::default(),
        places: BTreeMap::new(),
        trace: Trace::default(),
        steps: 0,
        is_discarded: false,
    };
    for (id, variable) in module.variables.iter() {
        if let (Some(value), Storage::Private) = (variable.initializer, variable.storage) {
            let bits = machine.get(value)?;
            machine.memory.store(&Place::of(id), Mask::ALL, &bits)?;
        }
    }
    if let Flow::Return(_) = machine.block(&module[module.main()].body)?
        && module.target.stage != Stage::Geometry
    {
        machine.trace.vertices.push(machine.memory.outputs());
    }
    machine.trace.memory.extend(machine.memory.buffers());
    Ok(machine.trace)
}

struct Machine<'a> {
    module: &'a Module,
    memory: Memory<'a>,
    values: Table<Value, Vec<Bits>>,
    places: BTreeMap<Value, Place>,
    trace: Trace,
    steps: u32,
    is_discarded: bool,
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
                    if self.is_discarded {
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
            Exit::Return(Some(value)) => Ok(Flow::Return(self.get(value)?)),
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
        loop {
            flow = match flow {
                Flow::Jump(label) if label == repeat.header => self.block(&repeat.body)?,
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

    fn get(&mut self, value: Value) -> Outcome<Vec<Bits>> {
        let module = self.module;
        let filled = |bits| {
            let count = module.types.components(module.ty(value));
            Ok(vec![bits; count.ok_or(Inconclusive::Unsupported)?])
        };
        match module.op(value) {
            Op::Constant(_) => Ok(module.constant(value).unwrap_or_default().to_vec()),
            Op::Uninitialized => filled(0),
            // Harmless as an operand, but noticed if it is ever looked at.
            Op::Unused => filled(
                module
                    .ty(value)
                    .scalar()
                    .map_or(1, |s| fold::from_number(s, 77.0)),
            ),
            _ if module.is_floating(value) => self.compute(value),
            _ => Ok(self.values[value].clone()),
        }
    }

    fn get_all(&mut self, values: &[Value]) -> Outcome<Vec<Vec<Bits>>> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn place(&self, value: Value) -> Place {
        match self.module.op(value) {
            Op::Variable(variable) => self.memory.resolve(variable),
            _ => self.places[&value].clone(),
        }
    }

    fn execute(&mut self, value: Value) -> Outcome<()> {
        let (module, operands) = (self.module, self.module.operands(value));
        self.values[value] = match module.op(value) {
            Op::FieldPlace(index) => return self.narrow_place(value, index.into()),
            Op::ElementPlace => {
                let index = self.get(operands[1])?[0];
                return self.narrow_place(value, index);
            }
            Op::Load => self.memory.load(&self.place(operands[0]))?,
            Op::Argument(param) => self.memory.load(&Place::of(param))?,
            Op::Store(mask) => {
                let bits = self.get(operands[1])?;
                return self.memory.store(&self.place(operands[0]), mask, &bits);
            }
            Op::Call(function) => self.call(function, operands)?,
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, value)?,
            _ => self.compute(value)?,
        };
        Ok(())
    }

    /// An index out of range is a fault only if the place is then used.
    fn narrow_place(&mut self, value: Value, index: Bits) -> Outcome<()> {
        let mut place = self.place(self.module.operand(value, 0));
        place.path.push(index as u32);
        self.places.insert(value, place);
        Ok(())
    }

    fn compute(&mut self, value: Value) -> Outcome<Vec<Bits>> {
        let (module, op, ty) = (self.module, self.module.op(value), self.module.ty(value));
        if matches!(op, Op::Limit(_) | Op::ArrayLength | Op::CallSubroutine) {
            return Err(Inconclusive::Unsupported);
        }
        let scalars = self.get_all(module.operands(value))?;
        let operands = module.operands(value).iter().zip(&scalars);
        let operands = operands.map(|(&operand, bits)| Operand {
            ty: module.ty(operand),
            bits,
        });
        let result = fold::apply(&module.types, op, ty, &operands.collect::<Vec<_>>());
        let mut result = result.ok_or(Inconclusive::Undefined)?;
        if let (Op::Math(math), Some(scalar @ (Scalar::Float | Scalar::Double))) = (op, ty.scalar())
            && !math.has_fixed_precision()
        {
            for bits in &mut result {
                *bits = self.memory.world.rounded(scalar, *bits, self.steps)?;
            }
        }
        Ok(result)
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
                    self.memory.alias(param, self.place(argument));
                    continue;
                }
                Storage::Parameter(Direction::In) => self.get(argument)?,
                Storage::Parameter(Direction::InOut) => self.memory.load(&self.place(argument))?,
                _ => vec![
                    0;
                    module
                        .types
                        .components(ty)
                        .ok_or(Inconclusive::Unsupported)?
                ],
            };
            self.memory.store(&Place::of(param), Mask::ALL, &bits)?;
            if module[param].storage != Storage::Parameter(Direction::In) {
                written_back.push((Place::of(param), self.place(argument)));
            }
        }
        let Flow::Return(result) = self.block(&module[callee].body)? else {
            self.is_discarded = true;
            return Ok(Vec::new());
        };
        for (param, argument) in written_back {
            let bits = self.memory.load(&param)?;
            self.memory.store(&argument, Mask::ALL, &bits)?;
        }
        Ok(result)
    }
}
