//! For tests: verifies the IR after each pass, and evaluates it before and after.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::ir::Module;
use crate::ir::eval::{Verdict, World, compare, evaluate};

const SEEDS: u64 = 2;

static IS_ON: AtomicBool = AtomicBool::new(false);

/// From now on, in this process, a pass that breaks a module is an internal error.
pub fn audit_every_pass() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub fn run(module: &mut Module, is_exact: bool, pass: &dyn Fn(&mut Module) -> bool) -> bool {
    if !IS_ON.load(Ordering::Relaxed) {
        return pass(module);
    }
    let before = module.clone();
    let changed = pass(module);
    if let Err(complaints) = module.verify() {
        panic!("the IR is broken:\n{complaints}");
    }
    let observe = |module, world: &World| Ok(evaluate(module, world)?.cells("", &|_| true));
    let (old, new) = (
        |world: &World| observe(&before, world),
        |world: &World| observe(module, world),
    );
    for seed in 0..if changed { SEEDS } else { 0 } {
        if let Verdict::Differs(complaint) = compare(&old, &new, seed, is_exact) {
            panic!(
                "{complaint}\nbefore:\n{}after:\n{}",
                before.dump(),
                module.dump()
            );
        }
    }
    changed
}
