//! The optimizer: one pass a file or folder, and here the order in which they run.

mod algebra;
#[cfg(feature = "testing")]
pub mod audit;
mod cost;
mod dead;
mod exactness;
mod exits;
mod inline;
mod loops;
mod memory;
mod parameters;
mod passes;
mod promote;
mod simplify;
mod sink;
mod thread;
mod vectorize;
mod written;

pub use cost::{operation_count, operations};
pub use dead::Liveness;
pub use exactness::{mark_exact, mark_exact_from};
pub use passes::{Pass, Passes};

use crate::Options;
use crate::diagnostic::step;
use crate::ir::Module;

/// Each round gains less than the one before, and real shaders settle in a few.
const MAX_ROUNDS: usize = 12;

/// Runs the passes until nothing changes. The linker calls this again after it changed a stage.
pub fn optimize(module: &mut Module, options: &Options, dumps: &mut String) {
    if options.strict_math {
        exactness::mark_all_exact(module);
    }
    let written = written::outputs(module);
    let mut schedule = Schedule::new(module, options, dumps);
    schedule.promote(true);
    for _ in 0..MAX_ROUNDS {
        if !schedule.round() {
            break;
        }
    }
    written::restore(module, &written);
}

/// The passes that only arrange code, and that the others would undo. They run once, at the end.
pub fn finish(module: &mut Module, options: &Options, dumps: &mut String) {
    let mut schedule = Schedule::new(module, options, dumps);
    if schedule.run(Pass::Vectorize, &vectorize::run) {
        schedule.run(Pass::Dead, &|module| dead::run(module, false, false));
    }
    if !options.minify {
        schedule.run(Pass::Invariants, &loops::invariants::run);
    }
    schedule.run(Pass::Sink, &sink::run);
}

struct Schedule<'a> {
    module: &'a mut Module,
    options: &'a Options,
    passes: Passes,
    dumps: &'a mut String,
}

impl<'a> Schedule<'a> {
    fn new(module: &'a mut Module, options: &'a Options, dumps: &'a mut String) -> Self {
        Schedule {
            module,
            options,
            passes: Passes::without(&options.disable),
            dumps,
        }
    }

    fn round(&mut self) -> bool {
        let (passes, minify) = (self.passes, self.options.minify);
        let has_inlined = self.run(Pass::Inline, &|module| inline::run(module, minify));
        let mut changed = has_inlined | self.promote(has_inlined);
        summarize_effects(self.module);
        changed |= self.run(Pass::Simplify, &|module| {
            simplify::run(module, passes, minify)
        });
        let narrows = passes.has(Pass::Narrow);
        changed |= self.run(Pass::Dead, &|module| dead::run(module, narrows, minify));
        changed |= self.run(Pass::Thread, &thread::run);
        changed |= self.run(Pass::Memory, &|module| memory::run(module, minify));
        changed |= self.run(Pass::Constants, &loops::constants::run);
        changed |= self.run(Pass::Unroll, &|module| loops::unroll::run(module, minify));
        changed | self.run(Pass::Parameters, &parameters::run)
    }

    fn promote(&mut self, always: bool) -> bool {
        self.run(Pass::Promote, &|module| promote::run(module, always))
    }

    fn run(&mut self, pass: Pass, work: &dyn Fn(&mut Module) -> bool) -> bool {
        if !self.passes.has(pass) {
            return false;
        }
        step::enter(pass.name());
        #[cfg(feature = "testing")]
        let changed = audit::run(self.module, self.options.strict_math, work);
        #[cfg(not(feature = "testing"))]
        let changed = work(self.module);
        let mut wanted = self.options.dump_ir.iter();
        if changed && wanted.any(|name| pass.is_shown_by(name)) {
            let stage = self.module.target.stage;
            *self.dumps += &format!("// {stage} after {}\n{}", pass.name(), self.module.dump());
        }
        changed
    }
}

/// Works out what a call of each function does.
fn summarize_effects(module: &mut Module) {
    let main = module.main();
    for function in module.reachable_functions() {
        if function != main && module[function].has_body() {
            module[function].effects = module
                .block_effects(&module[function].body)
                .seen_from_caller();
        }
    }
}
