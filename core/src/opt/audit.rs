//! For tests: verifies the IR after each pass, and evaluates it before and after.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::ir::Module;
use crate::ir::eval::{Observed, Verdict, World, evaluate};

const SEEDS: u64 = 2;

static IS_ON: AtomicBool = AtomicBool::new(false);

/// From now on, in this process, a pass that breaks a module is an internal error.
pub fn audit_every_pass() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub struct Audit {
    /// The module as the last pass that changed it left it.
    before: Option<Observed<Module>>,
    is_exact: bool,
}

impl Audit {
    pub fn start(module: &Module, is_exact: bool) -> Audit {
        let before = IS_ON.load(Ordering::Relaxed).then(|| verified(module));
        Audit { before, is_exact }
    }

    pub fn check_change(&mut self, module: &Module) {
        let Some(before) = &self.before else {
            return;
        };
        let after = verified(module);
        if let Verdict::Differs(complaint) = before.compare(&after, self.is_exact) {
            let (old, new) = (before.subject.dump(), module.dump());
            panic!("{complaint}\nbefore:\n{old}after:\n{new}");
        }
        self.before = Some(after);
    }
}

fn verified(module: &Module) -> Observed<Module> {
    if let Err(complaints) = module.verify() {
        panic!("the IR is broken:\n{complaints}");
    }
    let run = |module: &Module, world: &World| Ok(evaluate(module, world)?.cells("", &|_| true));
    Observed::new(module.clone(), run, 0..SEEDS)
}
