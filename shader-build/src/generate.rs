//! From programs to their generated text, through the cache and in parallel.

use std::collections::BTreeSet;
use std::path::PathBuf;

use shaderopt_core::embed::{self, Combination, Embedding, Recipe};
use shaderopt_core::{Options, Output, Severity};

use crate::cache::Cache;
use crate::support::Threads;
use crate::{Error, c, rust};

/// A program to generate.
pub struct Unit {
    pub name: String,
    pub module: String,
    /// What to compile, or what is wrong with its description.
    pub recipe: Result<Recipe, String>,
}

/// All that a build needs from one program. This is what the cache holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Generated {
    pub rust: String,
    pub c_header: String,
    pub c_source: String,
    pub warnings: String,
    /// The files that it read, and those that it would have read had they been there.
    pub files: Vec<PathBuf>,
}

pub struct Generator<'a> {
    pub defaults: Options,
    pub cache_folder: PathBuf,
    /// What C names start with, if C is wanted.
    pub c_prefix: Option<&'a str>,
}

/// A program that the cache does not have.
struct Job<'a> {
    unit: &'a Unit,
    recipe: &'a Recipe,
    combinations: Vec<Combination>,
    results: Vec<Result<Output, shaderopt_core::Error>>,
}

impl Generator<'_> {
    /// The text of every unit, in order, or the errors of all.
    pub fn run(&self, units: &[Unit]) -> Result<Vec<Generated>, Error> {
        let threads = Threads::from_cargo();
        let cache = Cache::new(&self.cache_folder, &(&self.defaults, self.c_prefix));
        let mut generated = threads.map(units, &|unit| cache.load(unit));

        let mut error = Error::default();
        let mut jobs = Vec::new();
        let missed = units
            .iter()
            .zip(&generated)
            .filter(|(_, hit)| hit.is_none());
        for (unit, _) in missed {
            match self.job(unit) {
                Ok(job) => jobs.push(job),
                Err(fault) => error.append(Error::new(format!("program `{}`: {fault}", unit.name))),
            }
        }
        compile(&mut jobs, &threads);

        let results = threads.map(&jobs, &|job| {
            let fresh = self.generate(job)?;
            cache.store(job.unit, &fresh);
            Ok(fresh)
        });
        let gaps = generated.iter_mut().filter(|hit| hit.is_none());
        for (gap, result) in gaps.zip(results) {
            match result {
                Ok(fresh) => *gap = Some(fresh),
                Err(errors) => error.append(errors),
            }
        }
        generated.into_iter().collect::<Option<_>>().ok_or(error)
    }

    fn job<'a>(&self, unit: &'a Unit) -> Result<Job<'a>, String> {
        let recipe = unit.recipe.as_ref()?;
        Ok(Job {
            unit,
            recipe,
            combinations: recipe.combinations(&self.defaults)?,
            results: Vec::new(),
        })
    }

    fn generate(&self, job: &Job) -> Result<Generated, Error> {
        let mut generated = Generated {
            warnings: warnings(job)?,
            ..Generated::default()
        };
        let outputs = job.results.iter().flatten();
        let files = outputs
            .clone()
            .flat_map(|o| o.files.iter().chain(&o.absent_files));
        generated.files = Vec::from_iter(files.cloned().collect::<BTreeSet<_>>());

        let outputs: Vec<_> = job.combinations.iter().zip(outputs).collect();
        let root = std::env::current_dir().unwrap_or_default();
        let embedding = Embedding::new(job.recipe, &outputs, &root);
        generated.rust = rust::module(&job.unit.name, &job.unit.module, &embedding);
        if let Some(prefix) = self.c_prefix {
            (generated.c_header, generated.c_source) =
                c::program(prefix, &job.unit.module, &embedding);
        }
        Ok(generated)
    }
}

/// Shares out single variants, so that one program with many of them uses every core.
fn compile(jobs: &mut [Job], threads: &Threads) {
    let mut tasks = Vec::new();
    for job in jobs.iter() {
        let sources = &job.recipe.sources;
        tasks.extend(job.combinations.iter().map(|one| (sources, &one.options)));
    }
    let results = threads.map(&tasks, &|(sources, options)| {
        shaderopt_core::optimize(sources, options)
    });
    let mut results = results.into_iter();
    for job in jobs {
        job.results = results.by_ref().take(job.combinations.len()).collect();
    }
}

/// The rendered warnings of a program that has no errors.
fn warnings(job: &Job) -> Result<String, Error> {
    let mut warnings = String::new();
    let mut error = Error::default();
    for message in embed::messages(&job.combinations, &job.results) {
        let mut note = format!("in the program `{}`", job.unit.name);
        if let Some(variants) = message.variants() {
            note = format!("{note}, {variants}");
        }
        let diagnostic = message.diagnostic;
        if diagnostic.severity == Severity::Warning {
            warnings += &embed::with_note(diagnostic.rendered_without_severity(), &note);
            warnings.push('\n');
        } else {
            error
                .rendered
                .push(embed::with_note(diagnostic.rendered(), &note));
            error.diagnostics.push(diagnostic.clone());
        }
    }
    if error.rendered.is_empty() {
        Ok(warnings)
    } else {
        Err(error)
    }
}
