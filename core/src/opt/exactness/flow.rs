//! Finds all that feeds some variables or values: backwards through operands, variables and calls.
//! A variable or a function counts as a whole, which may find more than is needed. But a store
//! does not count if `main` gets to it only after the last load that does, nor a test after the last
//! store. So what a colour pass goes on to do is no part of its position.

use crate::arena::Table;
use crate::ir::visit::each_stmt;
use crate::ir::{Block, Edge, Exit, FunctionId, FunctionKind, Module, Op, Stmt, Value, VariableId};
use crate::language::Storage;

/// Each round follows a value one step back through a loop. After these, all that loops carry counts.
const MAX_ROUNDS: usize = 32;

/// The first and the last of the outermost statements of `main` in which some code can run.
#[derive(Clone, Copy)]
struct Period {
    first: usize,
    last: usize,
}

impl Period {
    const ALWAYS: Period = Period {
        first: 0,
        last: usize::MAX,
    };

    fn at(position: usize) -> Period {
        Period {
            first: position,
            last: position,
        }
    }

    fn union(self, other: Period) -> Period {
        Period {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        }
    }
}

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
    /// That of the code in hand.
    now: Period,
    periods: Table<FunctionId, Option<Period>>,
    /// The end of the last period in which each variable is read.
    last_reads: Table<VariableId, usize>,
    /// The same for the stores that count in each function, and in those that it calls.
    last_stores: Table<FunctionId, Option<usize>>,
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
            now: Period::ALWAYS,
            periods: Table::default(),
            last_reads: Table::default(),
            last_stores: Table::default(),
        }
    }

    fn trace(mut self) -> Flow<'a> {
        let module = self.module;
        for round in 1.. {
            if round == MAX_ROUNDS {
                self.now = Period::ALWAYS;
                self.add_all_carriers();
            }
            let before = self.changes;
            for &function in module.reachable_functions().iter().rev() {
                self.function(function);
            }
            if self.changes == before {
                break;
            }
        }
        self
    }

    /// Its callers have been walked.
    fn function(&mut self, function: FunctionId) {
        let (module, body) = (self.module, &self.module[function].body);
        let has_unknown_callers =
            module.has_external_calls() || module[function].kind != FunctionKind::Defined;
        let period = self.periods[function].filter(|_| !has_unknown_callers);
        self.now = period.unwrap_or(Period::ALWAYS);
        if function != module.main() {
            self.block(body, function);
            return;
        }
        for (position, stmt) in body.stmts.iter().enumerate().rev() {
            self.now = Period::at(position);
            self.stmt(stmt, function);
        }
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
        if self.last_reads[variable] < self.now.last {
            self.last_reads[variable] = self.now.last;
            self.changes += 1;
        }
    }

    /// A value that is used here. A place is read here, wherever it was computed.
    fn operand(&mut self, operand: Value) {
        self.value(operand);
        if self.module.op(operand).is_place() {
            self.variable(self.module.root(operand));
        }
    }

    /// Whether what is stored in a place here may be read where it counts.
    fn is_exact_place(&self, place: Value) -> bool {
        if !self.module.op(place).is_place() {
            return false;
        }
        let variable = self.module.root(place);
        let is_own = matches!(
            self.module[variable].storage,
            Storage::Local | Storage::Private
        );
        self.variables[variable] && (!is_own || self.now.first <= self.last_reads[variable])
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
            matters |= self.stmt(stmt, function);
        }
        matters
    }

    #[inline(always)]
    fn stmt(&mut self, stmt: &Stmt, function: FunctionId) -> bool {
        match stmt {
            &Stmt::Inst(value) => match self.module.op(value) {
                Op::Call(callee) => self.call(value, callee, function),
                _ => self.inst(value, function),
            },
            _ => self.construct(stmt, function),
        }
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
            _ if matters && self.follows_control && self.may_decide(function) => stmt
                .tested()
                .into_iter()
                .for_each(|value| self.value(value)),
            _ => {}
        }
        matters
    }

    /// Whether a test here comes before anything that counts.
    fn may_decide(&self, function: FunctionId) -> bool {
        self.results[function]
            || self.module[function].precise
            || self.last_stores[function].is_some_and(|last| self.now.first <= last)
    }

    fn note_store(&mut self, function: FunctionId) {
        if self.last_stores[function] < Some(self.now.last) {
            self.last_stores[function] = Some(self.now.last);
            self.changes += 1;
        }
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

    fn call(&mut self, call: Value, callee: FunctionId, caller: FunctionId) -> bool {
        let period = self.periods[callee].map_or(self.now, |own| own.union(self.now));
        self.periods[callee] = Some(period);
        if !self.follows_calls {
            return false;
        }
        let module = self.module;
        if self.values[call] && !std::mem::replace(&mut self.results[callee], true) {
            self.changes += 1;
        }
        for (&param, &argument) in module[callee].params.iter().zip(module.operands(call)) {
            if self.is_exact_place(argument) {
                self.variable(param);
            }
            if self.variables[param] {
                self.operand(argument);
            }
        }
        let stores = self.last_stores[callee].is_some() || !module[callee].has_body();
        if stores {
            self.note_store(caller);
        }
        self.values[call] || stores
    }

    fn inst(&mut self, value: Value, function: FunctionId) -> bool {
        let (module, operands) = (self.module, self.module.operands(value));
        let writes = matches!(module.op(value), Op::Store(_) | Op::Intrinsic(_));
        let writes_exact = writes && operands.iter().any(|&place| self.is_exact_place(place));
        if writes_exact {
            self.note_store(function);
        }
        if self.values[value] || writes_exact {
            operands.iter().for_each(|&operand| self.operand(operand));
        }
        writes_exact
    }
}
