//! The checks of the options that need no shader.

use super::Request;
use super::spirv::SpirvOptions;
use crate::conditions::{Choices, Unknown};
use crate::diagnostic::{Lint, Problem};
use crate::language::{ClipSpace, Platform, TrackedPlatform, Version};
use crate::retarget::clip_space::Conversion;
use crate::source::{Search, Sources};
use crate::{Diagnostic, Mode, OpenMacro, Options};

/// What is wrong with `options`, if anything is.
pub fn fault_in(options: &Options) -> Option<Diagnostic> {
    Some(check(options).err()?.render(&Sources::new()))
}

/// Gives a request that has no stages yet.
pub fn check(options: &Options) -> Result<Request<'_>, Problem> {
    crate::program::passes::check_names(options)?;
    for name in &options.allow {
        Lint::named(name)?;
    }
    let mut open = Vec::new();
    for listed in &options.open {
        open.push(unknown(listed, &open)?);
    }
    for (name, condition) in &options.defined_if {
        check_defined_if(name, condition)?;
    }
    if options.keep_comments.iter().any(String::is_empty) {
        return Err(Problem::error("`keep_comments` takes no empty text"));
    }
    let target = target(options)?;
    let mut all_targets = Vec::new();
    for text in options.all_targets.iter().filter(|_| target.is_some()) {
        all_targets.push(Platform::parse(text).map_err(Problem::error)?);
    }
    all_targets.extend(target.filter(|target| !all_targets.contains(target)));
    if target == Some(Platform::Wgsl) && !cfg!(feature = "wgsl") {
        let problem = Problem::error("the target `wgsl` needs the Cargo feature `wgsl`");
        return Err(
            problem.help("add `features = [\"wgsl\"]` to the shaderopt crate in your Cargo.toml")
        );
    }
    if target.is_none() && !options.bindings.is_empty() {
        return Err(needs_target("bindings"));
    }
    Ok(Request {
        options,
        search: Search {
            folders: &options.include,
            reader: None,
        },
        stages: Vec::new(),
        spirv: SpirvOptions::new(options, target)?,
        uniforms: Vec::new(),
        conditions: Default::default(),
        versions: versions(options, target)?,
        target: target.map(TrackedPlatform::new),
        all_targets,
        clip_space: clip_space(options, target)?,
        open,
    })
}

fn clip_space(options: &Options, target: Option<Platform>) -> Result<Option<Conversion>, Problem> {
    if options.clip_space.is_empty() && options.offscreen {
        let problem = Problem::error("`offscreen` needs to know the source's conventions");
        return Err(problem.help("add `clip_space` (`--clip-space`)"));
    }
    if options.clip_space.is_empty() {
        return Ok(None);
    }
    let words = options.clip_space.iter();
    let mut apis = words.filter_map(|word| ClipSpace::named(word));
    let mut source = apis.next().unwrap_or(ClipSpace::OPENGL);
    if apis.any(|other| other != source) {
        return Err(Problem::error(
            "`clip_space` names the conventions of two APIs",
        ));
    }
    for word in &options.clip_space {
        match word.as_str() {
            "depth_zero_to_one" => source.depth_zero_to_one = true,
            "y_down" => (source.y_down, source.rows_from_top) = (true, true),
            _ if ClipSpace::named(word).is_some() => {}
            _ => {
                let problem =
                    Problem::error(format!("there is no convention {word:?} of clip space"));
                let help =
                    "they are `opengl`, `vulkan`, `webgpu`, `depth_zero_to_one` and `y_down`";
                return Err(problem.help(help));
            }
        }
    }
    Ok(Some(Conversion {
        source,
        target: target
            .ok_or_else(|| needs_target("clip_space"))?
            .clip_space(),
        is_offscreen: options.offscreen,
    }))
}

fn needs_target(option: &str) -> Problem {
    Problem::error(format!("`{option}` is a part of translation"))
        .help("add a `target` (`--target`), which may be the source's own version")
}

fn target(options: &Options) -> Result<Option<Platform>, Problem> {
    let Some(text) = &options.target else {
        return Ok(None);
    };
    if options.mode == Mode::Verbatim {
        let problem = Problem::error("a shader that is not parsed cannot be translated");
        return Err(problem.help("leave out `target`, or `optimize = false` (`--no-optimize`)"));
    }
    Platform::parse(text).map(Some).map_err(Problem::error)
}

/// With a target, only the listed version that is nearest to the target is kept.
fn versions(options: &Options, target: Option<Platform>) -> Result<Vec<Version>, Problem> {
    let mut versions: Vec<Version> = Vec::new();
    for text in &options.version {
        let version = Version::parse(text).map_err(Problem::error)?;
        if let Some(twin) = versions
            .iter()
            .find(|other| other.macro_value() == version.macro_value())
        {
            let message =
                format!("`__VERSION__` cannot tell the versions `{twin}` and `{version}` apart");
            return Err(Problem::error(message));
        }
        versions.push(version);
    }
    if let Some(target) = target {
        return Ok(Vec::from_iter(target.version().nearest(&versions)));
    }
    if versions.len() > 1 && options.emit_version {
        let problem = Problem::error("one text cannot start with several `#version` lines");
        return Err(problem.help(
            "with `emit_version = false` (`--no-emit-version`), the application prepends one of them",
        ));
    }
    Ok(versions)
}

pub fn is_identifier(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && name.starts_with(|c: char| !c.is_ascii_digit())
}

/// The name and the condition are both written into directives, so they must not break a line.
fn check_defined_if(name: &str, condition: &str) -> Result<(), Problem> {
    let message = if !is_identifier(name) {
        format!("`defined_if` names {name:?}, which is not an identifier")
    } else if condition.contains(['\n', '\r', '\\']) || condition.contains("/*") {
        format!("the condition of `{name}` must be one line of text")
    } else {
        return Ok(());
    };
    Err(Problem::error(message))
}

/// Names and values are written into `#if` lines, so each must be a single token of the
/// preprocessor.
fn unknown(open: &OpenMacro, earlier: &[Unknown]) -> Result<Unknown, Problem> {
    let OpenMacro { name, values } = open;
    let is_integer = |value: &&String| {
        value
            .parse::<i32>()
            .is_ok_and(|number| number.to_string() == **value)
    };
    let is_repeated = |index: &usize| values[..*index].contains(&values[*index]);
    let message = if !is_identifier(name) {
        format!("the open macro `{name}` is not an identifier")
    } else if earlier.iter().any(|other| other.name() == name) {
        format!("the open macro `{name}` is listed twice")
    } else if values.len() > Choices::MOST {
        format!(
            "the open macro `{name}` is over the limit of {} values",
            Choices::MOST
        )
    } else if let Some(value) = values.iter().find(|value| !is_integer(value)) {
        format!(
            "`#if` cannot test the value `{value}` of the open macro `{name}`: it must be a decimal integer"
        )
    } else if let Some(index) = (0..values.len()).find(is_repeated) {
        format!(
            "the open macro `{name}` lists the value {} twice",
            values[index]
        )
    } else if values.is_empty() {
        return Ok(Unknown::Flag(name.into()));
    } else {
        let numbers = values.iter().filter_map(|value| value.parse().ok());
        return Ok(Unknown::Listed(name.into(), numbers.collect()));
    };
    Err(Problem::error(message))
}
