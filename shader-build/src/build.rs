//! The entry point of a build script.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use shaderopt_core::{Binding, Input, OpenMacro, Options, Stage};
use shaderopt_embed::disk::{check_partners, find_programs, write_all};
use shaderopt_embed::names::{Case, identifier};
use shaderopt_embed::settings::Setting;
use shaderopt_embed::{Flavor, Recipe, common, with_settings};

use crate::generate::{Generated, Generator};
use crate::methods::option_methods;
use crate::unit::Unit;
use crate::{Error, Program, c, cargo, checked_in, rust};

/// A set of programs, and the options that they share.
///
/// Relative paths start at the crate's `Cargo.toml`, where Cargo runs a build script.
#[derive(Clone, Debug, Default)]
pub struct Build {
    settings: Vec<Setting>,
    shared_blocks: Vec<String>,
    programs_struct: Option<String>,
    folders: Vec<PathBuf>,
    programs: Vec<Program>,
    out_dir: Option<PathBuf>,
    c_library: bool,
    flavor: Flavor,
}

impl Build {
    /// A build without programs.
    pub fn new() -> Build {
        Build::default()
    }

    /// Adds every program in a folder and below it.
    ///
    /// Files that differ only in their stage extension form one program: `post/blur.vert` and
    /// `post/blur.frag` give the module `post_blur`. Files that are only included are skipped. So
    /// is a program that has the same name as one given to [`Build::program`].
    pub fn dir(&mut self, folder: impl Into<PathBuf>) -> &mut Build {
        self.folders.push(folder.into());
        self
    }

    /// Adds one program.
    pub fn program(&mut self, program: Program) -> &mut Build {
        self.programs.push(program);
        self
    }

    with_settings!(option_methods[&mut Self]);

    fn set(&mut self, setting: Setting) -> &mut Build {
        self.settings.push(setting);
        self
    }

    /// Gives the uniform block `name` one value and one buffer in all programs that declare it. This
    /// needs [`Build::runtime`].
    pub fn shared_block(&mut self, name: &str) -> &mut Build {
        self.shared_blocks.push(name.to_owned());
        self
    }

    /// Generates a struct with this name, which links, reloads and deletes all programs. This needs
    /// [`Build::runtime`], and the feature `glow` of the crate `shaderopt`.
    pub fn programs_struct(&mut self, name: &str) -> &mut Build {
        self.programs_struct = Some(name.to_owned());
        self
    }

    /// Writes to this folder instead of Cargo's `OUT_DIR`.
    pub fn out_dir(&mut self, folder: impl Into<PathBuf>) -> &mut Build {
        self.out_dir = Some(folder.into());
        self
    }

    /// Whether to generate C too. If so, the same constants are written to `NAME.h` and `NAME.c`,
    /// compiled with the `cc` crate, and linked into your crate. Default: `false`.
    pub fn c_library(&mut self, on: bool) -> &mut Build {
        self.c_library = on;
        self
    }

    /// Whether to generate the modules of `shaderopt::shader!`, which have typed uniforms and share
    /// their types. Your crate must then depend on `shaderopt`. Default: `false`.
    pub fn runtime(&mut self, on: bool) -> &mut Build {
        self.flavor = if on {
            Flavor::Runtime
        } else {
            Flavor::SelfContained
        };
        self
    }

    /// Checks that `file` holds the generated modules of these programs.
    ///
    /// Call this from a test of a library that ships its generated Rust, so that its users need no
    /// build script. It ignores the environment variable `SHADEROPT`, so `SHADEROPT=off` never puts
    /// unoptimized shaders into the file.
    ///
    /// # Errors
    /// If any program has an error, or if the file was missing or out of date. In the last two
    /// cases the file is written anew, so that the test passes the next time.
    pub fn check_in(&self, file: impl AsRef<Path>) -> Result<(), Error> {
        let generator = Generator {
            defaults: Options::default(),
            flavor: self.flavor,
            cache_folder: None,
            c_prefix: None,
        };
        let units = self.units(None)?;
        let modules = self.modules(&units, &generator.run(&units, &mut BTreeSet::new())?)?;
        checked_in::update(file.as_ref(), &modules)
    }

    /// Compiles every program and writes `NAME.rs`, or prints every error and ends the process.
    pub fn compile(&self, name: &str) {
        if let Err(error) = self.try_compile(name) {
            eprintln!("{error}");
            std::process::exit(1);
        }
    }

    /// Like [`Build::compile`], but returns the errors.
    ///
    /// # Errors
    /// If any program has an error, in which case `NAME.rs` stays as it was, or if a file cannot be
    /// written.
    pub fn try_compile(&self, name: &str) -> Result<(), Error> {
        let out_dir = self.output_folder(name)?;
        let mut inputs = BTreeSet::from_iter(self.folders.iter().cloned());
        let result = self.generate(name, &out_dir, &mut inputs);
        cargo::watch(&inputs, &out_dir, result.is_err());
        result
    }

    /// Does the work of [`Build::try_compile`], and adds each file that the result depends on to
    /// `inputs`. It adds them on failure too: a script may handle the error and succeed, and must
    /// then still run again once the shader has been corrected.
    fn generate(
        &self,
        name: &str,
        out_dir: &Path,
        inputs: &mut BTreeSet<PathBuf>,
    ) -> Result<(), Error> {
        let defaults = Options::from_env().map_err(|e| Error::new(&e.diagnostics[0].message))?;
        let generator = Generator {
            defaults,
            flavor: self.flavor,
            cache_folder: Some(out_dir.join(format!("{name}.cache"))),
            c_prefix: self.c_library.then_some(name),
        };
        let units = self.units(Some(out_dir))?;
        let generated = generator.run(&units, inputs)?;
        self.write(&units, &generated, out_dir, name)?;
        generated
            .iter()
            .for_each(|program| cargo::warn(&program.warnings));
        Ok(())
    }

    fn output_folder(&self, name: &str) -> Result<PathBuf, Error> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err(Error::new(format!(
                "{name:?} cannot name the output: use letters, digits, `_` and `-`, as in \"shaders\""
            )));
        }
        let from_cargo = || std::env::var_os("OUT_DIR").map(PathBuf::from);
        let folder = self.out_dir.clone().or_else(from_cargo);
        let unset = "OUT_DIR is not set; outside a build script, call `Build::out_dir`";
        std::path::absolute(folder.ok_or_else(|| Error::new(unset))?).map_err(Error::new)
    }

    /// The programs that were added one by one, followed by those found in folders.
    fn units(&self, out_dir: Option<&Path>) -> Result<Vec<Unit>, Error> {
        let module = |name: &str| identifier(name, Case::Snake);
        let mut programs = self.programs.clone();
        let recipe = Recipe {
            settings: self.settings.clone(),
            ..Recipe::default()
        };
        // A fault in the settings is reported with the first program.
        let combinations = recipe.combinations(&Options::default()).unwrap_or_default();
        for folder in &self.folders {
            let mut all = find_programs(folder, out_dir).map_err(Error::new)?;
            all.retain(|found| {
                !self
                    .programs
                    .iter()
                    .any(|given| module(&given.name) == module(&found.name))
            });
            check_partners(&all, &combinations).map_err(Error::new)?;
            programs.extend(
                all.into_iter()
                    .map(|found| Program::new(found.name).files(found.files)),
            );
        }
        let mut names = HashMap::new();
        let mut units = Vec::new();
        for program in &programs {
            let (name, module) = (&program.name, module(&program.name));
            let recipe = match names.insert(module.clone(), name) {
                Some(other) => Err(format!("`{other}` already has the module name `{module}`")),
                None => program.recipe(&self.settings, &self.shared_blocks),
            };
            let name = name.clone();
            units.push(Unit {
                name,
                module,
                recipe,
            });
        }
        Ok(units)
    }

    /// The text of each module, and of the struct of programs.
    fn modules(&self, units: &[Unit], generated: &[Generated]) -> Result<Vec<String>, Error> {
        let declared: String = generated
            .iter()
            .map(|program| &*program.declared_names)
            .collect();
        for recipe in units.iter().flat_map(|unit| &unit.recipe) {
            common::check_names(recipe, &declared).map_err(Error::new)?;
        }
        let texts = generated.iter().map(|program| program.rust.as_str());
        let mut modules = rust::modules(texts);
        if let Some(name) = &self.programs_struct {
            modules.push(rust::programs_struct(name, units, self.flavor).map_err(Error::new)?);
        }
        Ok(modules)
    }

    fn write(
        &self,
        units: &[Unit],
        generated: &[Generated],
        out_dir: &Path,
        name: &str,
    ) -> Result<(), Error> {
        let path = |extension| out_dir.join(format!("{name}.{extension}"));
        let mut files = vec![(path("rs"), self.modules(units, generated)?.concat())];
        if self.c_library {
            let headers: String = generated.iter().map(|one| one.c_header.as_str()).collect();
            let sources: String = generated.iter().map(|one| one.c_source.as_str()).collect();
            files.push((path("h"), c::header_file(name, &headers)));
            files.push((path("c"), c::source_file(name, &sources)));
        }
        write_all(&files).map_err(Error::new)?;
        if self.c_library {
            let mut compiler = cc::Build::new();
            let compiler = compiler.file(path("c")).out_dir(out_dir);
            compiler.try_compile(name).map_err(Error::new)?;
        }
        Ok(())
    }
}
