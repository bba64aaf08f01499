//! The variables of a loop that change by one constant in each round.

use crate::ir::{Loop, Module, Value};

#[derive(Clone, Copy)]
pub struct Induction {
    /// A parameter of the header.
    pub param: Value,
    pub start: Value,
    pub step: f64,
}

pub fn inductions(module: &Module, repeat: &Loop) -> Vec<Induction> {
    let Some(back) = module.back_edge(repeat) else {
        return Vec::new();
    };
    let induction = |(position, &param): (usize, &Value)| {
        let next = through_next(module, repeat, module[back].args[position])?;
        let (base, step) = module.as_sum(next)?;
        let start = module[repeat.entry].args[position];
        (base == param && step != 0.0).then_some(Induction { param, start, step })
    };
    let params = module[repeat.header].params.iter().enumerate();
    params.filter_map(induction).collect()
}

/// What every way to the continuing block passes for a value, if that is one of its parameters.
fn through_next(module: &Module, repeat: &Loop, value: Value) -> Option<Value> {
    let params = &module[repeat.next].params;
    let Some(position) = params.iter().position(|&param| param == value) else {
        return Some(value);
    };
    let mut incoming = module.incoming(repeat.next, position);
    let first = incoming.next()?;
    incoming.all(|other| other == first).then_some(first)
}
