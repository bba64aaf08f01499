//! Parses and checks a stage, once for each of its specializations.
//!
//! A stage is normally compiled once, and the IR keeps each `#if` that is decided at run time (an
//! *open* `#if`). Where a step cannot treat both arms together, as when they declare one name with
//! two types, it asks for a *fork*. The stage is then compiled again, once for the configurations
//! of each arm. Each of these compilations is a *specialization*.

use super::constants;
use crate::arena::{Handle, Set};
use crate::conditions::{Condition, ConfigurationSet, Unknown};
use crate::diagnostic::{Allowance, Lint, Problem, step};
use crate::language::{Stage, TrackedPlatform, Version};
use crate::link::{self, ModuleId, Modules};
use crate::program::passes::Refusal;
use crate::program::request::dialects::Dialects;
use crate::program::request::{Request, StageInput};
use crate::source::{FileId, Sources};
use crate::syntax::{self, Fit, Stop, Tested, Unit};
use crate::{Reflection, limits, lower, reflect};

/// One stage, compiled for one configuration set. It has either a module or errors.
#[derive(Clone)]
pub struct Specialization {
    pub stage: Stage,
    /// Its position among the program's dialects.
    pub dialect: usize,
    pub version: Version,
    /// The configurations that it is compiled for.
    pub configurations: Condition,
    pub result: Result<ModuleId, Vec<Problem>>,
    pub warnings: Vec<Problem>,
    pub tested: Tested,
    pub(super) fit: Fit,
    /// What it declares, before the optimizer removes any declaration.
    pub declared: Reflection,
    /// Where its pragmas silence a lint.
    pub allowances: Vec<Allowance>,
}

impl Specialization {
    pub fn module(&self) -> Option<ModuleId> {
        self.result.as_ref().ok().copied()
    }

    pub fn errors(&self) -> &[Problem] {
        self.result.as_ref().err().map_or(&[], Vec::as_slice)
    }
}

/// Every specialization of a program, and the modules of those that compiled.
#[derive(Clone)]
pub struct Specializations<'a> {
    pub request: &'a Request<'a>,
    pub dialects: Dialects,
    pub all: Vec<Specialization>,
    pub modules: Modules,
    /// The positions in `all` of the producers and consumers that fit together.
    pub(super) pairs: Vec<(usize, usize)>,
    pub warnings: Vec<Problem>,
}

impl<'a> Specializations<'a> {
    pub(super) fn new(request: &'a Request, dialects: Dialects) -> Self {
        Specializations {
            request,
            dialects,
            all: Vec::new(),
            modules: Modules::default(),
            pairs: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn of(&self, stage: Stage) -> impl Iterator<Item = &Specialization> {
        self.all.iter().filter(move |one| one.stage == stage)
    }

    /// The module of the first specialization of a stage that compiles.
    pub fn first_module(&self, stage: Stage) -> Option<ModuleId> {
        self.of(stage).find_map(Specialization::module)
    }

    /// Whether a specialization is part of the output. It is not if its dialect was only a guess,
    /// and the stage never compiles in that dialect.
    pub fn counts(&self, one: &Specialization) -> bool {
        let works = |peer: &Specialization| peer.dialect == one.dialect && peer.result.is_ok();
        !self.dialects.are_guessed || self.of(one.stage).any(works)
    }

    /// The files that a stage reads in any configuration, each once.
    pub fn files(&self, input: &StageInput) -> Vec<FileId> {
        let included = self.of(input.stage).flat_map(|one| &one.tested.included);
        let (files, mut seen) = (input.files.iter().chain(included), Set::default());
        files.copied().filter(|&file| seen.insert(file)).collect()
    }

    /// The open macros on which a stage depends.
    pub fn tested(&self, stage: Stage) -> Vec<Unknown> {
        let mut tested = Vec::new();
        for unknown in self.of(stage).flat_map(|one| &one.tested.open) {
            if !tested.contains(unknown) {
                tested.push(unknown.clone());
            }
        }
        tested
    }

    /// Adds the specializations of a stage that cover `configurations`, in one dialect. Returns
    /// whether any of them compiles.
    pub fn explore(
        &mut self,
        sources: &mut Sources,
        input: &StageInput,
        (dialect, version): (usize, Version),
        configurations: Condition,
    ) -> Result<bool, Vec<Problem>> {
        let (stage, request) = (input.stage, self.request);
        let text = request.syntax_input(input, version);
        let mut pending = vec![ConfigurationSet {
            conditions: request.conditions.clone(),
            set: configurations,
        }];
        let mut compiles = false;
        while let Some(configurations) = pending.pop() {
            if self.of(stage).count() + pending.len() >= limits::SPECIALIZATIONS {
                return Err(self.too_many(stage));
            }
            let parse = syntax::parse(sources, &text, &configurations);
            let mut specialization = Specialization {
                stage,
                dialect,
                version,
                configurations: configurations.set,
                result: Err(Vec::new()),
                warnings: Vec::new(),
                tested: parse.tested,
                fit: parse.fit,
                declared: Reflection::default(),
                allowances: Vec::new(),
            };
            let lower = |unit| self.lower(&unit, sources, &mut specialization);
            let lowered = parse.result.and_then(lower);
            request.check_conditions()?;
            specialization.result = match lowered {
                Ok(module) => Ok(module),
                Err(Stop::Errors(errors)) => Err(errors),
                Err(Stop::Fork(test)) => {
                    pending.extend([false, true].map(|holds| configurations.arm(test, holds)));
                    continue;
                }
            };
            compiles |= specialization.result.is_ok();
            self.all.push(specialization);
        }
        Ok(compiles)
    }

    /// The error for a stage that forks too often. If nothing has compiled so far, the errors of
    /// the first specialization are more likely to help.
    fn too_many(&self, stage: Stage) -> Vec<Problem> {
        if let Some(first) = self.of(stage).next()
            && self.first_module(stage).is_none()
        {
            return first.errors().to_vec();
        }
        let tested = self.tested(stage);
        let names: Vec<&str> = tested.iter().map(Unknown::name).collect();
        let limit = limits::SPECIALIZATIONS;
        let message = format!(
            "the open conditions of the {stage} stage are over the limit of {limit} specializations"
        );
        let problem = Problem::error(message)
            .note(format!("it tests `{}`", names.join("`, `")))
            .help("put each `#if` around whole statements, or pin a macro with `defines` (`-D` or `-U`)");
        vec![problem]
    }

    fn lower(
        &mut self,
        unit: &Unit,
        sources: &Sources,
        specialization: &mut Specialization,
    ) -> Result<ModuleId, Stop> {
        let request = self.request;
        step::enter("check");
        let settings = lower::Settings {
            linked: request.is_linked(),
            translated_for: request.target.as_ref().map(TrackedPlatform::api),
            given: &request.uniforms,
        };
        let lowered = lower::lower(unit, sources, settings)?;
        specialization.warnings.clone_from(&lowered.warnings);
        specialization.allowances.clone_from(&lowered.allowances);
        specialization.declared.constants = constants::chosen(&lowered, &request.options.constants);
        let id = self.modules.push(lowered.module);
        let mut allowed = lowered.allowances.iter().map(|allowance| allowance.lint);
        self.modules.edit(id).1.accepts_losses = allowed.any(|it| it == Lint::LostInTranslation);
        Ok(id)
    }

    /// Checks and reflects the declarations of each stage. A stage in `refusals` fails.
    pub fn declare(&mut self, refusals: &[Refusal]) {
        for specialization in &mut self.all {
            let Ok(id) = specialization.result else {
                continue;
            };
            let mut problems = link::check_stage(&self.modules[id]);
            let refused = refusals.iter().filter(|(module, _)| *module == id);
            problems.extend(refused.map(|(_, problem)| problem.clone()));
            if problems.iter().any(Problem::is_error) {
                specialization.result = Err(problems);
                specialization.warnings.clear();
                continue;
            }
            specialization.warnings.splice(..0, problems);
            specialization.declared = Reflection {
                constants: std::mem::take(&mut specialization.declared.constants),
                ..reflect::declared(&self.modules[id], self.modules.artifacts(id))
            };
        }
    }

    /// Drops the modules whose specializations have since failed or been replaced.
    pub fn drop_unused_modules(&mut self) {
        let old = std::mem::take(&mut self.modules).into_items();
        let mut old = Vec::from_iter(old.map(Some));
        for id in self.all.iter_mut().flat_map(|one| &mut one.result) {
            let (module, artifacts) = old[id.index()].take().expect("no module is shared");
            *id = self.modules.push(module);
            // Of what has been noted so far, only these are still needed.
            let kept = self.modules.edit(*id).1;
            (kept.usual, kept.accepts_losses) = (artifacts.usual, artifacts.accepts_losses);
        }
    }
}
