//! Compiles a program again while the application runs, with the options of its build.

use std::path::PathBuf;

use glow::Context;
use shaderopt_core::{Mode, Options, Output, Source};
use shaderopt_embed::bindings::signatures;
use shaderopt_embed::{Recipe, stages};

use super::link::Linked;
use super::request::LinkRequest;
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
    /// If the crate's folder does not exist, as in a browser or on a player's machine, no file is
    /// watched.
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

    /// The newly linked program, if a file has changed since the last call.
    pub fn poll(&mut self, gl: &Context, request: &LinkRequest) -> Result<Option<Linked>, Error> {
        let mut has_changed = false;
        for file in &mut self.files {
            has_changed |= file.has_changed();
        }
        if !has_changed {
            return Ok(None);
        }
        let output = self.compile(request.variant)?;
        self.check(&output, request)?;
        let shaders = output.shaders.iter();
        let stages =
            shaders.map(|shader| (stages::names(shader.stage).gl_enum, shader.text.as_str()));
        request.link(gl, &stages.collect::<Vec<_>>()).map(Some)
    }

    /// Compiles the program, and watches every file that it reads.
    ///
    /// A file must be watched from before the compiler reads it, or we would miss a save in
    /// between. So if a compilation reads a file that was not watched yet, we watch that file and
    /// compile again.
    fn compile(&mut self, variant: &Variant) -> Result<Output, Error> {
        let (sources, options) = self.inputs(variant)?;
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

    /// The sources and options with which the build compiled `variant`.
    fn inputs(&self, variant: &Variant) -> Result<(Vec<Source>, Options), Error> {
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
        // This binary has code only for the precomputed uniforms of its build. Any other expression
        // must stay in the shader.
        let known = variant
            .plan
            .derived
            .iter()
            .map(|uniform| uniform.name.to_owned());
        options.precomputable = Some(known.collect());
        Ok((recipe.sources, options))
    }

    /// Fails if the edited program declares something that the Rust in this binary does not expect.
    /// A declaration that has been removed does no harm.
    fn check(&self, output: &Output, request: &LinkRequest) -> Result<(), Error> {
        let built = self.origin.signatures[request.variant.position];
        let signatures = signatures(&output.reflection);
        let is_known = |(item, digest): &&(String, String)| built.contains(&(item, digest));
        let Some((item, _)) = signatures.iter().find(|signature| !is_known(signature)) else {
            return Ok(());
        };
        let message = if built.iter().any(|(known, _)| known == item) {
            format!("{item} has changed since the Rust for {request} was generated")
        } else {
            format!("{item} is missing from the Rust that was generated for {request}")
        };
        Err(Error::new(message).help("build the crate again, or undo the edit"))
    }
}
