//! One walk that applies the local simplifications together, so that each sees what the others made.

mod diamonds;
mod facts;
mod merges;
mod regions;

use super::{Pass, Passes, algebra};
use crate::ir::{Action, Block, If, Loop, Module, Op, Rewrite, Rewriter, Stmt, Switch, Value};
use crate::language::Math;
use facts::Facts;

pub fn run(module: &mut Module, passes: Passes, minify: bool) -> bool {
    let mut pass = Simplify {
        passes,
        minify,
        facts: Facts::default(),
        steps: Vec::new(),
    };
    let functions = module.reachable_functions();
    let mut rewriter = Rewriter::counting_uses(module);
    for function in functions {
        rewriter.rewrite(&mut pass, function);
        pass.facts.forget(&mut rewriter, 0);
    }
    rewriter.changed
}

struct Simplify {
    passes: Passes,
    minify: bool,
    facts: Facts,
    /// In ES, each counter of the loops around, with its next value. A step of zero must stay:
    /// without it the loop would lose the header that WebGL demands.
    steps: Vec<(Value, Value)>,
}

impl Simplify {
    fn arm(&mut self, r: &mut Rewriter, block: Block, condition: Value, holds: bool) -> Block {
        let outer = self.facts.count();
        self.learn(r, condition, holds);
        let block = self.block(r, block);
        self.facts.forget(r, outer);
        block
    }

    fn learn(&mut self, r: &mut Rewriter, condition: Value, holds: bool) {
        if self.passes.has(Pass::Facts) {
            self.facts.learn(r, condition, holds);
        }
    }
}

impl Rewrite for Simplify {
    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        let mut simpler = self
            .facts
            .decide(r, value)
            .or_else(|| swapped_twin(r, value));
        if simpler.is_none() && self.passes.has(Pass::Algebra) {
            simpler = algebra::simplify(r, value, !self.minify);
        }
        simpler.take_if(|&mut counter| self.steps.contains(&(counter, value)));
        simpler.map_or(Action::Keep, Action::Replace)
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
        r[merge].edges.clear();
        branch.then = self.arm(r, branch.then, condition, true);
        branch.otherwise = self.arm(r, branch.otherwise, condition, false);
        let stays = [true, false].map(|arm| r.jump_target(branch.arm(arm).exit) == Some(merge));
        if stays == [true, true] && self.passes.has(Pass::Diamonds) {
            return diamonds::finish(r, self, branch);
        }
        r.finish(self, Stmt::If(Box::new(branch)));
        if stays[0] != stays[1] {
            self.learn(r, condition, stays[0]);
        }
    }

    fn repeat(&mut self, r: &mut Rewriter, mut repeat: Loop) {
        let Some(back) = r.back_edge(&repeat) else {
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
        if r.constant(switch.selector).is_some() || switch.cases.len() == 1 {
            return regions::dissolve_switch(r, self, switch);
        }
        let merge = switch.merge;
        r.walk_switch(self, switch);
        merges::drop_agreeing(r, merge);
    }
}

/// The earlier `b + a` for an `a + b`.
fn swapped_twin(r: &mut Rewriter, value: Value) -> Option<Value> {
    if !matches!(r.op(value), Op::Math(math) if math.is_commutative()) || r[value].exact {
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
