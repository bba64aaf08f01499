//! Conditional constant propagation through loops. Elsewhere the rewriter does it as it goes.
//!
//! ```text
//! x = 1; for (...) { if (x != 1) x = f(); use(x); }   =>   for (...) use(1);
//! ```
//!
//! It supposes that a loop keeps the constants that it starts with, and gives up each that a round
//! then fails to hand back.

use super::{functions_with, simulate};
use crate::ir::{Loop, Module, Rewrite, Rewriter, Value};

/// A round may give up only one constant, and costs as much as the loop is long.
const MAX_ROUNDS: usize = 32;

pub fn run(module: &mut Module) -> bool {
    let functions = functions_with(module, &|repeat| !kept_constants(module, repeat).is_empty());
    let mut rewriter = Rewriter::new(module);
    for function in functions {
        rewriter.rewrite(&mut Propagate, function);
    }
    rewriter.changed
}

/// Pairs of a header's parameter and the constant that it always holds.
fn kept_constants(module: &Module, repeat: &Loop) -> Vec<(Value, Value)> {
    let mut supposed = simulate::entry(module, repeat);
    let counters = module.counters(repeat);
    for (bits, param) in supposed.iter_mut().zip(&module[repeat.header].params) {
        bits.take_if(|_| counters.contains(param));
    }
    let mut rounds = 0;
    while supposed.iter().any(Option::is_some) {
        rounds += 1;
        if rounds > MAX_ROUNDS {
            return Vec::new();
        }
        let next = simulate::round(module, repeat, &supposed).next;
        let mut holds = true;
        for (bits, after) in supposed.iter_mut().zip(next.into_iter().flatten()) {
            holds &= bits.take_if(|bits| after.as_ref() != Some(bits)).is_none();
        }
        if holds {
            break;
        }
    }
    let pairs = module[repeat.header]
        .params
        .iter()
        .zip(&module[repeat.entry].args);
    let kept = pairs.zip(supposed).filter(|(_, bits)| bits.is_some());
    kept.map(|((&param, &constant), _)| (param, constant))
        .collect()
}

struct Propagate;

impl Rewrite for Propagate {
    fn repeat(&mut self, r: &mut Rewriter, repeat: Loop) {
        for (param, constant) in kept_constants(r, &repeat) {
            r.replace(param, constant);
        }
        r.walk_loop(self, repeat);
    }
}
