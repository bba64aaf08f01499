//! Joins values into *webs*. All values of a web share one variable in the output.
//!
//! Two webs are joined if that saves a copy or a declaration, and no value of one is written while
//! a value of the other is still needed.

use super::interference::{self, Footprints, Holders};
use super::schedule::{Placement, Schedule};
use crate::arena::Table;
use crate::ir::{Block, Edge, Exit, FunctionId, Lane, Loop, Module, Op, Stmt, Value, VariableId};
use crate::language::{Direction, Fact, Feature, Stage, Storage};
use crate::opt::exactness::declared_exact;
use crate::sort::{sort, sort_by_key};

/// How many earlier values are tried for a variable to reuse.
const REUSE_ATTEMPTS: usize = 12;
/// How many values back that search goes.
const SEARCHED: usize = 128;

/// Why two values should share a variable, the most pressing reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// A copy here would not fit in the header of a `for`.
    LoopHeader,
    Jump,
    OutputSlot,
    /// One is the other with some components replaced.
    Update,
    /// It saves a declaration.
    Reuse,
}

#[derive(Clone, Copy, Default)]
pub struct Web {
    /// The parameter or output that serves as the web's variable, if there is one.
    pub fixed: Option<VariableId>,
    pub name: Option<VariableId>,
    /// A loop's counter, which nothing else may assign.
    is_counter: bool,
}

#[derive(Default)]
pub struct Webs {
    parents: Table<Value, Option<Value>>,
    webs: Table<Value, Option<Web>>,
    /// The footprint of each whole web, stored under its leader.
    footprints: Footprints,
}

impl Webs {
    pub fn of(module: &Module, schedule: &Schedule, minify: bool) -> Webs {
        let mut webs = Webs::default();
        let mut is_slot = Table::default();
        // Mesa spreads `invariant` and `precise` to every value that is ever stored in a variable.
        // So unrelated values share one only if the stage has neither.
        let mixes_names = minify && declared_exact(module).is_empty();
        for (function, slots) in find_slots(module) {
            slots.iter().for_each(|&slot| is_slot[slot] = true);
            let holders = Holders {
                module,
                schedule,
                slots: &slots,
                is_slot: &is_slot,
            };
            let body = &module[function].body;
            interference::find(holders, body, &mut webs.footprints);
            let mut wishes = Wishes {
                holders,
                mixes_names,
                webs: &mut webs,
                visible: Vec::new(),
                list: Vec::new(),
            };
            wishes.block(body);
            let mut list = wishes.list;
            sort_by_key(&mut list, |&(reason, ..)| reason);
            for (reason, a, b) in list {
                webs.join(module, reason, a, b);
            }
        }
        webs
    }

    /// The value that represents a web, as in union-find.
    pub fn leader(&self, mut value: Value) -> Value {
        while let Some(parent) = self.parents[value] {
            value = parent;
        }
        value
    }

    pub fn web(&self, module: &Module, leader: Value) -> Web {
        self.webs[leader].unwrap_or(Web {
            fixed: match module.op(leader) {
                Op::Argument(variable) | Op::Variable(variable) => Some(variable),
                _ => None,
            },
            name: module[leader].name,
            is_counter: false,
        })
    }

    fn join(&mut self, module: &Module, reason: Reason, a: Value, b: Value) {
        let (a, b) = (self.leader(a), self.leader(b));
        let (first, second) = (self.web(module, a), self.web(module, b));
        if a == b
            || !can_hold_both(module, reason, a, b)
            || !may_join(module, reason, first, second)
        {
            return;
        }
        let Some([a, b]) = self.footprints.unite(a, b) else {
            return;
        };
        self.parents[b] = Some(a);
        self.webs[a] = Some(Web {
            fixed: first.fixed.or(second.fixed),
            name: first.name.or(second.name),
            is_counter: first.is_counter || second.is_counter,
        });
    }
}

fn can_hold_both(module: &Module, reason: Reason, a: Value, b: Value) -> bool {
    let ty = module.ty(a);
    let has_precision = module.target.version.is_es() && module.takes_precision(ty);
    // An array that is assigned element by element could overwrite an element that it has yet to
    // read.
    let assigns_at_once =
        module.target.offers(Feature::ArrayValues) || !module.types.contains_array(ty);
    // The pass `arrays` has ruled that out for the arrays that a loop carries.
    let is_carried = reason == Reason::LoopHeader
        && module.target.version.has(Fact::OnlyCountedLoops)
        && [a, b].iter().all(|&value| module.op(value) == Op::Merge);
    ty == module.ty(b)
        && (!has_precision || module[a].precision == module[b].precision)
        && module.is_precise(a) == module.is_precise(b)
        && (assigns_at_once || is_carried)
}

fn may_join(module: &Module, reason: Reason, a: Web, b: Web) -> bool {
    // An output may hold only values that the author computed in it.
    let intrudes = |slot: Web, other: Web| {
        let output = slot.fixed.filter(|&v| module[v].storage == Storage::Output);
        output.is_some()
            && other.name != output
            && (other.name.is_some() || reason == Reason::Reuse)
    };
    let is_sealed = (a.is_counter || b.is_counter) && reason != Reason::LoopHeader;
    let both_fixed = a.fixed.is_some() && b.fixed.is_some();
    !(both_fixed || is_sealed || intrudes(a, b) || intrudes(b, a))
}

/// Finds the output slots of each function: the outputs and `out` parameters that only this
/// function touches, and only by loads and stores of the whole place.
fn find_slots(module: &Module) -> Vec<(FunctionId, Vec<Value>)> {
    let owns_outputs = !module.has_external_calls()
        && !matches!(module.target.stage, Stage::Geometry | Stage::TessControl);
    let owns_outputs = owns_outputs && !may_index_color(module);
    let mut excluded: Table<Value, bool> = Table::default();
    let mut slots = Vec::new();
    for function in module.reachable_functions() {
        let mut places = Vec::new();
        for &user in module.instructions_of(function) {
            for &place in module.operands(user) {
                let Op::Variable(variable) = module.op(place) else {
                    continue;
                };
                let is_own = match module[variable].storage {
                    Storage::Output => owns_outputs && function == module.main(),
                    Storage::Parameter(direction) => direction != Direction::In,
                    _ => false,
                };
                excluded[place] |= !is_own || !matches!(module.op(user), Op::Load | Op::Store(_));
                if !excluded[place] {
                    places.push(place);
                }
            }
        }
        sort(&mut places);
        places.dedup();
        places.retain(|&place| !excluded[place]);
        slots.push((function, places));
    }
    slots
}

/// Whether the stage indexes a vector at run time where WebGL 2 would refuse that for a colour
/// output. Outputs then cannot serve as variables.
fn may_index_color(module: &Module) -> bool {
    let is_lookup = |&value: &Value| {
        module.op(value) == Op::Element
            && module.ty(module.operand(value, 0)).is_vector()
            && !module.is_constant_expression(module.operand(value, 1))
    };
    module.target.refuses_indexed_colors() && module.instructions().iter().any(is_lookup)
}

/// Lists the pairs that should share a variable.
struct Wishes<'a> {
    holders: Holders<'a>,
    /// Whether values that the author kept in different variables may share one.
    mixes_names: bool,
    webs: &'a mut Webs,
    visible: Vec<Value>,
    list: Vec<(Reason, Value, Value)>,
}

impl Wishes<'_> {
    fn block(&mut self, block: &Block) {
        let module = self.holders.module;
        let outer = self.visible.len();
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) => self.inst(*value),
                Stmt::Loop(repeat) => self.repeat(repeat),
                _ => stmt.blocks().for_each(|inner| self.arm(inner)),
            }
            for &param in stmt.merge().iter().flat_map(|&merge| &module[merge].params) {
                self.define(param);
            }
        }
        if let Exit::Jump(edge) = block.exit {
            self.edge(Reason::Jump, edge);
        }
        self.visible.truncate(outer);
    }

    /// Walks an arm or a case. A case that falls through reuses no variable from outside, as that
    /// variable would seem to carry a value into the next case.
    fn arm(&mut self, arm: &Block) {
        if arm.exit != Exit::FallThrough {
            return self.block(arm);
        }
        let outer = std::mem::take(&mut self.visible);
        self.block(arm);
        self.visible = outer;
    }

    fn repeat(&mut self, repeat: &Loop) {
        let module = self.holders.module;
        for counter in module.counters(repeat) {
            let mut web = self.webs.web(module, counter);
            web.is_counter = module.target.version.has(Fact::OnlyCountedLoops);
            self.webs.webs[counter] = Some(web);
        }
        let test = module.loop_test(repeat).map(|test| test.exit);
        for edge in module.back_edge(repeat).into_iter().chain(test) {
            self.edge(Reason::LoopHeader, edge);
        }
        let outer = self.visible.len();
        self.visible.extend(&module[repeat.header].params);
        self.block(&repeat.body);
        self.block(&repeat.continuing);
        self.visible.truncate(outer);
        self.edge(Reason::Jump, repeat.entry);
    }

    fn edge(&mut self, reason: Reason, edge: Edge) {
        for (&param, &arg) in self.holders.module.passed_by(edge) {
            self.assign(reason, param, arg);
        }
    }

    /// Notes that `holder` is assigned `value`, which may be a plain copy of another holder.
    fn assign(&mut self, reason: Reason, holder: Value, value: Value) {
        match self.holders.source(value) {
            Some(source) => self.list.push((reason, holder, source)),
            None => self.update(holder, value),
        }
    }

    fn inst(&mut self, value: Value) {
        if let Some((slot, true)) = self.holders.stored_slot(value) {
            let stored = self.holders.module.operand(value, 1);
            self.assign(Reason::OutputSlot, slot, stored);
            self.offer_slot(slot);
        }
        if self.holders.schedule.placement(value) != Placement::Variable {
            return;
        }
        if let Some(slot) = self.holders.loaded_slot(value) {
            self.list.push((Reason::OutputSlot, slot, value));
        }
        self.update(value, value);
        if let Some(total) = self.holders.schedule.total(value) {
            self.list.push((Reason::Reuse, total, value));
        }
        if self.holders.module.op(value) != Op::Uninitialized {
            self.define(value);
        }
    }

    /// Offers an output or `out` parameter as the variable of the values that the author computed
    /// in it.
    fn offer_slot(&mut self, slot: Value) {
        let module = self.holders.module;
        let variable = Some(module.root(slot));
        let recent = self.visible.iter().rev().take(SEARCHED);
        for &earlier in recent.filter(|&&earlier| module[earlier].name == variable) {
            self.list.push((Reason::Reuse, slot, earlier));
        }
    }

    /// Notes that `holder` is assigned `value`. If `value` keeps some components of another vector
    /// in place, sharing that vector's variable saves copying them.
    fn update(&mut self, holder: Value, value: Value) {
        let module = self.holders.module;
        if module.op(value) != Op::Construct || !module.ty(value).is_vector() {
            return;
        }
        for (position, lane) in module.lanes(value).into_iter().enumerate() {
            if let Lane::Of(vector, component) = lane
                && component as usize == position
                && let Some(source) = self.holders.source(vector)
            {
                self.list.push((Reason::Update, source, holder));
            }
        }
    }

    /// A new value may take over the variable of an earlier one of the same name.
    fn define(&mut self, value: Value) {
        let module = self.holders.module;
        let (ty, name) = (module.ty(value), module[value].name);
        let is_namesake = |earlier: Value| match (module[earlier].name, name) {
            (Some(a), Some(b)) => a == b || module[a].name == module[b].name,
            _ => false,
        };
        if self.mixes_names || name.is_some() {
            let fits = |&&earlier: &&Value| {
                module.ty(earlier) == ty && (self.mixes_names || is_namesake(earlier))
            };
            let recent = self.visible.iter().rev().take(SEARCHED);
            for &earlier in recent.filter(fits).take(REUSE_ATTEMPTS) {
                self.list.push((Reason::Reuse, earlier, value));
            }
        }
        self.visible.push(value);
    }
}
