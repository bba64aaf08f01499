//! Groups the files and folders on the command line into programs.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use shaderopt_core::internal::{Platform, read_stream};
use shaderopt_core::{Source, Stage};
use shaderopt_embed::Combination;
use shaderopt_embed::disk::{check_partners, find_programs};
use shaderopt_embed::stages;

use crate::Failure;
use crate::arguments::{Arguments, is_standard_stream};

const STANDARD_INPUT: &str = "stdin";

/// One compilation: a program, for one of the targets.
pub struct Job<'a> {
    pub program: &'a Program,
    pub combination: &'a Combination,
}

impl<'a> Job<'a> {
    /// A job for each program and each target. The jobs of one program are consecutive.
    pub fn all(programs: &'a [Program], combinations: &'a [Combination]) -> Vec<Job<'a>> {
        let of = |program| {
            combinations.iter().map(move |combination| Job {
                program,
                combination,
            })
        };
        programs.iter().flat_map(of).collect()
    }

    /// The program's name, with the target if there are several.
    pub fn title(&self) -> String {
        match self.combination.target {
            Some(target) => format!("{} ({target})", self.program.name),
            None => self.program.name.clone(),
        }
    }

    /// The path of the output for `stage`. With several targets, each has a subfolder such as
    /// `300es`. SPIR-V and WGSL get a further extension: `a.frag.spv` and `a.frag.wgsl`.
    pub fn output_name(&self, stage: Stage) -> PathBuf {
        let target = self.combination.target.map(|target| target.to_string());
        let folder = target.unwrap_or_default().replace(' ', "");
        let mut path = Path::new(&folder).join(self.program.output_name(stage));
        path.as_mut_os_string()
            .push(match self.combination.platform() {
                Some(Platform::Vulkan(_)) => ".spv",
                Some(Platform::Wgsl) => ".wgsl",
                _ => "",
            });
        path
    }
}

pub struct Program {
    pub name: String,
    pub sources: Vec<Source>,
    /// The subfolder of the output folder that its files are written to.
    folder: PathBuf,
}

impl Program {
    fn new(sources: Vec<Source>) -> Program {
        let last = sources.last().map_or(Path::new(""), |s| s.input.name());
        let stem = last.file_stem().unwrap_or_default();
        Program {
            name: stem.to_string_lossy().into_owned(),
            sources,
            folder: PathBuf::new(),
        }
    }

    /// The program's stages, in pipeline order.
    pub fn stages(&self) -> Vec<Stage> {
        let mut stages: Vec<Stage> = self.sources.iter().map(|source| source.stage).collect();
        stages.sort();
        stages.dedup();
        stages
    }

    /// The path of the output for `stage`, which is named after the stage's last source file. If
    /// another stage would get the same name, or the source is standard input, the stage's
    /// extension is appended.
    fn output_name(&self, stage: Stage) -> PathBuf {
        let last_name = |stage| {
            let last = self.sources.iter().rfind(|source| source.stage == stage);
            last.and_then(|source| source.input.name().file_name())
        };
        let name = last_name(stage).unwrap_or_default();
        let stages = self.stages().into_iter();
        let is_shared = stages
            .filter(|&other| last_name(other) == Some(name))
            .count()
            > 1;
        let mut path = self.folder.join(name);
        if is_shared || name == STANDARD_INPUT {
            path.as_mut_os_string()
                .push(format!(".{}", stage.extension()));
        }
        path
    }
}

/// The programs to compile. Each folder gives its own programs, and all single files together give
/// one more. With `--no-link`, files of the same stage may instead be a program each.
pub fn collect(
    arguments: &Arguments,
    matches: &ArgMatches,
    combinations: &[Combination],
) -> Result<Vec<Program>, Failure> {
    let link = combinations[0].options.link;
    let flags = with_positions(matches, "stage", &arguments.stage);
    let inputs = with_positions(matches, "inputs", &arguments.inputs);
    let mut programs = Vec::new();
    let mut sources = Vec::new();
    let mut standard_input = None;
    let mut has_flagged_file = false;
    for &(position, path) in &inputs {
        if path.is_dir() {
            programs.extend(folder(path, arguments.out_dir.as_deref(), combinations)?);
            continue;
        }
        let flagged = flagged_stage(position, &flags, &inputs);
        has_flagged_file |= flagged.is_some();
        let stage = flagged.map_or_else(|| stage_of(path), Ok)?;
        sources.push(if is_standard_stream(path) {
            Source::text(stage, STANDARD_INPUT, read_once(&mut standard_input)?)
        } else {
            Source::file(stage, path)
        });
    }
    match same_stage(&sources) {
        Some(_) if !has_flagged_file && !link => {
            programs.extend(sources.into_iter().map(|source| Program::new(vec![source])));
        }
        Some(clash) if !has_flagged_file => {
            return Err(Failure::Usage(format!(
                "{clash}; give their folder to build each program, --no-link to optimize each \
                 file alone, or -S to join them"
            )));
        }
        _ if sources.is_empty() => {}
        _ => programs.push(Program::new(sources)),
    }
    Ok(programs)
}

/// The `values` of the argument `id`, each with its position on the command line.
fn with_positions<'a, T>(matches: &ArgMatches, id: &str, values: &'a [T]) -> Vec<(usize, &'a T)> {
    let positions = matches.indices_of(id).into_iter().flatten();
    positions.zip(values).collect()
}

/// The stage that `-S` gives to the file at `position`: that of the last flag before it, or of a
/// single flag that follows all files.
fn flagged_stage(
    position: usize,
    flags: &[(usize, &Stage)],
    inputs: &[(usize, &PathBuf)],
) -> Option<Stage> {
    match flags {
        [(only, stage)] if inputs.iter().all(|(input, _)| input < only) => Some(**stage),
        _ => flags
            .iter()
            .rfind(|(at, _)| *at < position)
            .map(|(_, stage)| **stage),
    }
}

fn stage_of(path: &Path) -> Result<Stage, Failure> {
    if let Some((_, stage)) = stages::of_file(path) {
        return Ok(stage);
    }
    let (shown, extensions) = (path.display(), stages::USUAL_EXTENSIONS);
    Err(if is_standard_stream(path) {
        Failure::Usage("standard input needs its stage, such as `-S frag`".to_owned())
    } else if let Err(error) = path.metadata() {
        Failure::Io(format!("cannot read `{shown}`: {error}"))
    } else {
        Failure::Usage(format!(
            "cannot tell the stage of `{shown}`; end its name in {extensions}, or give -S"
        ))
    })
}

fn folder(
    path: &Path,
    out_dir: Option<&Path>,
    combinations: &[Combination],
) -> Result<Vec<Program>, Failure> {
    let mut programs = Vec::new();
    let all = find_programs(path, out_dir).map_err(Failure::Io)?;
    check_partners(&all, combinations).map_err(Failure::Usage)?;
    for found in all {
        let source = |file: &PathBuf| Ok(Source::file(stage_of(file)?, file));
        let sources: Vec<Source> = found.files.iter().map(source).collect::<Result<_, _>>()?;
        if let Some(clash) = same_stage(&sources) {
            return Err(Failure::Usage(clash));
        }
        let below = found.files[0]
            .parent()
            .and_then(|parent| parent.strip_prefix(path).ok());
        programs.push(Program {
            folder: below.map(Path::to_owned).unwrap_or_default(),
            name: found.name,
            sources,
        });
    }
    Ok(programs)
}

/// A message that names two of `sources` with the same stage, if there are any.
fn same_stage(sources: &[Source]) -> Option<String> {
    sources.iter().enumerate().find_map(|(index, second)| {
        let first = sources[..index].iter().find(|s| s.stage == second.stage)?;
        let (a, b) = (first.input.name().display(), second.input.name().display());
        Some(format!("`{a}` and `{b}` are both {} stages", first.stage))
    })
}

/// The text of standard input. It is read only once and kept in `text`, as several stages may name
/// it.
fn read_once(text: &mut Option<String>) -> Result<String, Failure> {
    if text.is_none() {
        let failure = |error| Failure::Io(format!("cannot read standard input: {error}"));
        let read = read_stream(&mut std::io::stdin()).map_err(failure)?;
        *text = Some(read.to_string());
    }
    Ok(text.clone().unwrap_or_default())
}
