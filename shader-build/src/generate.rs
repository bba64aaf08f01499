//! Compiles programs in parallel and generates their code, unless the cache already has it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shaderopt_core::internal::{located, noted};
use shaderopt_core::{Input, Options, Output, Severity};
use shaderopt_embed::disk::{Cache, Entry};
use shaderopt_embed::threads::Threads;
use shaderopt_embed::{Batch, Combination, Embedding, Flavor, Recipe, Record, common};

use crate::jobserver::Jobserver;
use crate::unit::Unit;
use crate::{Error, c, rust};

/// The generated code and the warnings of one program.
pub struct Generated {
    pub rust: String,
    pub c_header: String,
    pub c_source: String,
    pub warnings: String,
    /// The result of [`common::declared_names`].
    pub declared_names: String,
    /// The files that it depends on, including those that were looked for but not found.
    pub files: Vec<PathBuf>,
}

impl From<Entry<5>> for Generated {
    fn from(Entry { texts, files }: Entry<5>) -> Generated {
        let [rust, c_header, c_source, warnings, declared_names] = texts;
        Generated {
            rust,
            c_header,
            c_source,
            warnings,
            declared_names,
            files,
        }
    }
}

pub struct Generator<'a> {
    pub defaults: Options,
    pub flavor: Flavor,
    pub cache_folder: Option<PathBuf>,
    /// The prefix of the names in C, or `None` if no C is wanted.
    pub c_prefix: Option<&'a str>,
}

/// A program that the cache does not have.
struct Uncached<'a> {
    unit: &'a Unit,
    recipe: &'a Recipe,
    combinations: Vec<Combination>,
    results: Vec<Result<Output, shaderopt_core::Error>>,
}

impl Generator<'_> {
    /// The generated code of every unit, in order. If any unit fails, it returns the errors of all.
    /// Either way, it adds the files that the compiler read or looked for to `inputs`.
    pub fn run(
        &self,
        units: &[Unit],
        inputs: &mut BTreeSet<PathBuf>,
    ) -> Result<Vec<Generated>, Error> {
        let threads = Jobserver::from_cargo();
        let cache = self.cache_folder.clone().map(Cache::open);
        // The key includes the time at which the build script was built. The compiler is linked
        // into the script, and with a git or path dependency it can change without a new version
        // number.
        let script = std::env::current_exe().and_then(|script| script.metadata()?.modified());
        let shared = (script.ok(), &self.defaults, self.flavor, self.c_prefix);
        let key = |unit: &Unit| Cache::key(&(shared, &unit.name, &unit.recipe));
        let load = |unit: &Unit| {
            cache
                .as_ref()?
                .load(&unit.module, &key(unit))
                .map(Generated::from)
        };
        let mut generated = threads.map(units, &load);

        let mut error = Error::default();
        let mut jobs = Vec::new();
        let missed = units
            .iter()
            .zip(&generated)
            .filter(|(_, hit)| hit.is_none());
        for (unit, _) in missed {
            match self.job(unit) {
                Ok(job) => jobs.push(job),
                Err(fault) => error.append(unit.error(&fault)),
            }
        }
        compile(&mut jobs, &threads);
        let cached = generated.iter().flatten();
        inputs.extend(cached.flat_map(|program| &program.files).cloned());
        for result in jobs.iter().flat_map(|job| &job.results) {
            let (files, absent_files) = match result {
                Ok(output) => (&output.files, &output.absent_files),
                Err(error) => (&error.files, &error.absent_files),
            };
            inputs.extend(files.iter().chain(absent_files).cloned());
        }
        for (unit, hit) in units.iter().zip(&generated) {
            if let (Ok(recipe), Some(hit)) = (&unit.recipe, hit) {
                self.record(recipe, &hit.files);
            }
        }
        for job in &jobs {
            let files = job.results.iter().flat_map(|result| {
                result
                    .as_ref()
                    .map_or_else(|error| &error.files, |output| &output.files)
            });
            self.record(
                job.recipe,
                &Vec::from_iter(BTreeSet::from_iter(files.cloned())),
            );
        }
        let recipes = units.iter().flat_map(|unit| &unit.recipe);
        for source in recipes.flat_map(|recipe| &recipe.sources) {
            if let Input::File(path) = &source.input {
                inputs.insert(path.clone());
            }
        }

        let results = threads.map(&jobs, &|job| {
            let fresh = self.generate(job)?;
            if let Some(cache) = &cache {
                cache.store(&job.unit.module, &key(job.unit), &fresh);
            }
            Ok(Generated::from(fresh))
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

    /// Tells the language server about a program, if this is a build script.
    fn record(&self, recipe: &Recipe, files: &[PathBuf]) {
        if let (Some(in_out_dir), Ok(script)) = (&self.cache_folder, std::env::current_exe()) {
            // Cargo runs a script in the folder of its package.
            Record::store(
                in_out_dir,
                [Path::new("Cargo.toml"), &script],
                recipe,
                files,
            );
        }
    }

    fn job<'a>(&self, unit: &'a Unit) -> Result<Uncached<'a>, String> {
        let recipe = unit.recipe.as_ref()?;
        Ok(Uncached {
            unit,
            recipe,
            combinations: recipe.combinations(&self.defaults)?,
            results: Vec::new(),
        })
    }

    fn generate(&self, job: &Uncached) -> Result<Entry<5>, Error> {
        let warnings = warnings(job)?;
        let outputs: Vec<&Output> = job.results.iter().flatten().collect();
        let root = std::env::current_dir().unwrap_or_default();
        let embedding = Embedding::new(job.recipe, &job.combinations, &outputs, &root, self.flavor);
        let rust = rust::generate(job.unit, &embedding).map_err(|fault| job.unit.error(&fault))?;
        let c = self
            .c_prefix
            .map(|prefix| c::program(prefix, &job.unit.module, &embedding));
        let (c_header, c_source) = c.unwrap_or_default();
        Ok(Entry::new(
            [
                rust,
                c_header,
                c_source,
                warnings,
                common::declared_names(&outputs),
            ],
            &outputs,
        ))
    }
}

/// Compiles all jobs. Each variant is at least one task, so that even one program with many variants
/// uses every core.
fn compile(jobs: &mut [Uncached], threads: &Jobserver) {
    let mut batches = Vec::new();
    for job in jobs.iter() {
        batches.extend(Batch::all(&job.recipe.sources, &job.combinations));
    }
    let mut results = threads.map(&batches, &Batch::compile).into_iter().flatten();
    for job in jobs {
        job.results = results.by_ref().take(job.combinations.len()).collect();
    }
}

/// The rendered warnings of a program, or its errors if it has any.
fn warnings(job: &Uncached) -> Result<String, Error> {
    let mut warnings = String::new();
    let mut error = Error::default();
    for message in shaderopt_embed::messages(&job.combinations, &job.results) {
        let mut note = format!("in the program `{}`", job.unit.name);
        if let Some(variants) = message.variants() {
            note = format!("{note}, {variants}");
        }
        let told = noted(&message.diagnostic, &note);
        if told.severity == Severity::Warning {
            warnings += &located(&told);
            warnings.push('\n');
        } else {
            error.rendered.push(told.to_string());
            error.diagnostics.push(message.diagnostic);
        }
    }
    if error.rendered.is_empty() {
        Ok(warnings)
    } else {
        Err(error)
    }
}
