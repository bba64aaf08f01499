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
pub mod sample_rate;
mod simplify;
mod sink;
mod thread;
mod vectorize;
mod written;

pub use cost::{operation_count, operations};

pub use exactness::{mark_exact, mark_exact_from};
pub use passes::{Pass, Passes};

use crate::Options;
use crate::diagnostic::step;
use crate::ir::Module;

/// The passes that feed each other, in the order in which they take turns.
const CYCLE: &[Pass] = &[
    Pass::Inline,
    Pass::Promote,
    Pass::Dead,
    Pass::Simplify,
    Pass::Thread,
    Pass::Memory,
    Pass::Constants,
    Pass::Unroll,
    Pass::Parameters,
];
/// The passes that only arrange code, and that the others would undo.
const FINISH: &[Pass] = &[Pass::Vectorize, Pass::Invariants, Pass::Sink];
/// Each round gains less than the one before, and real shaders settle in a few.
const MAX_ROUNDS: usize = 12;

/// Runs the passes until none changes anything. The linker calls this again after it changed a stage.
pub fn optimize(module: &mut Module, options: &Options, dumps: &mut String) {
    if options.strict_math {
        exactness::mark_all_exact(module);
    }
    let written = written::outputs(module);
    let mut schedule = Schedule::new(module, options, dumps);
    schedule.run(Pass::Promote);
    let mut idle = 0;
    for &pass in CYCLE.iter().cycle().take(MAX_ROUNDS * CYCLE.len()) {
        idle = if schedule.run(pass) { 0 } else { idle + 1 };
        if idle == CYCLE.len() {
            break;
        }
    }
    written::restore(module, &written);
}

/// Runs once, when the linker is done.
pub fn finish(module: &mut Module, options: &Options, dumps: &mut String) {
    let mut schedule = Schedule::new(module, options, dumps);
    for &pass in FINISH {
        schedule.run(pass);
    }
}

struct Schedule<'a> {
    module: &'a mut Module,
    options: &'a Options,
    passes: Passes,
    dumps: &'a mut String,
    /// Outputs may be stored elsewhere than on the ways out of `main`.
    has_loose_outputs: bool,
    #[cfg(feature = "testing")]
    audit: audit::Audit,
}

impl<'a> Schedule<'a> {
    fn new(module: &'a mut Module, options: &'a Options, dumps: &'a mut String) -> Self {
        Schedule {
            #[cfg(feature = "testing")]
            audit: audit::Audit::start(module, options.strict_math),
            module,
            options,
            passes: Passes::without(&options.disable),
            dumps,
            has_loose_outputs: true,
        }
    }

    fn run(&mut self, pass: Pass) -> bool {
        if !self.passes.has(pass) {
            return false;
        }
        step::enter(pass.name());
        let changed = self.dispatch(pass);
        #[cfg(feature = "testing")]
        if changed {
            self.audit.check_change(self.module);
        }
        let mut wanted = self.options.dump_ir.iter();
        if changed && wanted.any(|name| pass.is_shown_by(name)) {
            let stage = self.module.target.stage;
            *self.dumps += &format!("// {stage} after {}\n{}", pass.name(), self.module.dump());
        }
        changed
    }

    fn dispatch(&mut self, pass: Pass) -> bool {
        let (module, minify) = (&mut *self.module, self.options.minify);
        match pass {
            Pass::Promote => promote::run(module, std::mem::take(&mut self.has_loose_outputs)),
            Pass::Inline => {
                self.has_loose_outputs = inline::run(module, minify);
                module.isolate_main();
                self.has_loose_outputs
            }
            Pass::Dead => {
                summarize_effects(module);
                dead::run(module, self.passes.has(Pass::Narrow), minify)
            }
            Pass::Simplify => simplify::run(module, self.passes, minify),
            Pass::Thread => thread::run(module),
            Pass::Memory => memory::run(module, minify),
            Pass::Constants => loops::constants::run(module),
            Pass::Unroll => loops::unroll::run(module, minify),
            Pass::Parameters => parameters::run(module),
            Pass::Vectorize => vectorize::run(module) && dead::run(module, false, minify),
            Pass::Invariants => !minify && loops::invariants::run(module),
            Pass::Sink => sink::run(module),
            // These are parts of the walks above.
            Pass::Algebra | Pass::Facts | Pass::Diamonds | Pass::Narrow => false,
        }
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
