//! For tests: verifies the IR after each pass, and evaluates it before and after.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::artifacts::Artifacts;
use crate::ir::Module;
use crate::ir::eval::{Observed, Verdict, World, evaluate};
use crate::opt::Settings;
use std::rc::Rc;

const SEEDS: u64 = 2;

static IS_ON: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// By all passes over one stage that this thread has run.
    pub static INSTRUCTIONS_MADE: Cell<usize> = const { Cell::new(0) };
}

/// From now on, in this process, a pass that breaks a module is an internal error.
pub fn audit_every_pass() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub fn verify(module: &Module) {
    if IS_ON.load(Ordering::Relaxed)
        && let Err(complaints) = module.verify()
    {
        panic!("the IR is broken:\n{complaints}");
    }
}

/// Runs a pass, which must leave the stage valid, and with the meaning that it had.
pub fn run(
    pass: &mut dyn FnMut(&mut Module, &mut Artifacts) -> bool,
    module: &mut Module,
    artifacts: &mut Artifacts,
    settings: &Settings,
) -> bool {
    let snapshot =
        |module: &Module, artifacts: &Artifacts| (module.clone(), Rc::new(artifacts.clone()));
    let before = IS_ON
        .load(Ordering::Relaxed)
        .then(|| snapshot(module, artifacts));
    let count = module.instructions_made();
    let changed = pass(module, artifacts);
    INSTRUCTIONS_MADE.set(INSTRUCTIONS_MADE.get() + module.instructions_made() - count);
    verify(module);
    if let Some(before) = before.filter(|_| changed) {
        // A polyfill may round otherwise.
        let is_exact = settings.strict_math && before.1.polyfills == artifacts.polyfills;
        let (before, after) = (observed(before), observed(snapshot(module, artifacts)));
        if let Verdict::Differs(complaint) = before.compare(&after, is_exact) {
            let (old, new) = (before.subject.0.dump(), module.dump());
            panic!("{complaint}\nbefore:\n{old}after:\n{new}");
        }
    }
    changed
}

type Snapshot = (Module, Rc<Artifacts>);

fn observed(snapshot: Snapshot) -> Observed<Snapshot> {
    let run = |(module, artifacts): &Snapshot, world: &World| {
        let world = World {
            artifacts: artifacts.clone(),
            ..world.clone()
        };
        Ok(evaluate(module, &world)?.cells("", &|_| true))
    };
    Observed::new(snapshot, run, 0..SEEDS)
}
