//! Runs a stage on garbage alone: through both arms of each test, and into each call.

use std::rc::Rc;

use super::value::{Cause, Doubt, Garbage, Leaf, Stretch};
use super::{Kind, Leak, Origin};
use crate::arena::{SparseTable, Table};
use crate::conditions::Configuration;
use crate::ir::{
    Block, Edge, Exit, FunctionId, If, Label, Loop, Module, Op, Stmt, Switch, Value, VariableId,
};
use crate::language::{BuiltIn, Direction, Stage, Storage};
use crate::source::Span;

/// Calls and loops multiply the work. Past this much for each instruction, the walk gives up.
const STEPS_PER_INSTRUCTION: usize = 64;
const LEAST_STEPS: usize = 10_000;

/// The variables that hold garbage.
pub type State = Rc<Vec<(VariableId, Garbage)>>;

/// What a jump or a `return` takes along.
#[derive(Clone)]
struct Arrival {
    state: State,
    values: Vec<Garbage>,
}

pub struct Walk<'m> {
    pub(super) module: &'m Module,
    configuration: &'m Configuration,
    pub(super) values: SparseTable<Value, Garbage>,
    pub(super) state: State,
    /// Spares searching the state for most variables.
    pub(super) has_held_garbage: Table<VariableId, bool>,
    pub(super) leaks: Vec<Leak>,
    /// How many tests are around this point.
    depth: u32,
    /// Renewed by each early exit, and by entering a loop.
    stretch: Stretch,
    stretches: u32,
    discards: usize,
    /// The way out of the innermost loop's own test. That is no guard, as a loop nearly always runs.
    loop_test: Option<Edge>,
    arrivals: SparseTable<Label, Vec<Arrival>>,
    returns: Vec<Arrival>,
    /// The varyings of which the next stage will tell whether they matter.
    handed_on: Vec<VariableId>,
    steps_left: usize,
}

impl<'m> Walk<'m> {
    pub fn new(module: &'m Module, configuration: &'m Configuration) -> Self {
        let mut walk = Walk {
            module,
            configuration,
            values: SparseTable::default(),
            state: State::default(),
            has_held_garbage: Table::default(),
            leaks: Vec::new(),
            depth: 0,
            stretch: Stretch::FIRST,
            stretches: 0,
            discards: 0,
            loop_test: None,
            arrivals: SparseTable::default(),
            returns: Vec::new(),
            handed_on: Vec::new(),
            steps_left: LEAST_STEPS + STEPS_PER_INSTRUCTION * module.instructions().len(),
        };
        for (id, variable) in module.variables.iter() {
            let is_unset = match variable.storage {
                Storage::Private => variable.initializer.is_none() && module.is_used(id),
                Storage::Output if module.is_used(id) => !walk.is_seen_at_once(id),
                Storage::Output => !variable.is_builtin(),
                _ => false,
            };
            if is_unset {
                walk.set(id, walk.unset(id));
            }
        }
        walk
    }

    pub fn receive(&mut self, input: VariableId, garbage: Garbage) {
        self.set(input, garbage);
    }

    pub fn hand_on(&mut self, output: VariableId) {
        self.handed_on.push(output);
    }

    /// Adds what leaks, and gives what is left in the varyings.
    pub fn run(mut self, leaks: &mut Vec<Leak>) -> Vec<(VariableId, Garbage)> {
        self.block(&self.module[self.module.main()].body, None);
        let mut left: Option<Vec<(VariableId, Garbage)>> = None;
        for end in std::mem::take(&mut self.returns) {
            self.state = end.state;
            self.check_outputs();
            // A vertex that is culled by an early `return` needs no varyings.
            let all = |&id: &VariableId| (id, self.for_next_stage(id));
            let left = left.get_or_insert_with(|| self.handed_on.iter().map(all).collect());
            for (id, garbage) in left {
                *garbage = garbage.common(&self.for_next_stage(*id));
            }
        }
        if self.steps_left == 0 {
            return Vec::new();
        }
        leaks.append(&mut self.leaks);
        left.unwrap_or_default()
    }

    fn for_next_stage(&self, output: VariableId) -> Garbage {
        self.counting(&self.get(output)).map(&|cause| {
            let doubt = cause.doubt.map(|_| Doubt {
                depth: 0,
                stretch: Stretch::FIRST,
            });
            Some(Cause { doubt, ..cause })
        })
    }

    fn check_outputs(&mut self) {
        let module = self.module;
        for (id, garbage) in Rc::clone(&self.state).iter() {
            if module[*id].storage != Storage::Output || self.handed_on.contains(id) {
                continue;
            }
            if module.target.stage == Stage::Fragment || module[*id].is(BuiltIn::Position) {
                self.leak(garbage);
            } else {
                self.leak_to_unknown_reader(garbage);
            }
        }
    }

    /// Whether others may read a variable before the stage ends.
    pub(super) fn is_seen_at_once(&self, id: VariableId) -> bool {
        let emits = self.module.target.stage == Stage::Geometry;
        self.module.is_memory(id) || emits && self.module[id].storage == Storage::Output
    }

    pub(super) fn unset(&self, id: VariableId) -> Garbage {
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
        let name = variable.name.clone();
        let main = self.module[self.module.main()].span;
        Garbage::unset(Origin {
            kind,
            name,
            span,
            main,
        })
    }

    /// The garbage that no test can have ruled out here.
    pub(super) fn counting(&self, garbage: &Garbage) -> Garbage {
        garbage.zip(&Garbage::None, &|own, _| {
            let counts = |doubt: Doubt| doubt.stretch == self.stretch && doubt.depth >= self.depth;
            own.filter(|own| own.doubt.is_none_or(counts)).cloned()
        })
    }

    /// Says whether control reaches the end of the block. A jump to `end` is no early exit.
    fn block(&mut self, block: &Block, end: Option<Label>) -> bool {
        self.steps_left = self
            .steps_left
            .saturating_sub(block.stmts.len() + self.state.len());
        for stmt in &block.stmts {
            let goes_on = match stmt {
                _ if self.steps_left == 0 => false,
                &Stmt::Inst(value) => match self.module.op(value) {
                    Op::Call(callee) => self.call(value, callee),
                    _ => self.operation(value),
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
            self.start_stretch();
        }
        self.discards += usize::from(*exit == Exit::Discard);
        match (exit, target) {
            (_, Some(label)) => self.arrivals[label].push(arrival),
            (Exit::Return(_), _) => self.returns.push(arrival),
            _ => {}
        }
    }

    fn start_stretch(&mut self) {
        self.stretches += 1;
        self.stretch = Stretch(self.stretches);
    }

    fn here(&self) -> Doubt {
        Doubt {
            depth: self.depth,
            stretch: self.stretch,
        }
    }

    fn branch(&mut self, branch: &If) -> bool {
        let of_host = self
            .module
            .open_test(branch)
            .map(|test| self.configuration.is_in(test));
        if let Some(taken) = of_host.or(self.module.constant_bool(branch.condition)) {
            self.block(branch.arm(taken), Some(branch.merge));
            return self.arrive(branch.merge, None);
        }
        self.leak(&self.values[branch.condition].clone());
        let before = self.state.clone();
        self.depth += 1;
        for arm in [&branch.then, &branch.otherwise] {
            self.state = before.clone();
            self.block(arm, Some(branch.merge));
        }
        self.depth -= 1;
        self.arrive(branch.merge, Some(self.module[branch.condition].span))
    }

    /// The author may know that some case is always taken, so a missing one is no fault.
    fn switch(&mut self, switch: &Switch) -> bool {
        self.leak(&self.values[switch.selector].clone());
        let (before, mut falls) = (self.state.clone(), false);
        self.depth += 1;
        for case in &switch.cases {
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

    /// Goes round until all that is left at the header is garbage in every round, or in the first.
    fn repeat(&mut self, repeat: &Loop) -> bool {
        let (leaks, returns, discards) = (self.leaks.len(), self.returns.len(), self.discards);
        let test = self.module.loop_test(repeat).map(|test| test.exit);
        let (outer_test, before) = (std::mem::replace(&mut self.loop_test, test), self.stretch);
        self.start_stretch();
        let first_round = self.here();
        let mut header = self.state.clone();
        while self.steps_left > 0 {
            self.block(&repeat.body, Some(repeat.next));
            if self.arrive(repeat.next, None) {
                self.block(&repeat.continuing, Some(repeat.header));
            }
            if !self.arrive(repeat.header, None) {
                break;
            }
            let next = join_states(&header, &self.state, &|own, later| {
                let own = own?;
                Some(match later.filter(|later| later.doubt.is_none()) {
                    Some(later) => earlier_read(own, later).clone(),
                    None if own.is_computed || own.doubt.is_some() => own.clone(),
                    None => doubted(own, first_round, Span::NONE),
                })
            });
            if next == header {
                break;
            }
            header = next;
            self.state = header.clone();
            self.leaks.truncate(leaks);
            self.returns.truncate(returns);
            self.arrivals[repeat.merge].clear();
            self.stretch = first_round.stretch;
        }
        self.loop_test = outer_test;
        if self.returns.len() == returns && self.discards == discards {
            self.stretch = before;
        } else {
            self.start_stretch();
        }
        self.arrive(repeat.merge, None)
    }

    fn call(&mut self, call: Value, callee: FunctionId) -> bool {
        let module = self.module;
        let function = &module[callee];
        let passed = || function.params.iter().zip(module.operands(call));
        for (&param, &argument) in passed() {
            let garbage = match module[param].storage {
                Storage::Parameter(Direction::Out) => self.unset(param),
                Storage::Parameter(Direction::InOut) => self.held(argument),
                _ => self.values[argument].clone(),
            };
            self.set(param, garbage);
        }
        let outer = std::mem::take(&mut self.returns);
        let (before, discards) = (self.stretch, self.discards);
        let reaches_end = self.block(&function.body, None);
        if self.discards == discards {
            self.stretch = before;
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
            self.set(param, Garbage::None);
        }
        true
    }

    /// Continues at a label, and says whether anything has arrived there.
    fn arrive(&mut self, label: Label, parting: Option<Span>) -> bool {
        let arrivals = std::mem::take(&mut self.arrivals[label]);
        let Some(values) = self.merge(arrivals, parting) else {
            return false;
        };
        for (&param, garbage) in self.module[label].params.iter().zip(values) {
            self.values[param] = garbage;
        }
        true
    }

    fn merge(&mut self, arrivals: Vec<Arrival>, parting: Option<Span>) -> Option<Vec<Garbage>> {
        let join = |a: Leaf, b: Leaf| self.join(a, b, parting);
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

    /// With a `parting`, what only one path leaves unset is a doubt. Without, it is let off.
    pub(super) fn join(&self, a: Leaf, b: Leaf, parting: Option<Span>) -> Option<Rc<Cause>> {
        let here = self.here();
        match (a, b) {
            (Some(a), Some(b)) => {
                let weaker = if b.doubt.is_some() {
                    b
                } else {
                    earlier_read(a, b)
                };
                let mut cause = Cause::clone(weaker);
                if let Some(doubt) = &mut cause.doubt {
                    doubt.depth = doubt.depth.min(here.depth);
                }
                Some(Rc::new(cause))
            }
            _ => match a.or(b)? {
                one if one.doubt.is_some() => None,
                one if one.is_computed => Some(one.clone()),
                one => Some(doubted(one, here, parting?)),
            },
        }
    }
}

/// Of two certain causes, the one whose story begins first: `sum += x` rather than the use of `sum`.
fn earlier_read<'a>(a: &'a Rc<Cause>, b: &'a Rc<Cause>) -> &'a Rc<Cause> {
    let is_untouched = a.doubt.is_none() && a.leak.read.is_none();
    if is_untouched && b.is_computed { b } else { a }
}

/// A `switch` with the cases 0 to 7 and no `default` most likely picks by three bits.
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

fn doubted(cause: &Cause, doubt: Doubt, parting: Span) -> Rc<Cause> {
    let mut cause = cause.clone();
    cause.doubt = Some(doubt);
    if cause.leak.read.is_none() {
        cause.leak.parting = Some(parting);
    }
    Rc::new(cause)
}

fn join_states(a: &State, b: &State, join: &dyn Fn(Leaf, Leaf) -> Option<Rc<Cause>>) -> State {
    if Rc::ptr_eq(a, b) {
        return a.clone();
    }
    // Both are in the order of their variables.
    let (mut a, mut b, mut joined) = (&a[..], &b[..], Vec::new());
    while let Some(id) = [a, b].iter().filter_map(|own| Some(own.first()?.0)).min() {
        let (first, second) = (take(&mut a, id), take(&mut b, id));
        let garbage = if first.is_same(second) {
            first.clone()
        } else {
            first.zip(second, join)
        };
        if !garbage.is_none() {
            joined.push((id, garbage));
        }
    }
    Rc::new(joined)
}

fn take<'a>(entries: &mut &'a [(VariableId, Garbage)], id: VariableId) -> &'a Garbage {
    match entries.split_first() {
        Some(((own, garbage), rest)) if *own == id => {
            *entries = rest;
            garbage
        }
        _ => &Garbage::None,
    }
}
