//! Compiles a program again while the application runs, with the options of its build.

mod duties;
mod initializers;
mod names;
mod watch;

pub use duties::drawing_duties;
pub use initializers::{EditedInitializer, Edits};
pub use names::LeafNames;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use shaderopt_core::{Mode, Options, Output, Severity, Source};
use shaderopt_embed::bindings::signatures;
use shaderopt_embed::{Combination, Recipe, messages};

use self::initializers::without_added;
use self::watch::Watched;
use crate::Variable;
use crate::error::Error;
use crate::internal::Origin;

/// What this binary has of one variant.
pub struct Built {
    /// Its index in the order in which the variants were compiled.
    pub position: usize,
    /// The names of the uniforms that the binary can precompute for it.
    pub precomputed: Vec<&'static str>,
}

pub struct Reloader {
    origin: Origin,
    leaves: &'static [Variable],
    folder: PathBuf,
    files: Vec<Watched>,
}

impl Reloader {
    /// If the crate's folder does not exist, as in a browser or on a player's machine, no file is
    /// watched.
    pub fn new(origin: Origin, leaves: &'static [Variable], folder: Option<&Path>) -> Reloader {
        let folder = PathBuf::from(folder.unwrap_or(origin.folder.unwrap_or(".").as_ref()));
        let watched = |&(file, digest): &_| Watched::with_digest(folder.join(file), digest);
        let files = origin.files.iter().filter(|_| folder.is_dir());
        Reloader {
            files: files.map(watched).collect(),
            origin,
            leaves,
            folder,
        }
    }

    /// Whether a file has changed since the last call.
    pub fn has_changed(&mut self) -> bool {
        let mut has_changed = false;
        for file in &mut self.files {
            has_changed |= file.has_changed();
        }
        has_changed
    }

    /// The new output for the variant at `position`, and its edited initializers. `program` names it
    /// in errors.
    ///
    /// The edit is compiled for all `targets` of that variant, although only one is used. Otherwise it
    /// could work on the developer's machine, and then fail the next build.
    pub fn recompile(
        &mut self,
        program: &dyn Display,
        targets: &[Built],
        position: usize,
    ) -> Result<(Output, Edits), Error> {
        let (sources, combinations) = self.inputs(targets)?;
        let mut results = Vec::new();
        for (variant, combination) in targets.iter().zip(&combinations) {
            results.push(self.compile_variant(&sources, &combination.options, variant.position));
        }
        report(&combinations, &results)?;

        let mut chosen = None;
        for (variant, output) in targets.iter().zip(results.into_iter().flatten()) {
            self.check(&output, variant.position, program)?;
            if variant.position == position {
                chosen = Some(output);
            }
        }
        let output = chosen.expect("the variant is one of its targets");
        let edits = self.edits(&output, position);
        Ok((output, edits))
    }

    pub fn names(&self) -> LeafNames {
        LeafNames {
            leaves: self.leaves,
            blocks: self.origin.blocks,
        }
    }

    fn edits(&self, output: &Output, position: usize) -> Edits {
        Edits::new(
            &output.reflection,
            self.origin.initializers[position],
            self.names(),
        )
    }

    /// Compiles one variant. This binary would compute a precomputed uniform from the old initializers
    /// of its inputs. So if one of those has changed, the arithmetic goes back into the shader.
    fn compile_variant(
        &mut self,
        sources: &[Source],
        options: &Options,
        position: usize,
    ) -> Compiled {
        let mut options = options.clone();
        loop {
            let output = self.compile(sources, &options)?;
            let edits = self.edits(&output, position);
            let is_affected = |input: &String| edits.affect(input, self.leaves);
            let mut precomputed = output.reflection.precomputed.iter();
            let Some(outdated) = precomputed.find(|it| it.inputs.iter().any(is_affected)) else {
                return Ok(output);
            };
            let allowed = options.precomputable.get_or_insert_default();
            let Some(index) = allowed.iter().position(|name| *name == outdated.name) else {
                return Ok(output);
            };
            allowed.remove(index);
        }
    }

    /// Compiles the program, and watches every file that it reads.
    ///
    /// A file must be watched from before the compiler reads it, or we would miss a save in
    /// between. So if a compilation reads a file that was not watched yet, we watch that file and
    /// compile again.
    fn compile(&mut self, sources: &[Source], options: &Options) -> Compiled {
        loop {
            let result = shaderopt_core::optimize(sources, options);
            let (files, absent_files) = match &result {
                Ok(output) => (&output.files, &output.absent_files),
                Err(error) => (&error.files, &error.absent_files),
            };
            let known = self.files.len();
            for path in files.iter().chain(absent_files) {
                if !self.files.iter().any(|file| file.path == *path) {
                    self.files.push(Watched::as_it_is(path.clone()));
                }
            }
            if self.files.len() == known {
                return result;
            }
        }
    }

    /// The sources of the program, and the options with which the build compiled each of `variants`.
    fn inputs(&self, variants: &[Built]) -> Result<(Vec<Source>, Vec<Combination>), Error> {
        let recipe = Recipe::deserialize(self.origin.recipe, &self.folder);
        let outdated = || Error::new("another version of shaderopt has generated this program");
        let recipe = recipe.ok_or_else(outdated)?;
        let mut defaults = Options::default();
        if !self.origin.is_optimized {
            defaults.mode = Mode::Check;
        }
        let all = recipe.combinations(&defaults).map_err(Error::new)?;
        let mut combinations = Vec::new();
        for variant in variants {
            let mut combination = all.get(variant.position).ok_or_else(outdated)?.clone();
            // This binary has code only for the precomputed uniforms of its build. Any other
            // expression must stay in the shader.
            let known = variant.precomputed.iter().map(|&name| name.to_owned());
            combination.options.precomputable = Some(known.collect());
            combinations.push(combination);
        }
        Ok((recipe.sources, combinations))
    }

    /// Fails if the edited program declares something that the Rust in this binary does not expect.
    /// A declaration that has been removed does no harm.
    fn check(&self, output: &Output, position: usize, program: &dyn Display) -> Result<(), Error> {
        let built = self.origin.signatures[position];
        let signatures = signatures(&without_added(&output.reflection, self.leaves));
        let is_known = |(item, digest): &&(String, String)| built.contains(&(item, digest));
        let Some((item, _)) = signatures.iter().find(|signature| !is_known(signature)) else {
            return Ok(());
        };
        let message = if built.iter().any(|(known, _)| known == item) {
            format!("{item} has changed since the Rust for {program} was generated")
        } else {
            format!("{item} is missing from the Rust that was generated for {program}")
        };
        let error =
            Error::new(message).note("a new uniform needs no build if it has an initializer");
        Err(error.help("build the crate again, or undo the edit"))
    }
}

type Compiled = Result<Output, shaderopt_core::Error>;

/// Returns the errors of all targets. If there are none, it prints the warnings to standard error,
/// as a build would.
fn report(combinations: &[Combination], results: &[Compiled]) -> Result<(), Error> {
    let messages = messages(combinations, results);
    let diagnostics = || messages.iter().map(|message| &message.diagnostic);
    let texts: Vec<String> = diagnostics().map(ToString::to_string).collect();
    if diagnostics().any(|diagnostic| diagnostic.severity != Severity::Warning) {
        return Err(Error(texts.join("\n\n")));
    }
    for text in texts {
        let _ = writeln!(std::io::stderr(), "{text}\n");
    }
    Ok(())
}
