//! Finds an upper bound on the iterations of a loop. A bound can come from a test that compares a
//! counter with a limit, from an array that a counter indexes, from the author's `max_iterations`,
//! or from simulating the loop on constants.

use crate::ir::visit::each_block;
use crate::ir::{Block, Exit, If, Induction, Loop, Module, Op, Range, Ranges, Stmt, Value};
use crate::language::{Math, Scalar};
use crate::opt::loops::simulate;

/// A higher bound than this counts as no bound.
const MOST_ITERATIONS: f64 = (1 << 20) as f64;
const MOST_SIMULATED: u32 = 1024;
const DEPTH: u32 = 6;

pub struct Bounds<'a> {
    pub module: &'a Module,
    pub repeat: &'a Loop,
    pub inductions: &'a [Induction],
    pub ranges: &'a Ranges,
}

impl Bounds<'_> {
    /// The most iterations that the loop can complete. It may begin one more, and leave in the
    /// middle of it.
    pub fn iterations(&self) -> Option<u32> {
        let mut found: Vec<f64> = Vec::new();
        found.extend(self.repeat.max_iterations.map(f64::from));
        for stmt in self.certain_statements() {
            match stmt {
                &Stmt::Inst(value) => found.extend(self.by_accesses(value)),
                Stmt::If(guard) => found.extend(self.by_guard(guard)),
                _ => {}
            }
        }
        let least = found
            .into_iter()
            .filter(|iterations| !iterations.is_nan())
            .reduce(f64::min);
        let least = least.filter(|&iterations| iterations <= MOST_ITERATIONS);
        least
            .map(|iterations| iterations as u32)
            .or_else(|| self.simulated())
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
        let (first, step) = self.progression(index, DEPTH)?;
        let room = if step > 0.0 {
            length - first.low.max(0.0)
        } else {
            first.high.min(length - 1.0) + 1.0
        };
        Some((room / step.abs()).ceil())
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

    fn by_comparison(&self, test: Value, holds: bool) -> Option<f64> {
        let order = self.module.ordering(test, holds)?;
        let (less, greater, is_strict) = (order.lesser, order.greater, order.is_strict);
        let (low, high, step) = match (
            self.progression(less, DEPTH),
            self.progression(greater, DEPTH),
        ) {
            (Some((first, step)), _) if step > 0.0 => {
                (first.low, self.ranges.of(self.module, greater).high, step)
            }
            (_, Some((first, step))) if step < 0.0 => {
                (self.ranges.of(self.module, less).low, first.high, -step)
            }
            _ => return None,
        };
        let mut steps = (high - low) / step;
        if self.module.ty(less).is_float() {
            // Each addition may round down, so the counter can need more steps.
            let error = self.module[test].precision.epsilon() * low.abs().max(high.abs());
            steps = (high - low + error) / (step - error).max(step / 2.0);
        }
        Some(if is_strict {
            steps.ceil()
        } else {
            steps.floor() + 1.0
        })
    }

    /// If a value changes by a constant in each iteration, its range in the first iteration and
    /// that constant.
    fn progression(&self, value: Value, depth: u32) -> Option<(Range, f64)> {
        let module = self.module;
        if let Some(counter) = self
            .inductions
            .iter()
            .find(|counter| counter.param == value)
        {
            return Some((self.ranges.of(self.module, counter.start), counter.step));
        }
        let inner = |operand| self.progression(operand, depth.checked_sub(1)?);
        match (module.op(value), module.operands(value)) {
            (Op::Convert, &[operand]) if module.scalar(operand) == Scalar::Int => inner(operand),
            (Op::Math(Math::Mul), &[a, b]) => {
                let (counter, factor) = if module.is_floating(a) {
                    (b, a)
                } else {
                    (a, b)
                };
                let factor = module
                    .constant_integer(factor)
                    .filter(|&factor| factor != 0)? as f64;
                let (first, step) = inner(counter)?;
                Some((first.times(Range::only(factor)), step * factor))
            }
            _ => {
                let (base, offset) = module.as_sum(value).filter(|&(base, _)| base != value)?;
                let (first, step) = inner(base)?;
                Some((first.plus(Range::only(offset)), step))
            }
        }
    }

    /// The bound that follows from simulating the loop on the constants that it starts with.
    fn simulated(&self) -> Option<u32> {
        let mut header = simulate::entry(self.module, self.repeat);
        for iterations in 0..MOST_SIMULATED {
            match simulate::iteration(self.module, self.repeat, &header).next {
                None => return Some(iterations),
                Some(next) if next == header => break,
                Some(next) => header = next,
            }
        }
        None
    }
}
