//! Finds an upper bound on the iterations of a loop. A bound can come from a test that compares a
//! counter with a limit, from an array that a counter indexes, or from simulating the loop on
//! constants. The author's `max_iterations` is used only if none of these gives one.
//!
//! A *counter* is a component of a parameter of the loop's header, to which each iteration adds
//! something. That need not be a constant, as long as its range is known.

use super::linear::{Linear, Term};
use crate::ir::visit::each_block;
use crate::ir::{Block, Exit, If, Label, Lane, Loop, Module, Op, Range, Ranges, Stmt, Value};
use crate::language::Math;
use crate::opt::loops::simulate;

/// A higher bound than this counts as no bound.
const MOST_ITERATIONS: f64 = (1 << 20) as f64;
const MOST_SIMULATED: u32 = 1024;
const DEPTH: u32 = 6;

pub struct Bounds<'a> {
    pub module: &'a Module,
    pub repeat: &'a Loop,
    pub ranges: &'a Ranges,
}

/// How a number changes from one iteration to the next.
struct Progression {
    /// The number, with each counter in it replaced by its start.
    first: Linear,
    /// What the counters add to it in one iteration.
    step: Range,
    /// The largest relative error of adding to one of those counters.
    epsilon: f64,
}

impl Bounds<'_> {
    /// The most iterations that the loop can complete. It may begin one more, and leave in the
    /// middle of it.
    pub fn iterations(&self) -> Option<u32> {
        let mut found: Vec<f64> = Vec::new();
        for stmt in self.certain_statements() {
            match stmt {
                &Stmt::Inst(value) => found.extend(self.by_accesses(value)),
                Stmt::If(guard) => found.extend(self.by_guard(guard)),
                _ => {}
            }
        }
        found.retain(|&iterations| iterations <= MOST_ITERATIONS);
        let least = found.into_iter().reduce(f64::min).map(|least| least as u32);
        least
            .or_else(|| self.simulated())
            .or(self.repeat.max_iterations)
    }

    /// Whether the test at the start of the body is sure to end the loop after this many
    /// iterations.
    pub fn opening_test_ends(&self, iterations: u32) -> bool {
        let mut stmts = self.repeat.body.stmts.iter();
        let Some(Stmt::If(guard)) = stmts.find(|stmt| stmt.merge().is_some()) else {
            return false;
        };
        self.by_guard(guard)
            .is_some_and(|bound| bound <= iterations.into())
    }

    /// The statements that every completed iteration runs, because no `continue` can skip them.
    fn certain_statements(&self) -> impl Iterator<Item = &Stmt> {
        let stmts = &self.repeat.body.stmts;
        let skipping = stmts.iter().position(|stmt| self.may_continue(stmt));
        let before = &stmts[..skipping.unwrap_or(stmts.len())];
        before.iter().chain(&self.repeat.continuing.stmts)
    }

    fn may_continue(&self, stmt: &Stmt) -> bool {
        let mut found = false;
        for inner in stmt.blocks() {
            each_block(inner, &mut |block| {
                found |= self.module.jump_target(block.exit) == Some(self.repeat.next);
            });
        }
        found
    }

    /// The bound that follows from the indices of a load, a store or an element. Merely computing a
    /// place accesses nothing, so it gives no bound.
    fn by_accesses(&self, value: Value) -> Option<f64> {
        let module = self.module;
        let first = match module.op(value) {
            Op::Element => value,
            Op::Load | Op::Store(_) => module.operand(value, 0),
            _ => return None,
        };
        let outer = |&place: &Value| {
            module
                .operands(place)
                .first()
                .copied()
                .filter(|&base| module.op(base).is_place())
        };
        let path = std::iter::successors(Some(first), outer);
        path.filter_map(|access| self.by_index(access))
            .reduce(f64::min)
    }

    /// The bound that follows from one index. An index out of range is undefined, so the loop must
    /// end before that happens.
    fn by_index(&self, access: Value) -> Option<f64> {
        let module = self.module;
        let (Op::Element | Op::ElementPlace, &[base, index]) =
            (module.op(access), module.operands(access))
        else {
            return None;
        };
        let length = f64::from(module.types.part_count(module.ty(base))?);
        let Progression { first, step, .. } = self.progression(index);
        let mut start = first.range(module, self.ranges);
        // If nothing but the counters changes, the first index is itself in range.
        if (first.terms.iter()).all(|&((term, _), _)| self.is_invariant(term, DEPTH / 2)) {
            start = Range::new(start.low.max(0.0), start.high.min(length - 1.0));
        }
        let rising = (step.low > 0.0).then(|| (length - start.low) / step.low);
        let falling = (step.high < 0.0).then(|| (start.high + 1.0) / -step.high);
        rising.or(falling).map(f64::ceil)
    }

    /// Whether a value is the same in every iteration.
    fn is_invariant(&self, value: Value, depth: u32) -> bool {
        let (module, tree) = (self.module, self.module.block_tree());
        let first_param = module[self.repeat.header].params.first();
        let body = first_param.and_then(|&param| tree.block_of(param));
        let is_inner = |&operand: &Value| depth > 0 && self.is_invariant(operand, depth - 1);
        tree.block_of(value) < body
            || module.op(value) != Op::Merge
                && module.effects(value).is_pure()
                && module.operands(value).iter().all(is_inner)
    }

    /// The bound that follows from an `if` of which one arm leaves the loop.
    fn by_guard(&self, guard: &If) -> Option<f64> {
        let leaves = |arm: &Block| match arm.exit {
            Exit::Jump(edge) => self.module[edge].target == self.repeat.merge,
            _ => true,
        };
        let stays_if = [true, false]
            .into_iter()
            .find(|&arm| leaves(guard.arm(!arm)))?;
        self.by_test(guard.condition, stays_if, DEPTH)
    }

    /// For how many iterations in a row `test` can have the value `holds`.
    fn by_test(&self, test: Value, holds: bool, depth: u32) -> Option<f64> {
        let Some(parts) = self.implied(test, holds) else {
            return self.by_comparison(test, holds);
        };
        let bounds = parts.map(|(part, holds)| self.by_test(part, holds, depth.checked_sub(1)?));
        bounds.into_iter().flatten().reduce(f64::min)
    }

    /// Two other tests whose values follow from this one. For example, if `a && b` holds, both `a`
    /// and `b` do.
    fn implied(&self, test: Value, holds: bool) -> Option<[(Value, bool); 2]> {
        let module = self.module;
        let [condition, then, otherwise] = match (module.op(test), module.operands(test)) {
            (Op::Math(math), &[left, right])
                if math == if holds { Math::And } else { Math::Or } =>
            {
                return Some([(left, holds), (right, holds)]);
            }
            (Op::Select, &[condition, then, otherwise]) => [condition, then, otherwise],
            _ => (self.repeat.body.stmts.iter()).find_map(|stmt| self.choice(stmt, test))?,
        };
        let is_excluded = |arm| module.constant_bool(arm) == Some(!holds);
        if is_excluded(otherwise) {
            return Some([(condition, true), (then, holds)]);
        }
        is_excluded(then).then_some([(condition, false), (otherwise, holds)])
    }

    /// If `result` is a parameter of the merge of `stmt`, the condition of that `if` and what each
    /// arm passes.
    fn choice(&self, stmt: &Stmt, result: Value) -> Option<[Value; 3]> {
        let (module, Stmt::If(branch)) = (self.module, stmt) else {
            return None;
        };
        let position = module[branch.merge]
            .params
            .iter()
            .position(|&param| param == result)?;
        let passed = |arm: &Block| match arm.exit {
            Exit::Jump(edge) if module[edge].target == branch.merge => {
                Some(module[edge].args[position])
            }
            _ => None,
        };
        Some([
            branch.condition,
            passed(&branch.then)?,
            passed(&branch.otherwise)?,
        ])
    }

    /// The bound that follows from a comparison whose two sides get closer in each iteration.
    fn by_comparison(&self, test: Value, holds: bool) -> Option<f64> {
        let (module, ranges) = (self.module, self.ranges);
        let order = module.ordering(test, holds)?;
        let (lesser, greater) = (
            self.progression(order.lesser),
            self.progression(order.greater),
        );
        let step = Some(lesser.step.low - greater.step.high).filter(|&step| step > 0.0)?;
        let mut gap = greater.first.clone();
        gap.add(&lesser.first, -1.0);
        let gap = gap.range(module, ranges).high;
        let mut steps = gap / step;
        if module.ty(order.lesser).is_float() {
            let lows = lesser
                .first
                .summands(module, ranges)
                .map(|range| range.low.abs());
            let highs = greater
                .first
                .summands(module, ranges)
                .map(|range| range.high.abs());
            let epsilon = module[test]
                .precision
                .epsilon()
                .max(lesser.epsilon)
                .max(greater.epsilon);
            // Both ends may be rounded, and so may each addition. Whatever the magnitude, a counter
            // that moves at all moves by half a step, and is at most two steps from the next float.
            let error = epsilon * lows.chain(highs).sum::<f64>();
            let error = if error.is_finite() { error } else { 2.0 * step };
            steps = (gap + 2.0 * error) / (step - error).max(step / 2.0);
        }
        Some(if order.is_strict {
            steps.ceil()
        } else {
            steps.floor() + 1.0
        })
    }

    fn progression(&self, value: Value) -> Progression {
        let module = self.module;
        let mut found = Progression {
            first: Linear::of(module, value, 0),
            step: Range::only(0.0),
            epsilon: 0.0,
        };
        // The test of a `do` loop sees what the body has computed through the parameters of `next`.
        for (term @ (param, lane), factor) in found.first.terms.clone() {
            if module[self.repeat.next].params.contains(&param)
                && let [source, others @ ..] = self.ranges.sources(module, param)
                && others.iter().all(|other| other == source)
            {
                found.first.add_term(term, -factor);
                found.first.add(&Linear::of(module, *source, lane), factor);
            }
        }
        for (term @ (param, lane), factor) in found.first.terms.clone() {
            if let Some((start, step)) = self.counter(term) {
                found.first.add_term(term, -factor);
                found.first.add(&Linear::of(module, start, lane), factor);
                found.step = found.step.plus(step.times(Range::only(factor)));
                if module.ty(param).is_float() {
                    found.epsilon = found.epsilon.max(module[param].precision.epsilon());
                }
            }
        }
        found
    }

    /// If a term is a counter, the value that it starts with and the range of its steps.
    fn counter(&self, term @ (param, lane): Term) -> Option<(Value, Range)> {
        let (module, repeat) = (self.module, self.repeat);
        let position_in =
            |label: Label, value| module[label].params.iter().position(|&p| p == value);
        let position = position_in(repeat.header, param)?;
        let updated = module[module.back_edge(repeat)?].args[position];
        // If the body does the addition, as in a `while` loop, each path through it has its own.
        let sums = match module.lane(updated, lane) {
            Lane::Of(source, lane) if position_in(repeat.next, source).is_some() => {
                let paths = self.ranges.sources(module, source).iter();
                paths.map(|&sum| (sum, lane)).collect()
            }
            _ => vec![(updated, lane)],
        };
        let step = |(sum, lane)| {
            let mut step = Linear::of(module, sum, lane);
            step.terms.contains(&(term, 1.0)).then_some(())?;
            step.add_term(term, -1.0);
            Some(step.range(module, self.ranges))
        };
        let steps = sums
            .into_iter()
            .map(step)
            .reduce(|a, b| Some(a?.union(b?)))??;
        Some((module[repeat.entry].args[position], steps))
    }

    /// The bound that follows from simulating the loop on the constants that it starts with.
    fn simulated(&self) -> Option<u32> {
        let mut header = simulate::entry(self.module, self.repeat);
        // A GPU that rounds differently may need one more iteration to pass a limit.
        let params = self.module[self.repeat.header].params.iter().zip(&header);
        let mut known = params.filter(|(_, start)| start.is_some());
        let spare = u32::from(known.any(|(&param, _)| self.module.ty(param).is_float()));
        for iterations in 0..MOST_SIMULATED {
            match simulate::iteration(self.module, self.repeat, &header).next {
                None => return Some(iterations + spare),
                Some(next) if next == header => break,
                Some(next) => header = next,
            }
        }
        None
    }
}
