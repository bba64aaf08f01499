//! Produces the text of each stage.

use super::comments;
use crate::arena::SparseTable;
use crate::conditions::Unknown;
use crate::diagnostic::{Problem, step};
use crate::emit::glsl::{self, merge};
use crate::emit::tree::{self, Hints};
use crate::language::{Stage, Version};
use crate::link::ModuleId;
use crate::program::read::specializations::{Specialization, Specializations};
use crate::program::request::dialects::Dialects;
use crate::program::request::{Request, StageInput};
use crate::source::Sources;
use crate::{Duty, Shader, syntax};

pub fn author_texts(sources: &mut Sources, request: &Request) -> Result<Vec<Shader>, Vec<Problem>> {
    let shader = |input| author_text(sources, request, input);
    request.stages.iter().map(shader).collect()
}

pub fn author_text(
    sources: &mut Sources,
    request: &Request,
    input: &StageInput,
) -> Result<Shader, Vec<Problem>> {
    let stage = input.stage;
    let text = syntax::author_text(sources, stage, &input.files, request.options);
    Ok(Shader {
        stage,
        text: text.map_err(|problem| vec![problem])?,
    })
}

/// Prints a compiled stage, with `version` as its `#version` line. Which extensions a translation
/// needs is known only once it is printed, so this also adds those to `duties`.
pub fn compiled(
    sources: &Sources,
    request: &Request,
    dialects: &Dialects,
    specializations: &Specializations,
    hints: &SparseTable<ModuleId, Hints>,
    (input, version): (&StageInput, Option<Version>),
    duties: &mut Vec<Duty>,
) -> Shader {
    let stage = input.stage;
    let mut text = version.map_or(String::new(), |version| format!("#version {version}\n"));
    text += &comments::kept(
        sources,
        &specializations.files(input),
        &request.options.keep_comments,
    );
    text += &merged(request, dialects, specializations, hints, stage, duties);
    Shader { stage, text }
}

/// One text for all specializations of a stage.
fn merged(
    request: &Request,
    dialects: &Dialects,
    specializations: &Specializations,
    hints: &SparseTable<ModuleId, Hints>,
    stage: Stage,
    duties: &mut Vec<Duty>,
) -> String {
    step::enter("emit");
    let minify = request.options.minify;
    let settings = tree::Settings {
        minify,
        reserved: &request.application_macros(),
    };
    let parts: Vec<&Specialization> = specializations
        .of(stage)
        .filter(|candidate| specializations.counts(candidate, dialects))
        .collect();
    let emit = |specialization: &&Specialization| {
        let id = specialization.module()?;
        Some(glsl::emit(
            &specializations.modules[id],
            &hints[id],
            &settings,
        ))
    };
    let texts: Vec<_> = parts.iter().map(emit).collect();
    if request.target.is_some() {
        texts
            .iter()
            .flatten()
            .for_each(|text| add_extensions(text, duties));
    }
    let mut texts_by_set = Vec::new();
    for (specialization, text) in parts.iter().zip(&texts) {
        let runs = text.as_ref().map(|text| text.runs.as_slice());
        let reason = || specialization.errors().first().map_or("", Problem::reason);
        texts_by_set.push((specialization.configurations, runs.ok_or_else(reason)));
    }
    let mut tested = specializations.tested(stage);
    tested.splice(..0, promised_versions(request, dialects, &parts));
    let settings = merge::Settings {
        conditions: &request.conditions,
        minify,
        open: &request.open,
        tested: &tested,
    };
    merge::merge(&texts_by_set, &settings)
}

fn add_extensions(text: &glsl::Emitted, duties: &mut Vec<Duty>) {
    for name in &text.extensions {
        let duty = Duty::EnableExtension {
            name: name.to_string(),
        };
        if !duties.contains(&duty) {
            duties.push(duty);
        }
    }
}

/// The versions that the application said it would prepend, if the stage tests `__VERSION__` or
/// `GL_ES` in a way that another version could break. The output then checks for them.
fn promised_versions(
    request: &Request,
    dialects: &Dialects,
    parts: &[&Specialization],
) -> Option<Unknown> {
    let is_prepended = !request.options.emit_version && !dialects.are_guessed;
    let mut versions: Vec<Version> = Vec::new();
    for specialization in parts {
        if !versions.contains(&specialization.version) {
            versions.push(specialization.version);
        }
    }
    let has_one_family = versions
        .iter()
        .all(|version| version.is_es() == versions[0].is_es());
    let is_read = parts.iter().any(|specialization| {
        specialization.tested.reads_version || specialization.tested.reads_family && has_one_family
    });
    // With a target, `__VERSION__` describes the source.
    (is_prepended && is_read && request.target.is_none()).then_some(Unknown::Version(versions))
}
