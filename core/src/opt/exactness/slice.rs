//! Computes a backward slice: all values and variables that some *seeds* depend on, through
//! operands, label parameters (phi nodes), variables and calls. It walks the functions backwards
//! until nothing more is added.
//!
//! A variable or a function is in the slice as a whole, which can add more than is needed. But the
//! order of the statements of `main` is taken into account. A store is left out if it runs only
//! after the slice's last load of that variable. A branch's test is left out if it runs only after
//! the slice's last store. So in `t = a * b; gl_Position = t; t = c * d;`, the slice of
//! `gl_Position` does not have `c * d`.

use crate::arena::Table;
use crate::ir::visit::each_stmt;
use crate::ir::{Block, Edge, Exit, FunctionId, FunctionKind, Module, Op, Stmt, Value, VariableId};
use crate::language::Storage;

/// Each pass follows a value back through one iteration of a loop. After this many, everything that
/// a loop can carry is added.
const MAX_PASSES: usize = 32;

/// When some code can run, as a range of the outermost statements of `main`.
#[derive(Clone, Copy)]
struct Period {
    first: usize,
    last: usize,
}

impl Period {
    const ALWAYS: Period = Period::new(0, usize::MAX);

    const fn new(first: usize, last: usize) -> Period {
        Period { first, last }
    }

    fn union(self, other: Period) -> Period {
        Period::new(self.first.min(other.first), self.last.max(other.last))
    }
}

/// The dependences that a slice follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Follow {
    /// Operands, stores, arguments and results.
    Data,
    /// Those, and the conditions that decide which value is stored or merged.
    DataAndControl,
    /// Operands and stores, but not the arguments and results of calls.
    DataWithinFunctions,
}

pub struct BackwardSlice<'a> {
    module: &'a Module,
    follow: Follow,
    pub values: Table<Value, bool>,
    pub variables: Table<VariableId, bool>,
    /// The functions whose result is in the slice.
    results: Table<FunctionId, bool>,
    /// The values of the slice, and the calls that write its variables.
    pub found: Vec<Value>,
    /// The functions that write a global variable of the slice, themselves or through a call.
    writes_globals: Table<FunctionId, bool>,
    writing_calls: Table<Value, bool>,
    changes: usize,
    /// The period of the statement that is being visited.
    now: Period,
    /// The period in which each function can be called.
    periods: Table<FunctionId, Option<Period>>,
    /// For each variable, the last statement of `main` during which the slice reads it.
    last_reads: Table<VariableId, usize>,
    /// For each function, the last statement of `main` during which it, or a function that it
    /// calls, stores to a variable of the slice.
    last_stores: Table<FunctionId, Option<usize>>,
}

impl<'a> BackwardSlice<'a> {
    /// What the contents of these variables depend on.
    pub fn of_variables(module: &'a Module, seeds: &[VariableId], follow: Follow) -> Self {
        let mut slice = BackwardSlice::new(module, follow);
        seeds.iter().for_each(|&seed| slice.variable(seed));
        slice.trace()
    }

    /// These values, and the data that they are computed from.
    pub fn of_values(module: &'a Module, seeds: &[Value]) -> Self {
        BackwardSlice::of_both(module, &[], seeds)
    }

    /// The data that the contents of these variables, and these values, are computed from.
    pub fn of_both(module: &'a Module, variables: &[VariableId], values: &[Value]) -> Self {
        let mut slice = BackwardSlice::new(module, Follow::Data);
        variables.iter().for_each(|&seed| slice.variable(seed));
        values.iter().for_each(|&seed| slice.value(seed));
        slice.trace()
    }

    fn new(module: &'a Module, follow: Follow) -> Self {
        BackwardSlice {
            module,
            follow,
            values: Table::default(),
            variables: Table::default(),
            results: Table::default(),
            found: Vec::new(),
            writing_calls: Table::default(),
            writes_globals: Table::default(),
            changes: 0,
            now: Period::ALWAYS,
            periods: Table::default(),
            last_reads: Table::default(),
            last_stores: Table::default(),
        }
    }

    fn trace(mut self) -> Self {
        let module = self.module;
        for pass in 1.. {
            if pass == MAX_PASSES {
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

    /// Walks one function backwards. Its callers must have been walked, so that its period is
    /// known.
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
            self.now = Period::new(position, position);
            self.stmt(stmt, function);
        }
    }

    /// Adds everything that can carry a value from one iteration of a loop to the next.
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

    /// Adds an operand of the current statement. If the operand is a place such as `a[i]`, the read
    /// of `a` counts as happening at this statement, even if an earlier one computed the place.
    fn operand(&mut self, operand: Value) {
        self.value(operand);
        if self.module.op(operand).is_place() {
            self.variable(self.module.root(operand));
        }
    }

    /// Whether the slice may read what the current statement stores in a place.
    fn is_in_slice(&self, place: Value) -> bool {
        if !self.module.op(place).is_place() {
            return false;
        }
        let variable = self.module.root(place);
        let storage = self.module[variable].storage;
        let is_internal = matches!(storage, Storage::Local | Storage::Private);
        self.variables[variable] && (!is_internal || self.now.first <= self.last_reads[variable])
    }

    /// Walks a block backwards. Says whether the slice depends on whether control enters or leaves
    /// it.
    fn block(&mut self, block: &Block, function: FunctionId) -> bool {
        let mut matters = match block.exit {
            Exit::Jump(edge) => self.edge(edge),
            Exit::Return(result) => {
                let is_precise =
                    self.follow == Follow::DataAndControl && self.module[function].precise;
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
            let target = self.module.jump_target(inner.exit);
            let jumps_out =
                matches!(stmt, Stmt::If(_)) && target.is_some() && target != stmt.merge();
            matters |= self.block(inner, function) | jumps_out;
        }
        match stmt {
            Stmt::Loop(repeat) => matters |= self.edge(repeat.entry),
            _ if matters && self.follow == Follow::DataAndControl && self.may_decide(function) => {
                stmt.tested().into_iter().for_each(|test| self.value(test));
            }
            _ => {}
        }
        matters
    }

    /// Whether a test in the current statement can run before a store or a result that is in the
    /// slice.
    fn may_decide(&self, function: FunctionId) -> bool {
        self.results[function]
            || self.module[function].precise
            || self.last_stores[function].is_some_and(|last| self.now.first <= last)
    }

    /// Lists a call that writes a variable of the slice. That does not put its result in the slice.
    fn note_call(&mut self, call: Value) {
        if !std::mem::replace(&mut self.writing_calls[call], true) {
            self.found.push(call);
        }
    }

    fn note_store(&mut self, function: FunctionId) {
        if self.last_stores[function] < Some(self.now.last) {
            self.last_stores[function] = Some(self.now.last);
            self.changes += 1;
        }
    }

    /// Adds the arguments for the parameters that are in the slice, and says whether there are any.
    fn edge(&mut self, edge: Edge) -> bool {
        let mut matters = false;
        for (&param, &arg) in self.module.passed_by(edge) {
            if self.values[param] {
                self.value(arg);
                matters = true;
            }
        }
        matters
    }

    /// Follows the slice into and out of a call. Says whether it matters that the call runs.
    fn call(&mut self, call: Value, callee: FunctionId, caller: FunctionId) -> bool {
        let period = self.periods[callee].map_or(self.now, |known| known.union(self.now));
        self.periods[callee] = Some(period);
        if self.follow == Follow::DataWithinFunctions {
            return false;
        }
        let module = self.module;
        if self.values[call] && !std::mem::replace(&mut self.results[callee], true) {
            self.changes += 1;
        }
        for (&param, &argument) in module[callee].params.iter().zip(module.operands(call)) {
            if self.is_in_slice(argument) {
                self.note_call(call);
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
        if self.writes_globals[callee] {
            self.changes += usize::from(!std::mem::replace(&mut self.writes_globals[caller], true));
            self.note_call(call);
        }
        self.values[call] || stores
    }

    /// Adds the operands of an instruction that is in the slice. Says whether it writes a variable
    /// of the slice.
    fn inst(&mut self, value: Value, function: FunctionId) -> bool {
        let module = self.module;
        let writes = matches!(module.op(value), Op::Store(_) | Op::Intrinsic(_));
        if !writes && !self.values[value] {
            return false;
        }
        let operands = module.operands(value);
        let writes_slice = writes && operands.iter().any(|&place| self.is_in_slice(place));
        if writes_slice {
            self.note_store(function);
            let storage = module
                .op(operands[0])
                .is_place()
                .then(|| module[module.root(operands[0])].storage);
            if matches!(storage, Some(Storage::Private | Storage::Output)) {
                self.changes +=
                    usize::from(!std::mem::replace(&mut self.writes_globals[function], true));
            }
        }
        if self.values[value] || writes_slice {
            operands.iter().for_each(|&operand| self.operand(operand));
        }
        writes_slice
    }
}
