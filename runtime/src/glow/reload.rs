//! Compiles a running program again, as its build did.

use std::path::PathBuf;

use glow::Context;
use shaderopt_core::{Mode, Options, Output, Source};
use shaderopt_embed::bindings::signatures;
use shaderopt_embed::{Recipe, stages};

use super::job::Job;
use super::link::Linked;
use super::watch::Watched;
use super::{Error, Setup};
use crate::Variant;
use crate::internal::Origin;

pub struct Reloader {
    origin: Origin,
    folder: PathBuf,
    files: Vec<Watched>,
}

impl Reloader {
    /// Away from its crate, as in a browser or on a player's machine, a program watches nothing.
    pub fn new(origin: Origin, setup: &Setup) -> Reloader {
        let folder = setup.crate_folder.clone();
        let folder = folder.unwrap_or_else(|| origin.folder.unwrap_or(".").into());
        let watched = |&(file, digest): &_| Watched::with_digest(folder.join(file), digest);
        let files = origin.files.iter().filter(|_| folder.is_dir());
        Reloader {
            files: files.map(watched).collect(),
            origin,
            folder,
        }
    }

    pub fn poll(&mut self, gl: &Context, job: &Job) -> Result<Option<Linked>, Error> {
        let mut has_changed = false;
        for file in &mut self.files {
            has_changed |= file.has_changed();
        }
        if !has_changed {
            return Ok(None);
        }
        let output = self.compile(job.variant)?;
        self.check(&output, job)?;
        let shaders = output.shaders.iter();
        let stages = shaders.map(|own| (stages::names(own.stage).gl_enum, own.text.as_str()));
        job.link(gl, &stages.collect::<Vec<_>>()).map(Some)
    }

    /// A file may be saved while the compiler reads it. So each is watched from before that, and
    /// a compilation that meets a new one is done again.
    fn compile(&mut self, variant: &Variant) -> Result<Output, Error> {
        let (sources, options) = self.request(variant)?;
        loop {
            let result = shaderopt_core::optimize(&sources, &options);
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
                return result.map_err(|error| Error(error.to_string()));
            }
        }
    }

    fn request(&self, variant: &Variant) -> Result<(Vec<Source>, Options), Error> {
        let recipe = Recipe::deserialize(self.origin.recipe, &self.folder);
        let outdated = || Error::new("another version of shaderopt has generated this program");
        let recipe = recipe.ok_or_else(outdated)?;
        let mut defaults = Options::default();
        if !self.origin.is_optimized {
            defaults.mode = Mode::Check;
        }
        let combinations = recipe.combinations(&defaults).map_err(Error::new)?;
        let combination = combinations
            .into_iter()
            .nth(variant.position)
            .ok_or_else(outdated)?;
        let mut options = combination.options;
        // An edited expression stays in the shader, as this binary cannot compute it.
        let known = variant.plan.derived.iter().map(|own| own.name.to_owned());
        options.precomputable = Some(known.collect());
        Ok((recipe.sources, options))
    }

    /// The Rust in this binary must still fit. What is no longer declared does no harm.
    fn check(&self, output: &Output, job: &Job) -> Result<(), Error> {
        let built = self.origin.signatures[job.variant.position];
        let signatures = signatures(&output.reflection);
        let is_known = |(item, digest): &&(String, String)| built.contains(&(item, digest));
        let Some((item, _)) = signatures.iter().find(|own| !is_known(own)) else {
            return Ok(());
        };
        let message = if built.iter().any(|(known, _)| known == item) {
            format!("{item} has changed since the Rust for {job} was generated")
        } else {
            format!("{item} is missing from the Rust that was generated for {job}")
        };
        Err(Error::new(message).help("build the crate again, or undo the edit"))
    }
}
