//! How often a loop can go round at most.

use crate::ir::visit::each_block;
use crate::ir::{Block, Exit, If, Induction, Loop, Module, Op, Range, Ranges, Stmt, Value};
use crate::language::{Math, Scalar};
use crate::opt::loops::simulate;

/// A loop that could take longer is as good as endless.
const MOST_ROUNDS: f64 = (1 << 20) as f64;
const MOST_SIMULATED: u32 = 1024;
const DEPTH: u32 = 6;

pub struct Bounds<'a> {
    pub module: &'a Module,
    pub repeat: &'a Loop,
    pub inductions: &'a [Induction],
    pub ranges: &'a Ranges,
}

impl Bounds<'_> {
    /// The rounds that can be completed. One more may be begun.
    pub fn rounds(&self) -> Option<u32> {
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
            .filter(|rounds| !rounds.is_nan())
            .reduce(f64::min);
        let least = least.filter(|&rounds| rounds <= MOST_ROUNDS);
        least
            .map(|rounds| rounds as u32)
            .or_else(|| self.simulated())
    }

    /// Whether the opening test is sure to end the loop after so many rounds.
    pub fn opening_test_ends(&self, rounds: u32) -> bool {
        let mut stmts = self.repeat.body.stmts.iter();
        let Some(Stmt::If(guard)) = stmts.find(|stmt| stmt.merge().is_some()) else {
            return false;
        };
        self.by_guard(guard).is_some_and(|own| own <= rounds.into())
    }

    /// Those that each completed round runs.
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

    /// A place counts where it is used: to name one is harmless.
    fn by_accesses(&self, value: Value) -> Option<f64> {
        let module = self.module;
        let first = match module.op(value) {
            Op::Element => value,
            Op::Load | Op::Store(_) => module.operand(value, 0),
            _ => return None,
        };
        let outer = |&own: &Value| {
            module
                .operands(own)
                .first()
                .copied()
                .filter(|&base| module.op(base).is_place())
        };
        let path = std::iter::successors(Some(first), outer);
        path.filter_map(|access| self.by_index(access))
            .reduce(f64::min)
    }

    /// An index out of range is undefined, so the loop ends before.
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

    /// For how many rounds in a row a test can have this outcome.
    fn by_test(&self, test: Value, holds: bool, depth: u32) -> Option<f64> {
        let Some(parts) = self.implied(test, holds) else {
            return self.by_comparison(test, holds);
        };
        let bounds = parts.map(|(part, holds)| self.by_test(part, holds, depth.checked_sub(1)?));
        bounds.into_iter().flatten().reduce(f64::min)
    }

    /// The outcomes of two other tests that follow from this one, as from an `&&` that holds.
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

    /// The condition of the `if` that hands out `result`, and what each arm passes for it.
    fn choice(&self, stmt: &Stmt, result: Value) -> Option<[Value; 3]> {
        let (module, Stmt::If(branch)) = (self.module, stmt) else {
            return None;
        };
        let position = module[branch.merge]
            .params
            .iter()
            .position(|&own| own == result)?;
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
            // Each addition may round, so that the counter falls behind.
            let error = self.module[test].precision.epsilon() * low.abs().max(high.abs());
            steps = (high - low + error) / (step - error).max(step / 2.0);
        }
        Some(if is_strict {
            steps.ceil()
        } else {
            steps.floor() + 1.0
        })
    }

    /// What a value is in the first round and by how much it changes in each, if by a constant.
    fn progression(&self, value: Value, depth: u32) -> Option<(Range, f64)> {
        let module = self.module;
        if let Some(own) = self.inductions.iter().find(|own| own.param == value) {
            return Some((self.ranges.of(self.module, own.start), own.step));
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
                let factor = module.constant_integer(factor).filter(|&own| own != 0)? as f64;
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

    /// Runs the loop on the constants that it starts with.
    fn simulated(&self) -> Option<u32> {
        let mut header = simulate::entry(self.module, self.repeat);
        for rounds in 0..MOST_SIMULATED {
            match simulate::round(self.module, self.repeat, &header).next {
                None => return Some(rounds),
                Some(next) if next == header => break,
                Some(next) => header = next,
            }
        }
        None
    }
}
