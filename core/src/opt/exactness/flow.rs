//! Finds all that feeds some variables or values: backwards through operands, variables and calls.
//! A variable or a function counts as a whole, which may find more than is needed.

use crate::arena::Table;
use crate::ir::visit::each_stmt;
use crate::ir::{Block, Edge, Exit, FunctionId, Module, Op, Stmt, Value, VariableId};
use crate::language::Storage;

/// Each round follows a value one step back through a loop. After these, all that loops carry counts.
const MAX_ROUNDS: usize = 32;

pub struct Flow<'a> {
    module: &'a Module,
    /// Whether the conditions that decide what is stored count too.
    follows_control: bool,
    /// Whether arguments and results count, or only what each function does itself.
    follows_calls: bool,
    pub values: Table<Value, bool>,
    pub variables: Table<VariableId, bool>,
    results: Table<FunctionId, bool>,
    pub found: Vec<Value>,
    changes: usize,
}

impl<'a> Flow<'a> {
    /// What decides the contents of these variables, conditions included.
    pub fn into_variables(module: &'a Module, seeds: &[VariableId]) -> Flow<'a> {
        let mut flow = Flow::new(module, true);
        seeds.iter().for_each(|&seed| flow.variable(seed));
        flow.trace()
    }

    /// What is stored in these variables, and what that is computed from.
    pub fn into_contents(module: &'a Module, seeds: &[VariableId]) -> Flow<'a> {
        let mut flow = Flow::new(module, false);
        seeds.iter().for_each(|&seed| flow.variable(seed));
        flow.trace()
    }

    /// The same, but not through the arguments or the result of any call.
    pub fn into_contents_locally(module: &'a Module, seeds: &[VariableId]) -> Flow<'a> {
        let mut flow = Flow::new(module, false);
        flow.follows_calls = false;
        seeds.iter().for_each(|&seed| flow.variable(seed));
        flow.trace()
    }

    /// These values, and what they are computed from.
    pub fn into_values(module: &'a Module, seeds: &[Value]) -> Flow<'a> {
        let mut flow = Flow::new(module, false);
        seeds.iter().for_each(|&seed| flow.value(seed));
        flow.trace()
    }

    fn new(module: &'a Module, follows_control: bool) -> Flow<'a> {
        Flow {
            module,
            follows_control,
            follows_calls: true,
            values: Table::default(),
            variables: Table::default(),
            results: Table::default(),
            found: Vec::new(),
            changes: 0,
        }
    }

    fn trace(mut self) -> Flow<'a> {
        let module = self.module;
        for round in 1.. {
            if round == MAX_ROUNDS {
                self.add_all_carriers();
            }
            let before = self.changes;
            for &function in module.reachable_functions().iter().rev() {
                self.block(&module[function].body, function);
            }
            if self.changes == before {
                break;
            }
        }
        self
    }

    /// All that can take a value from one round of a loop to the next.
    fn add_all_carriers(&mut self) {
        let module = self.module;
        for (id, variable) in module.variables.iter() {
            if matches!(variable.storage, Storage::Local | Storage::Private) {
                self.variable(id);
            }
        }
        for function in module.functions_with_loops() {
            each_stmt(&module[function].body, &mut |stmt| {
                module.params_of(stmt).for_each(|param| self.value(param));
            });
        }
    }

    fn value(&mut self, value: Value) {
        if let Op::Variable(variable) | Op::Argument(variable) = self.module.op(value) {
            self.variable(variable);
        } else if !self.module.is_floating(value) && !self.values[value] {
            self.values[value] = true;
            self.found.push(value);
            self.changes += 1;
        }
    }

    fn variable(&mut self, variable: VariableId) {
        self.changes += usize::from(!std::mem::replace(&mut self.variables[variable], true));
    }

    /// Whether an exact value depends on control getting into, or out of, this block.
    fn block(&mut self, block: &Block, function: FunctionId) -> bool {
        let mut matters = match block.exit {
            Exit::Jump(edge) => self.edge(edge),
            Exit::Return(result) => {
                let is_precise = self.follows_control && self.module[function].precise;
                if self.results[function] || is_precise {
                    result.into_iter().for_each(|value| self.value(value));
                }
                true
            }
            _ => false,
        };
        for stmt in block.stmts.iter().rev() {
            matters |= match stmt {
                Stmt::Inst(value) => self.inst(*value),
                _ => self.construct(stmt, function),
            };
        }
        matters
    }

    fn construct(&mut self, stmt: &Stmt, function: FunctionId) -> bool {
        let mut matters = false;
        for inner in stmt.blocks() {
            let jumps_out = matches!(stmt, Stmt::If(_))
                && self
                    .module
                    .jump_target(inner.exit)
                    .is_some_and(|to| Some(to) != stmt.merge());
            matters |= self.block(inner, function) | jumps_out;
        }
        match stmt {
            Stmt::Loop(repeat) => matters |= self.edge(repeat.entry),
            _ if matters && self.follows_control => stmt
                .tested()
                .into_iter()
                .for_each(|value| self.value(value)),
            _ => {}
        }
        matters
    }

    fn edge(&mut self, edge: Edge) -> bool {
        let (module, mut matters) = (self.module, false);
        let params = &module[module[edge].target].params;
        for (&param, &arg) in params.iter().zip(&module[edge].args) {
            if self.values[param] {
                self.value(arg);
                matters = true;
            }
        }
        matters
    }

    fn inst(&mut self, value: Value) -> bool {
        let (module, operands) = (self.module, self.module.operands(value));
        let is_exact_place = |flow: &Self, place: Value| {
            module.op(place).is_place() && flow.variables[module.root(place)]
        };
        if let Op::Call(callee) = module.op(value) {
            if !self.follows_calls {
                return false;
            }
            if self.values[value] && !std::mem::replace(&mut self.results[callee], true) {
                self.changes += 1;
            }
            for (&param, &argument) in module[callee].params.iter().zip(operands) {
                if is_exact_place(self, argument) {
                    self.variable(param);
                }
                if self.variables[param] {
                    self.value(argument);
                }
            }
            return self.values[value] || module.effects(value).is_observable();
        }
        let writes = matches!(module.op(value), Op::Store(_) | Op::Intrinsic(_));
        let writes_exact = writes && operands.iter().any(|&place| is_exact_place(self, place));
        if self.values[value] || writes_exact {
            operands.iter().for_each(|&operand| self.value(operand));
        }
        writes_exact
    }
}
