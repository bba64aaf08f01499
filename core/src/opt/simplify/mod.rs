//! Applies the local simplifications in one traversal, so that each sees the results of the others.
//! They are [`algebra`], and the files of this folder.

mod if_convert;
mod merges;
mod regions;

pub use regions::dissolve_loop;

use std::mem::replace;

use super::exits::can_enclose;
use super::{Part, Settings, algebra};
use crate::ir::{
    Action, Block, Case, Edge, Exit, If, Loop, Module, Op, Ranges, Rewrite, Rewriter, Stmt, Switch,
    Value,
};
use crate::language::{Attribute, Fact, Math, Version};

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    let ranges = module.ranges();
    module.rewrite(&mut Simplify {
        settings,
        ranges: &ranges,
        steps: Vec::new(),
        loop_exit: None,
        passed_test: None,
    })
}

struct Simplify<'a> {
    settings: &'a Settings,
    ranges: &'a Ranges,
    /// In ES, the counters of the loops around the current statement, each with its next value.
    steps: Vec<(Value, Value)>,
    /// The edge by which the test of the innermost loop leaves that loop.
    loop_exit: Option<Edge>,
    /// The condition of that test, while it is replaced by a constant.
    passed_test: Option<Value>,
}

impl Simplify<'_> {
    /// Whether a value uses a product of uniform matrices that should not be regrouped. Such a
    /// product is free if the application or the driver computes it once for each draw call.
    fn is_best_left(&self, module: &Module, value: Value) -> bool {
        let is_once_per_draw = |version: Version| version.has(Fact::UniformsOncePerDraw);
        algebra::takes_product_of_uniforms(module, value)
            && (self.settings.precompute
                || self.settings.ask_final_version(module, is_once_per_draw))
    }

    /// Whether `value` is the step of a loop's counter and `simpler` is the counter itself. WebGL
    /// demands a step in the header of a loop, so `i += 0` must stay.
    fn would_lose_step(&self, value: Value, simpler: Value) -> bool {
        self.steps.contains(&(simpler, value))
    }
}

impl Rewrite for Simplify<'_> {
    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        let mut simpler = swapped_twin(r, value);
        if simpler.is_none() && self.settings.has(Part::Algebra) && !self.is_best_left(r, value) {
            simpler = algebra::simplify(r, self.ranges, value);
        }
        match simpler {
            Some(simpler) if !self.would_lose_step(value, simpler) => Action::Replace(simpler),
            _ => Action::Keep,
        }
    }

    fn branch(&mut self, r: &mut Rewriter, mut branch: If) {
        while r.op(branch.condition) == Op::Math(Math::Not) {
            branch.condition = r.operand(branch.condition, 0);
            std::mem::swap(&mut branch.then, &mut branch.otherwise);
            r.changed = true;
        }
        let branch = r.walk_arms(self, branch);
        let rejoins = |arm: &Block| r.jump_target(arm.exit) == Some(branch.merge);
        let may_flatten = self.settings.has(Part::IfConvert)
            && r[branch.merge].attribute != Some(Attribute::DontFlatten);
        if rejoins(&branch.then) && rejoins(&branch.otherwise) && may_flatten {
            return if_convert::finish(r, self, branch);
        }
        let leaves = |&arm: &bool| Some(branch.arm(arm).exit) == self.loop_exit.map(Exit::Jump);
        let (condition, leaves_if) = (branch.condition, [true, false].into_iter().find(leaves));
        r.finish(self, Stmt::If(Box::new(branch)));
        // The rest of the iteration knows the result of the loop's test. Any other use of the test
        // would need a variable, which keeps it out of the header of the `for`, where WebGL wants it.
        if let Some(leaves_if) = leaves_if.filter(|_| !r.is_floating(condition)) {
            let result = r.boolean(!leaves_if);
            r.assume(condition, Some(result));
            self.passed_test = Some(condition);
        }
    }

    fn repeat(&mut self, r: &mut Rewriter, mut repeat: Loop) {
        let Some(back) = r.back_edge(&repeat) else {
            if !can_enclose(r, &repeat.body, &[repeat.next, repeat.merge]) {
                return r.walk_loop(self, repeat);
            }
            return dissolve_loop(r, self, repeat);
        };
        merges::drop_unchanging(r, &mut repeat);
        let (merge, outer) = (repeat.merge, self.steps.len());
        if r.target.version.is_es() {
            let pairs = r[repeat.header].params.iter().zip(&r[back].args);
            let steps = pairs.filter(|(_, next)| repeat.continuing.defines(**next));
            self.steps
                .extend(steps.map(|(&param, &next)| (param, next)));
        }
        let exit = r.loop_test(&repeat).map(|test| test.exit);
        let outer_test = (replace(&mut self.loop_exit, exit), self.passed_test.take());
        r.walk_loop(self, repeat);
        if let Some(condition) = self.passed_test {
            r.assume(condition, None);
        }
        (self.loop_exit, self.passed_test) = outer_test;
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

/// For a commutative operation such as `a + b`, finds a `b + a` that is already computed.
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
