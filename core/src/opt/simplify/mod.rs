//! One walk that applies the local simplifications together, so that each sees what the others made.
//! Each file says when its own are legal.

mod facts;
mod if_convert;
mod merges;
mod regions;

use super::exits::can_enclose;
use super::{Part, Settings, algebra};
use crate::ir::{
    Action, Block, Case, If, Loop, Module, Op, Rewrite, Rewriter, Stmt, Switch, Value,
};
use crate::language::{Fact, Math};
use facts::Facts;

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    module.rewrite(&mut Simplify {
        settings,
        facts: Facts::default(),
        steps: Vec::new(),
    })
}

struct Simplify<'a> {
    settings: &'a Settings,
    facts: Facts,
    /// In ES, each counter of the loops around, with its next value.
    steps: Vec<(Value, Value)>,
}

impl Simplify<'_> {
    fn learn(&mut self, r: &mut Rewriter, condition: Value, holds: bool) {
        if self.settings.has(Part::Facts) {
            self.facts.learn(r, condition, holds);
        }
    }

    /// A product of uniforms costs nothing where the host or the driver computes it once.
    fn is_best_left(&self, module: &Module, value: Value) -> bool {
        let version = || self.settings.final_version(module);
        algebra::takes_product_of_uniforms(module, value)
            && (self.settings.precompute || version().has(Fact::UniformsOncePerDraw))
    }

    /// WebGL demands a step in a loop's header, so `i += 0` must not become `i`.
    fn would_lose_step(&self, value: Value, simpler: Value) -> bool {
        self.steps.contains(&(simpler, value))
    }
}

impl Rewrite for Simplify<'_> {
    fn end(&mut self, r: &mut Rewriter) {
        self.facts.forget(r, 0);
    }

    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        let mut simpler = self
            .facts
            .decide(r, value)
            .or_else(|| swapped_twin(r, value));
        if simpler.is_none() && self.settings.has(Part::Algebra) && !self.is_best_left(r, value) {
            simpler = algebra::simplify(r, value);
        }
        match simpler {
            Some(simpler) if !self.would_lose_step(value, simpler) => Action::Replace(simpler),
            _ => Action::Keep,
        }
    }

    fn arm(&mut self, r: &mut Rewriter, block: Block, condition: Value, holds: bool) -> Block {
        let outer = self.facts.count();
        self.learn(r, condition, holds);
        let block = r.walk_block(self, block);
        self.facts.forget(r, outer);
        block
    }

    fn block(&mut self, r: &mut Rewriter, block: Block) -> Block {
        let outer = self.facts.count();
        let block = r.walk_block(self, block);
        self.facts.forget(r, outer);
        block
    }

    fn branch(&mut self, r: &mut Rewriter, mut branch: If) {
        while r.op(branch.condition) == Op::Math(Math::Not) {
            branch.condition = r.operand(branch.condition, 0);
            std::mem::swap(&mut branch.then, &mut branch.otherwise);
            r.changed = true;
        }
        let (condition, merge) = (branch.condition, branch.merge);
        let branch = r.walk_arms(self, branch);
        let stays = [true, false].map(|arm| r.jump_target(branch.arm(arm).exit) == Some(merge));
        if stays == [true, true] && self.settings.has(Part::IfConvert) {
            return if_convert::finish(r, self, branch);
        }
        r.finish(self, Stmt::If(Box::new(branch)));
        if stays[0] != stays[1] {
            self.learn(r, condition, stays[0]);
        }
    }

    fn repeat(&mut self, r: &mut Rewriter, mut repeat: Loop) {
        let Some(back) = r.back_edge(&repeat) else {
            if !can_enclose(r, &repeat.body, &[repeat.next, repeat.merge]) {
                return r.walk_loop(self, repeat);
            }
            return regions::dissolve_loop(r, self, repeat);
        };
        merges::drop_unchanging(r, &mut repeat);
        let (merge, outer) = (repeat.merge, self.steps.len());
        if r.target.version.is_es() {
            let pairs = r[repeat.header].params.iter().zip(&r[back].args);
            let steps = pairs.filter(|(_, next)| repeat.continuing.defines(**next));
            self.steps
                .extend(steps.map(|(&param, &next)| (param, next)));
        }
        r.walk_loop(self, repeat);
        self.steps.truncate(outer);
        merges::drop_agreeing(r, merge);
    }

    fn switch(&mut self, r: &mut Rewriter, switch: Switch) {
        let is_decided = r.constant(switch.selector).is_some() || switch.cases.len() == 1;
        let dissolves = |case: &Case| can_enclose(r, &case.body, &[switch.merge]);
        if is_decided && switch.cases.iter().all(dissolves) {
            return regions::dissolve_switch(r, self, switch);
        }
        let merge = switch.merge;
        r.walk_switch(self, switch);
        merges::drop_agreeing(r, merge);
    }
}

/// The earlier `b + a` for an `a + b`.
fn swapped_twin(r: &mut Rewriter, value: Value) -> Option<Value> {
    if !matches!(r.op(value), Op::Math(math) if math.is_commutative()) || r[value].is_exact() {
        return None;
    }
    let (a, b) = (r.operand(value, 0), r.operand(value, 1));
    r.set_operand(value, 0, b);
    r.set_operand(value, 1, a);
    let twin = r.find(value);
    r.set_operand(value, 0, a);
    r.set_operand(value, 1, b);
    twin
}
