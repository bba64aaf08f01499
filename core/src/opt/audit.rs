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

pub struct Audit {
    before: Option<Module>,
    is_exact: bool,
}

impl Audit {
    pub fn start(module: &Module, is_exact: bool) -> Audit {
        let before = IS_ON.load(Ordering::Relaxed).then(|| module.clone());
        Audit { before, is_exact }
    }

    pub fn finish(self, after: &Module, changed: bool) {
        let Some(before) = &self.before else {
            return;
        };
        if let Err(complaints) = after.verify() {
            panic!("the IR is broken:\n{complaints}");
        }
        let observe = |module, world: &World| Ok(evaluate(module, world)?.cells("", &|_| true));
        let old = |world: &World| observe(before, world);
        let new = |world: &World| observe(after, world);
        for seed in 0..if changed { SEEDS } else { 0 } {
            if let Verdict::Differs(complaint) = compare(&old, &new, seed, self.is_exact) {
                panic!(
                    "{complaint}\nbefore:\n{}after:\n{}",
                    before.dump(),
                    after.dump()
                );
            }
        }
    }
}
