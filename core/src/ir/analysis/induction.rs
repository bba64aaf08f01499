//! Finds the induction variables of a loop: the scalars to which each iteration adds one constant.

use crate::arena::Map;
use crate::ir::{Loop, Module, Value};

#[derive(Clone, Copy, Debug)]
pub struct Induction {
    /// A parameter of the loop's header.
    pub param: Value,
    /// Its value in the first iteration.
    pub start: Value,
    /// What each iteration adds. It is never zero.
    pub step: f64,
}

impl Module {
    pub fn inductions(&self, repeat: &Loop) -> Vec<Induction> {
        let Some(back) = self.back_edge(repeat) else {
            return Vec::new();
        };
        let from_body = Map::from_iter(self[repeat.next].params.iter().copied().zip(0..));
        let induction = |(position, &param): (usize, &Value)| {
            let updated = self[back].args[position];
            let step = self.step_of(repeat, param, updated, from_body.get(&updated).copied())?;
            let start = self[repeat.entry].args[position];
            (step != 0.0).then_some(Induction { param, start, step })
        };
        let params = self[repeat.header].params.iter().enumerate();
        params.filter_map(induction).collect()
    }

    /// The constant by which `updated` exceeds `param`. If the body computes `updated`, as in a
    /// `while` loop, it is the parameter at `position` of the label `next`. Every path through the body must
    /// then add the same constant.
    fn step_of(
        &self,
        repeat: &Loop,
        param: Value,
        updated: Value,
        position: Option<usize>,
    ) -> Option<f64> {
        let step = |sum| self.as_sum(sum).filter(|&(base, _)| base == param);
        let Some(position) = position else {
            return Some(step(updated)?.1);
        };
        let mut steps = self.incoming(repeat.next, position).map(step);
        let first = steps.next()??;
        steps.all(|other| other == Some(first)).then_some(first.1)
    }
}
