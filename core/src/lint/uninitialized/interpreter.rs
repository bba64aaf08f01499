//! The control flow of the abstract interpreter: branches, loops, calls, and the joins after them.

use std::rc::Rc;

use super::value::{Cause, Leaf, MaybeUninitialized, Region, Uninitialized};
use super::{Kind, UninitializedUse};
use crate::arena::{SparseTable, Table};
use crate::conditions::Configuration;
use crate::ir::{
    Bits, Block, Edge, Exit, FunctionId, If, Label, Loop, Module, Op, Stmt, Switch, Value,
    VariableId,
};
use crate::language::{BuiltIn, Direction, Stage, Storage};
use crate::sort::sort;
use crate::source::Span;

/// Calls and loops multiply the work. After this many steps for each instruction of the stage, the
/// interpreter gives up and reports nothing.
const STEPS_PER_INSTRUCTION: usize = 64;
const LEAST_STEPS: usize = 10_000;

/// The variables that have uninitialized parts, sorted by their handles.
pub type State = Rc<Vec<(VariableId, Uninitialized)>>;

/// The state at a jump or a `return`, with the values that it passes.
#[derive(Clone)]
struct Arrival {
    state: State,
    values: Vec<Uninitialized>,
}

pub struct Interpreter<'m> {
    pub(super) module: &'m Module,
    configuration: &'m Configuration,
    pub(super) values: SparseTable<Value, Uninitialized>,
    pub(super) state: State,
    /// The variables that have ever been in `state`. A search of `state` for any other variable can
    /// be skipped.
    pub(super) was_uninitialized: Table<VariableId, bool>,
    /// Whether known values decide branches. That is slower, so it is used only to confirm findings.
    pub(super) tracks_constants: bool,
    pub(super) constants: Table<Value, Option<Bits>>,
    pub(super) uses: Vec<UninitializedUse>,
    /// How many `if` and `switch` statements the current one is nested in.
    depth: u32,
    /// A new region starts after each early exit, and at the start of each loop.
    region: Region,
    region_count: u32,
    discards: usize,
    /// The edge by which the test of the innermost loop leaves it. That does not count as an early
    /// exit, since nearly every loop runs at least once.
    loop_test: Option<Edge>,
    arrivals: SparseTable<Label, Vec<Arrival>>,
    returns: Vec<Arrival>,
    /// The outputs that the next stage declares. Whether they matter depends on how it uses them.
    pub(super) varyings: Vec<VariableId>,
    steps_left: usize,
}

impl<'m> Interpreter<'m> {
    pub fn new(
        module: &'m Module,
        configuration: &'m Configuration,
        tracks_constants: bool,
    ) -> Self {
        let mut interpreter = Interpreter {
            module,
            configuration,
            values: SparseTable::default(),
            state: State::default(),
            was_uninitialized: Table::default(),
            tracks_constants,
            constants: Table::default(),
            uses: Vec::new(),
            depth: 0,
            region: Region::FIRST,
            region_count: 0,
            discards: 0,
            loop_test: None,
            arrivals: SparseTable::default(),
            returns: Vec::new(),
            varyings: Vec::new(),
            steps_left: LEAST_STEPS + STEPS_PER_INSTRUCTION * module.instructions().len(),
        };
        for (id, variable) in module.variables.iter() {
            let is_unset = match variable.storage {
                Storage::Private => variable.initializer.is_none() && module.is_used(id),
                Storage::Output if module.is_used(id) => !interpreter.is_seen_at_once(id),
                Storage::Output => !variable.is_builtin(),
                _ => false,
            };
            if is_unset {
                interpreter.set(id, interpreter.fresh(id));
            }
        }
        interpreter
    }

    /// Runs `main` and adds the uses that it finds. Returns the state of each varying at the end, or `None` if it gave up.
    pub fn run(
        mut self,
        uses: &mut Vec<UninitializedUse>,
    ) -> Option<Vec<(VariableId, Uninitialized)>> {
        self.block(&self.module[self.module.main()].body, None);
        let mut left: Option<Vec<(VariableId, Uninitialized)>> = None;
        for end in std::mem::take(&mut self.returns) {
            self.state = end.state;
            self.check_outputs();
            // A varying counts only if every way out of `main` leaves it uninitialized. An early
            // `return` often culls the vertex, which then needs no varyings.
            let all = |&id: &VariableId| (id, self.for_next_stage(id));
            let left = left.get_or_insert_with(|| self.varyings.iter().map(all).collect());
            for (id, uninit) in left {
                *uninit = uninit.common(&self.for_next_stage(*id));
            }
        }
        uses.append(&mut self.uses);
        (self.steps_left > 0).then(|| left.unwrap_or_default())
    }

    /// The state of an output as the next stage receives it, at the start of its `main`.
    fn for_next_stage(&self, output: VariableId) -> Uninitialized {
        self.reportable(&self.get(output)).map(&|cause| {
            let maybe = cause.maybe.map(|_| MaybeUninitialized {
                depth: 0,
                region: Region::FIRST,
            });
            Some(Cause { maybe, ..cause })
        })
    }

    /// Reports the outputs that are uninitialized when the stage ends, except for the varyings.
    fn check_outputs(&mut self) {
        let module = self.module;
        for (id, uninit) in Rc::clone(&self.state).iter() {
            if module[*id].storage != Storage::Output || self.varyings.contains(id) {
                continue;
            }
            if module.target.stage == Stage::Fragment || module[*id].is(BuiltIn::Position) {
                self.report(uninit);
            } else {
                self.report_to_unknown_reader(uninit);
            }
        }
    }

    /// Whether another invocation or the next stage may read a variable before `main` ends.
    pub(super) fn is_seen_at_once(&self, id: VariableId) -> bool {
        let emits = self.module.target.stage == Stage::Geometry;
        self.module.is_memory(id) || emits && self.module[id].storage == Storage::Output
    }

    /// The state of a variable before its first write.
    pub(super) fn fresh(&self, id: VariableId) -> Uninitialized {
        let variable = &self.module[id];
        let is_varying = self.module.target.stage != Stage::Fragment && !variable.is_builtin();
        let kind = match variable.storage {
            Storage::Parameter(_) => Kind::Parameter,
            Storage::Output if is_varying => Kind::Varying,
            Storage::Output => Kind::Output,
            _ => Kind::Variable,
        };
        let span = match variable.first_use {
            Some(first_use) if variable.is_builtin() => first_use,
            _ => variable.span,
        };
        Uninitialized::fresh(self.module, kind, &variable.name, span)
    }

    /// Leaves out the maybe uninitialized parts that a test or an early exit may be guarding here.
    pub(super) fn reportable(&self, uninit: &Uninitialized) -> Uninitialized {
        uninit.zip(&Uninitialized::None, &|cause, _| {
            let counts = |maybe: MaybeUninitialized| {
                maybe.region == self.region && maybe.depth >= self.depth
            };
            cause
                .filter(|cause| cause.maybe.is_none_or(counts))
                .cloned()
        })
    }

    /// Interprets a block, and says whether control reaches its exit. The block is expected to jump
    /// to `end`, and any other exit is an early one.
    fn block(&mut self, block: &Block, end: Option<Label>) -> bool {
        let steps = block.stmts.len() + self.state.len();
        self.steps_left = self.steps_left.saturating_sub(steps);
        for stmt in &block.stmts {
            let goes_on = match stmt {
                _ if self.steps_left == 0 => false,
                &Stmt::Inst(value) => match self.module.op(value) {
                    Op::Call(callee) => self.call(value, callee),
                    _ => {
                        self.operation(value);
                        true
                    }
                },
                Stmt::If(branch) => self.branch(branch),
                Stmt::Loop(repeat) => self.repeat(repeat),
                Stmt::Switch(switch) => self.switch(switch),
            };
            if !goes_on {
                return false;
            }
        }
        self.exit(&block.exit, end);
        true
    }

    fn exit(&mut self, exit: &Exit, end: Option<Label>) {
        let values = self.module.exit_values(exit).iter();
        let arrival = Arrival {
            state: self.state.clone(),
            values: values.map(|&value| self.values[value].clone()).collect(),
        };
        let target = self.module.jump_target(*exit);
        if end.is_some() && target != end && Some(*exit) != self.loop_test.map(Exit::Jump) {
            self.start_region();
        }
        self.discards += usize::from(*exit == Exit::Discard);
        match (exit, target) {
            (_, Some(label)) => self.arrivals[label].push(arrival),
            (Exit::Return(_), _) => self.returns.push(arrival),
            _ => {}
        }
    }

    fn start_region(&mut self) {
        self.region_count += 1;
        self.region = Region(self.region_count);
    }

    fn here(&self) -> MaybeUninitialized {
        MaybeUninitialized {
            depth: self.depth,
            region: self.region,
        }
    }

    fn branch(&mut self, branch: &If) -> bool {
        let open_test = self.module.open_test(branch);
        let known = open_test.map(|test| self.configuration.is_in(test));
        if let Some(taken) = known.or(self.constant(branch.condition).map(|bits| bits != 0)) {
            self.block(branch.arm(taken), Some(branch.merge));
            return self.arrive(branch.merge, None);
        }
        self.report(&self.values[branch.condition].clone());
        let before = self.state.clone();
        self.depth += 1;
        for arm in [&branch.then, &branch.otherwise] {
            self.state = before.clone();
            self.block(arm, Some(branch.merge));
        }
        self.depth -= 1;
        self.arrive(branch.merge, Some(self.module[branch.condition].span))
    }

    /// A value that only some cases write counts as initialized afterwards, because the author may
    /// know that the other cases are never taken.
    fn switch(&mut self, switch: &Switch) -> bool {
        self.report(&self.values[switch.selector].clone());
        let (before, mut falls) = (self.state.clone(), false);
        self.depth += 1;
        let taken = self
            .constant(switch.selector)
            .map(|bits| switch.case_for(Some(bits)));
        for (position, case) in switch.cases.iter().enumerate() {
            if !falls && taken.is_some_and(|taken| taken != position) {
                continue;
            }
            self.state = if falls {
                join_states(&before, &self.state, &|a, b| self.join(a, b, None))
            } else {
                before.clone()
            };
            falls =
                self.block(&case.body, Some(switch.merge)) && case.body.exit == Exit::FallThrough;
        }
        self.depth -= 1;
        self.arrive(switch.merge, None)
    }

    /// Interprets the body until the state at the header stops changing, and keeps only the uses
    /// that the last pass finds. A value that the body writes is maybe uninitialized at the header,
    /// so that an unguarded read in the first iteration is reported.
    fn repeat(&mut self, repeat: &Loop) -> bool {
        let (returns, discards) = (self.returns.len(), self.discards);
        let test = self.module.loop_test(repeat).map(|test| test.exit);
        let (outer_test, before) = (std::mem::replace(&mut self.loop_test, test), self.region);
        self.start_region();
        let first_iteration = self.here();
        // The first iteration runs by itself, as the constants at its start are lost in the join.
        let repeats = !self.tracks_constants || self.iteration(repeat);
        let kept = (
            self.uses.len(),
            self.returns.len(),
            self.arrivals[repeat.merge].len(),
        );
        let mut header = self.state.clone();
        while repeats && self.steps_left > 0 && self.iteration(repeat) {
            let next = join_states(&header, &self.state, &|cause, later| {
                let cause = cause?;
                Some(match later.filter(|later| later.maybe.is_none()) {
                    Some(later) => earlier_read(cause, later).clone(),
                    None if cause.is_computed || cause.maybe.is_some() => cause.clone(),
                    None => on_some_paths(cause, first_iteration, Span::NONE),
                })
            });
            if next == header {
                break;
            }
            header = next;
            self.state = header.clone();
            self.uses.truncate(kept.0);
            self.returns.truncate(kept.1);
            self.arrivals[repeat.merge].truncate(kept.2);
            self.region = first_iteration.region;
        }
        self.loop_test = outer_test;
        if self.returns.len() == returns && self.discards == discards {
            self.region = before;
        } else {
            self.start_region();
        }
        self.arrive(repeat.merge, None)
    }

    /// Interprets one iteration of a loop, and says whether it can get back to the header.
    fn iteration(&mut self, repeat: &Loop) -> bool {
        self.block(&repeat.body, Some(repeat.next));
        if self.arrive(repeat.next, None) {
            self.block(&repeat.continuing, Some(repeat.header));
        }
        self.arrive(repeat.header, None)
    }

    /// Interprets a call, and says whether it can return.
    fn call(&mut self, call: Value, callee: FunctionId) -> bool {
        let module = self.module;
        let function = &module[callee];
        let passed = || function.params.iter().zip(module.operands(call));
        for (&param, &argument) in passed() {
            let uninit = match module[param].storage {
                Storage::Parameter(Direction::Out) => self.fresh(param),
                Storage::Parameter(Direction::InOut) => self.held(argument),
                _ => self.values[argument].clone(),
            };
            self.set(param, uninit);
            self.assign(param, argument);
        }
        let outer = std::mem::take(&mut self.returns);
        let (before, discards) = (self.region, self.discards);
        let reaches_end = self.block(&function.body, None);
        if self.discards == discards {
            self.region = before;
        }
        let returns = std::mem::replace(&mut self.returns, outer);
        let Some(mut results) = self.merge(returns, Some(function.span)) else {
            return false;
        };
        self.values[call] = results.pop().unwrap_or_default();
        if let Exit::Return(Some(result)) = function.body.exit
            && reaches_end
            && module.op(result) == Op::Uninitialized
            && !function.body.stmts.last().is_some_and(lists_a_bit_field)
        {
            self.values[call] = self.missing_result(call, callee);
        }
        for (&param, &argument) in passed() {
            if module[param].storage != Storage::Parameter(Direction::In) {
                self.write(argument, self.get(param));
            }
            self.set(param, Uninitialized::None);
        }
        true
    }

    /// Joins the jumps to a label and continues after it. Says whether there were any.
    fn arrive(&mut self, label: Label, split_at: Option<Span>) -> bool {
        let arrivals = std::mem::take(&mut self.arrivals[label]);
        let Some(values) = self.merge(arrivals, split_at) else {
            return false;
        };
        for (&param, uninit) in self.module[label].params.iter().zip(values) {
            self.values[param] = uninit;
        }
        true
    }

    fn merge(
        &mut self,
        arrivals: Vec<Arrival>,
        split_at: Option<Span>,
    ) -> Option<Vec<Uninitialized>> {
        let join = |a: Leaf, b: Leaf| self.join(a, b, split_at);
        let merged = arrivals.into_iter().reduce(|a, b| {
            let values = a.values.iter().zip(&b.values);
            Arrival {
                state: join_states(&a.state, &b.state, &join),
                values: values.map(|(a, b)| a.zip(b, &join)).collect(),
            }
        })?;
        self.state = merged.state;
        Some(merged.values)
    }

    /// Joins the states of one part on two paths. If just one path leaves it uninitialized, it
    /// becomes maybe uninitialized, and a warning will point at the branch `split_at`. If the
    /// caller names no branch, the part counts as initialized.
    pub(super) fn join(&self, a: Leaf, b: Leaf, split_at: Option<Span>) -> Option<Rc<Cause>> {
        let here = self.here();
        match (a, b) {
            (Some(a), Some(b)) => {
                let weaker = if b.maybe.is_some() {
                    b
                } else {
                    earlier_read(a, b)
                };
                let mut cause = Cause::clone(weaker);
                if let Some(maybe) = &mut cause.maybe {
                    maybe.depth = maybe.depth.min(here.depth);
                }
                Some(Rc::new(cause))
            }
            _ => match a.or(b)? {
                one if one.maybe.is_some() => None,
                one if one.is_computed => Some(one.clone()),
                one => Some(on_some_paths(one, here, split_at?)),
            },
        }
    }
}

/// Picks the cause that makes the more useful warning. In a loop, that is the read in `sum += x`,
/// and not the later use of `sum`.
fn earlier_read<'a>(a: &'a Rc<Cause>, b: &'a Rc<Cause>) -> &'a Rc<Cause> {
    let is_untouched = a.maybe.is_none() && a.usage.read.is_none();
    if is_untouched && b.is_computed { b } else { a }
}

/// Whether a statement is a `switch` that returns for each value of a bit field, such as 0 to 7.
/// The author most likely knows that no other value occurs.
fn lists_a_bit_field(stmt: &Stmt) -> bool {
    let Stmt::Switch(switch) = stmt else {
        return false;
    };
    let values = || switch.cases.iter().flat_map(|case| &case.values);
    let count = values().count() as u64;
    let all_return = (switch.cases.iter())
        .all(|case| case.is_default || !matches!(case.body.exit, Exit::Jump(_)));
    all_return && count >= 4 && count.is_power_of_two() && values().all(|&value| value < count)
}

/// Turns an uninitialized part into a maybe uninitialized one.
fn on_some_paths(cause: &Cause, maybe: MaybeUninitialized, split_at: Span) -> Rc<Cause> {
    let mut cause = cause.clone();
    cause.maybe = Some(maybe);
    if cause.usage.read.is_none() {
        cause.usage.split_at = Some(split_at);
    }
    Rc::new(cause)
}

fn join_states(a: &State, b: &State, join: &dyn Fn(Leaf, Leaf) -> Option<Rc<Cause>>) -> State {
    if Rc::ptr_eq(a, b) {
        return a.clone();
    }
    let mut variables: Vec<VariableId> = a.iter().chain(b.iter()).map(|&(id, _)| id).collect();
    sort(&mut variables);
    variables.dedup();
    let joined = variables
        .into_iter()
        .map(|id| match (find(a, id), find(b, id)) {
            (first, second) if first.is_same(second) => (id, first.clone()),
            (first, second) => (id, first.zip(second, join)),
        });
    Rc::new(joined.filter(|(_, uninit)| !uninit.is_none()).collect())
}

pub fn find(state: &[(VariableId, Uninitialized)], id: VariableId) -> &Uninitialized {
    let found = state.binary_search_by_key(&id, |&(variable, _)| variable);
    found.map_or(&Uninitialized::None, |position| &state[position].1)
}
