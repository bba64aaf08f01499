//! Runs the table of passes.

use std::borrow::Cow;

#[cfg(feature = "testing")]
use super::audit;
use super::{LOWER, Order, PASSES, Pass, Phase, Problems, Program, Refusal, Work};
use crate::Options;
use crate::arena::{SparseTable, Table};
use crate::artifacts::Artifacts;
use crate::diagnostic::{Problem, step};
use crate::emit::tree::{Hints, Printing};
use crate::ir::Module;
use crate::language::{Api, Platform, Stage};
use crate::link::{self, Boundary, Link, Linked, Linker, ModuleId, Modules};
use crate::opt::{self, Part};
use crate::program::request::Request;
use crate::usually::saving;

/// A phase that repeats stops here. Real shaders need only a few iterations.
const MAX_ITERATIONS: usize = 12;

/// How much is done to the stages for which the author has switched the optimizer off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// They are embedded as they were written.
    None,
    /// They are translated, with only the few passes that translation relies on.
    Least,
    /// They are optimized after all, because `Least` did not make them fit the target.
    Full,
}

/// What [`Schedule::optimize`] leaves for [`Schedule::finish`], besides the modules.
#[derive(Clone)]
pub struct Optimized {
    links: Vec<Link>,
    linker: link::Suspended,
}

pub struct Schedule<'a> {
    request: &'a Request<'a>,
    pub settings: opt::Settings,
    /// Whether this is the second program that the option `usually` makes.
    pub specializes: bool,
    effort: Effort,
    /// The stages to which `effort` applies.
    unoptimized: Vec<Stage>,
    problems: Problems,
    pub hints: SparseTable<ModuleId, Hints>,
    /// The text that `dump_ir` asks for.
    pub dumps: String,
    #[cfg(feature = "testing")]
    audit: audit::ProgramAudit,
}

impl<'a> Schedule<'a> {
    pub fn new(request: &'a Request, effort: Effort) -> Self {
        let options = request.options;
        let parts = PASSES.iter().flat_map(|pass| pass.parts);
        let disabled = parts.filter(|(name, _)| is_disabled(options, name));
        Schedule {
            request,
            settings: opt::Settings {
                minify: options.minify,
                strict_math: options.strict_math,
                precompute: options.precomputes(),
                precompute_blocks: options.precompute_blocks,
                precomputable: options.precomputable.clone(),
                target: request.target.clone(),
                disabled: disabled.map(|&(_, part)| part).collect(),
            },
            specializes: false,
            effort,
            unoptimized: Vec::new(),
            problems: Problems::default(),
            hints: SparseTable::default(),
            dumps: String::new(),
            #[cfg(feature = "testing")]
            audit: Default::default(),
        }
    }

    /// A copy that goes on from here for `request`, which differs only in its target.
    pub fn copy_for(&self, request: &'a Request) -> Self {
        Schedule {
            request,
            settings: opt::Settings {
                target: request.target.clone(),
                ..self.settings.clone()
            },
            specializes: self.specializes,
            effort: self.effort,
            unoptimized: self.unoptimized.clone(),
            problems: self.problems.clone(),
            hints: self.hints.clone(),
            dumps: self.dumps.clone(),
            // The original reports what its audit has found so far.
            #[cfg(feature = "testing")]
            audit: Default::default(),
        }
    }

    /// Runs the passes that come before the stages are matched with each other. `meetings` has
    /// every two modules that may be in one program.
    pub fn read(&mut self, modules: &mut Modules, meetings: &[Boundary]) -> Vec<Refusal> {
        // A program without `#version` may have been read before, as another version.
        self.dumps.clear();
        self.problems.errors.clear();
        for (id, module) in modules.iter() {
            #[cfg(feature = "testing")]
            audit::verify(module);
            if self
                .request
                .options
                .dump_ir
                .iter()
                .any(|name| name == LOWER)
            {
                self.dump(module, "after", LOWER, &self.text(modules, id));
            }
        }
        self.run_on_all(Phase::Read, modules, &[]);
        // One word of Vulkan's dialect in any stage makes it the dialect of the whole program.
        let is_vulkan = modules
            .iter()
            .any(|(_, module)| module.target.api == Api::Vulkan);
        if is_vulkan && self.settings.target.is_some() && self.settings.api() == Api::OpenGl {
            self.run_on_all(Phase::ToOpenGl, modules, meetings);
        }
        std::mem::take(&mut self.problems.refusals)
    }

    /// Applies the options, and gives the errors in them.
    pub fn configure(&mut self, modules: &mut Modules) -> Vec<Problem> {
        self.run_on_all(Phase::Configure, modules, &[]);
        std::mem::take(&mut self.problems.errors)
    }

    /// Optimizes every module, alone and across `boundaries`, which are in the pipeline's order.
    pub fn optimize(
        &mut self,
        modules: &mut Modules,
        boundaries: &[Boundary],
        unoptimized: &[Stage],
    ) -> Result<Optimized, Problems> {
        let options = self.request.options;
        if self.effort != Effort::Full {
            self.unoptimized = unoptimized.to_vec();
        }
        self.run_on_all(Phase::Prepare, modules, boundaries);
        if options.precomputes() {
            self.run_on_all(Phase::Position, modules, boundaries);
        }

        step::enter("link");
        let mut optimized = boundaries.to_vec();
        optimized.retain(|boundary| boundary.modules().all(|id| self.is_optimized(&modules[id])));
        optimized.retain(|boundary| link::has_plain_varyings(modules, boundary));
        let mut links = Link::all(modules, &optimized);
        let settings = self.link_settings();
        let mut linker = Linker::new(modules, &settings);
        self.exchange(&mut linker, &links);
        if self.diagnoses_early() {
            self.optimize_changed(&mut linker);
            self.run_or_fail(Phase::Diagnose, linker.modules, boundaries)?;
        }
        if options.precomputes() {
            self.run_and_start_over(Phase::Precompute, &mut linker, &mut links, boundaries);
        }
        if self.specializes {
            self.optimize_changed(&mut linker);
            self.run_and_start_over(Phase::Specialize, &mut linker, &mut links, boundaries);
            saving::note_after(linker.modules);
        }
        let linker = linker.suspend();
        Ok(Optimized { links, linker })
    }

    /// Translates the optimized modules, and packs their varyings. It fails if they do not fit the
    /// target.
    pub fn finish(
        &mut self,
        modules: &mut Modules,
        boundaries: &[Boundary],
        Optimized { mut links, linker }: Optimized,
    ) -> Result<Linked, Problems> {
        let settings = self.link_settings();
        let mut linker = Linker::resume(modules, &settings, linker);
        if self.request.target.is_some() {
            self.run_and_start_over(Phase::Retarget, &mut linker, &mut links, boundaries);
            self.run_or_fail(Phase::Verify, linker.modules, boundaries)?;
        }
        self.run_linked(Phase::Pack, &mut linker, &links);
        self.optimize_changed(&mut linker);
        let mut linked = linker.finish();

        if !self.diagnoses_early() {
            self.run_or_fail(Phase::Diagnose, modules, boundaries)?;
        }
        self.run_or_fail(Phase::Finish, modules, boundaries)?;
        linked
            .warnings
            .splice(..0, self.problems.warnings.drain(..));
        #[cfg(feature = "testing")]
        self.audit.finish();
        Ok(linked)
    }

    /// Brings the modules into the shape that the back end takes.
    pub fn legalize(
        &mut self,
        modules: &mut Modules,
        boundaries: &[Boundary],
    ) -> Result<(), Problems> {
        let phase = match self.settings.platform() {
            Some(Platform::Vulkan(_)) => Phase::Encode,
            Some(Platform::Wgsl) => Phase::ToWgsl,
            _ => Phase::Legalize,
        };
        self.run_or_fail(phase, modules, boundaries)
    }

    /// Whether a later phase replaces the author's operations, which the lints must see first.
    fn diagnoses_early(&self) -> bool {
        self.settings.precompute || self.settings.target.is_some()
    }

    fn link_settings(&self) -> link::Settings {
        let options = self.request.options;
        link::Settings {
            pack: options.pack,
            minify: options.minify,
            strict_math: options.strict_math,
            reserved: self.request.application_macros(),
        }
    }

    fn run_or_fail(
        &mut self,
        phase: Phase,
        modules: &mut Modules,
        boundaries: &[Boundary],
    ) -> Result<(), Problems> {
        self.run_on_all(phase, modules, boundaries);
        if self.problems.errors.is_empty() && self.problems.refusals.is_empty() {
            return Ok(());
        }
        Err(std::mem::take(&mut self.problems))
    }

    /// Runs a phase that changes declarations, and then optimizes what it has changed.
    fn run_and_start_over(
        &mut self,
        phase: Phase,
        linker: &mut Linker,
        links: &mut [Link],
        boundaries: &[Boundary],
    ) {
        let mut revisions: Table<ModuleId, usize> = Table::default();
        for (id, module) in linker.modules.iter() {
            revisions[id] = module.revision();
        }
        self.run_on_all(phase, linker.modules, boundaries);
        linker.start_over(links, &|id, module| {
            module.revision() != revisions[id] || opt::depends_on_translation(module)
        });
        self.exchange(linker, links);
        self.optimize_changed(linker);
    }

    fn exchange(&mut self, linker: &mut Linker, links: &[Link]) {
        self.run_linked(Phase::Prune, linker, links);
        self.optimize_changed(linker);
        self.run_linked(Phase::Exchange, linker, links);
    }

    fn optimize_changed(&mut self, linker: &mut Linker) {
        for id in linker.modules.handles() {
            self.optimize_if_changed(linker, id);
        }
    }

    fn optimize_if_changed(&mut self, linker: &mut Linker, id: ModuleId) {
        if linker.take_changed(id) {
            for phase in [Phase::Enter, Phase::Simplify, Phase::Leave] {
                self.run(phase, &mut |this, pass| {
                    this.run_on_stage(pass, linker.modules, id)
                });
            }
        }
    }

    fn is_optimized(&self, module: &Module) -> bool {
        !self.unoptimized.contains(&module.target.stage)
    }

    fn is_on(&self, pass: &Pass) -> bool {
        pass.only_for.is_none_or(|api| api == self.request.api())
            && !is_disabled(self.request.options, pass.name)
    }

    /// Runs the passes of a phase once or, if the phase repeats, until none changes anything.
    fn run(&mut self, phase: Phase, run: &mut dyn FnMut(&mut Self, &Pass) -> bool) {
        let passes = phase.passes();
        let iterations = if phase.repeats() { MAX_ITERATIONS } else { 1 };
        let (mut idle, mut changed) = (0, false);
        for step in 0..iterations * passes.len() {
            let pass = &passes[step % passes.len()];
            changed = (changed || !pass.is_follow_up) && self.is_on(pass) && run(self, pass);
            idle = if changed { 0 } else { idle + 1 };
            if idle == passes.len() {
                return;
            }
        }
    }

    fn run_linked(&mut self, phase: Phase, linker: &mut Linker, links: &[Link]) {
        self.run(phase, &mut |this, pass| {
            this.run_across(pass, linker, links)
        });
    }

    fn run_on_all(&mut self, phase: Phase, modules: &mut Modules, boundaries: &[Boundary]) {
        for pass in phase.passes() {
            if !self.is_on(pass) {
                continue;
            }
            // Each of these passes relies on the earlier ones having succeeded.
            if phase == Phase::ToWgsl && !self.problems.refusals.is_empty() {
                return;
            }
            if let Work::Stage(_) | Work::Noting(_) | Work::Hinting(_) = pass.work {
                for id in modules.handles() {
                    self.run_on_stage(pass, modules, id);
                }
                continue;
            }
            let before = self.before_all(pass, modules);
            match pass.work {
                Work::AllStages(run) => run(modules, boundaries),
                Work::Fallible(run) | Work::Check(run) => run(&mut Program {
                    modules,
                    boundaries,
                    request: self.request,
                    settings: &self.settings,
                    problems: &mut self.problems,
                    unoptimized: &self.unoptimized,
                }),
                _ => unreachable!("`{}` is in a phase without a linker", pass.name),
            }
            self.after_all(pass, modules, before);
        }
    }

    fn run_on_stage(&mut self, pass: &Pass, modules: &mut Modules, id: ModuleId) -> bool {
        let mut settings = Cow::Borrowed(&self.settings);
        // The neighbours of an unoptimized stage still need to know which of its inputs are exact.
        if !self.is_optimized(&modules[id]) && pass.phase != Phase::Prepare {
            if self.effort == Effort::None || !(pass.is_required || pass.is_basic) {
                return false;
            }
            settings.to_mut().disabled = Part::ALL.to_vec();
        }
        let before = self.before(pass, modules, id);
        let ((module, artifacts), hints) = (modules.edit(id), &mut self.hints[id]);
        let run = &mut |module: &mut Module, artifacts: &mut Artifacts| match pass.work {
            Work::Stage(run) => run(module, &settings),
            Work::Noting(run) => run(module, artifacts, &settings),
            Work::Hinting(run) => run(module, hints),
            _ => unreachable!("`{}` is in a phase that works on one stage", pass.name),
        };
        #[cfg(feature = "testing")]
        let mut run = |module, artifacts| {
            audit::run(
                run,
                module,
                artifacts,
                &settings,
                pass.phase.can_be_evaluated(),
            )
        };
        let changed = run(module, artifacts);
        self.after(pass, modules, id, before);
        changed
    }

    fn run_across(&mut self, pass: &Pass, linker: &mut Linker, links: &[Link]) -> bool {
        let Work::Across(order, run) = pass.work else {
            unreachable!("`{}` is in a phase that works across stages", pass.name);
        };
        let mut links: Vec<&Link> = links.iter().collect();
        if order == Order::Backwards {
            links.reverse();
        }
        let start = linker.modules.revision();
        for link in links {
            for &consumer in &link.boundary.consumers {
                self.optimize_if_changed(linker, consumer);
            }
            let before = self.before_all(pass, linker.modules);
            run(linker, link);
            self.after_all(pass, linker.modules, before);
        }
        linker.modules.revision() != start
    }

    /// Enters a pass, and gives the IR as text if the pass is to be dumped.
    fn before(&self, pass: &Pass, modules: &Modules, id: ModuleId) -> Option<String> {
        step::enter(pass.name);
        let wanted = &self.request.options.dump_ir;
        let is_wanted =
            !wanted.is_empty() && pass.names().any(|name| wanted.iter().any(|it| it == name));
        is_wanted.then(|| self.text(modules, id))
    }

    fn after(&mut self, pass: &Pass, modules: &Modules, id: ModuleId, before: Option<String>) {
        let Some(before) = before else { return };
        let after = self.text(modules, id);
        if after != before {
            self.dump(&modules[id], "before", pass.name, &before);
            self.dump(&modules[id], "after", pass.name, &after);
        }
    }

    fn before_all(&mut self, pass: &Pass, modules: &Modules) -> Vec<Option<String>> {
        // The earlier phases apply options that change what the program computes.
        #[cfg(feature = "testing")]
        if pass.phase >= Phase::Prepare && pass.phase.can_be_evaluated() {
            self.audit.before_pass(modules, self.request.options);
        }
        modules
            .handles()
            .map(|id| self.before(pass, modules, id))
            .collect()
    }

    fn after_all(&mut self, pass: &Pass, modules: &Modules, before: Vec<Option<String>>) {
        for (id, before) in modules.handles().zip(before) {
            #[cfg(feature = "testing")]
            audit::verify(&modules[id]);
            self.after(pass, modules, id, before);
        }
        #[cfg(feature = "testing")]
        self.audit
            .after_pass(pass.name, modules, self.request.options);
    }

    fn text(&self, modules: &Modules, id: ModuleId) -> String {
        let (module, hints) = (&modules[id], &self.hints[id]);
        let hinted = module
            .values()
            .filter(|&value| hints[value] != Printing::Free);
        let remarks: Vec<_> = hinted
            .map(|value| (value, format!("{:?}", hints[value])))
            .collect();
        module.dump_with_remarks(&remarks) + &modules.artifacts(id).dump(module)
    }

    fn dump(&mut self, module: &Module, when: &str, name: &str, text: &str) {
        self.dumps += &format!("// {} {when} {name}\n{text}", module.target.stage);
    }
}

fn is_disabled(options: &Options, name: &str) -> bool {
    !options.disable.is_empty() && options.disable.iter().any(|other| other == name)
}
