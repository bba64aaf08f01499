//! Produces the text of each stage.

use super::comments;
use crate::arena::SparseTable;
use crate::conditions::Unknown;
use crate::diagnostic::Problem;
use crate::emit::glsl::{self, merge};
use crate::emit::tree::Hints;
use crate::language::{Extension, Platform, Stage, Version};
use crate::link::ModuleId;
use crate::program::read::{Specialization, Specializations};
use crate::program::request::{Request, StageInput};
use crate::sort::sort;
use crate::source::Sources;
use crate::{Duty, Shader, syntax};

pub fn author_texts(sources: &mut Sources, request: &Request) -> Result<Vec<Shader>, Vec<Problem>> {
    let shader = |input| author_text(sources, request, input);
    request.stages.iter().map(shader).collect()
}

fn author_text(
    sources: &mut Sources,
    request: &Request,
    input: &StageInput,
) -> Result<Shader, Vec<Problem>> {
    let stage = input.stage;
    let text = syntax::author_text(
        sources,
        stage,
        &input.files,
        request.options,
        request.search,
    );
    Ok(Shader {
        stage,
        text: text.map_err(|problem| vec![problem])?,
        words: Vec::new(),
    })
}

/// The GLSL of all stages. Those in `as_written` keep the author's text.
pub fn stages(
    sources: &mut Sources,
    program: &Specializations,
    hints: &SparseTable<ModuleId, Hints>,
    as_written: &[Stage],
    duties: &mut Vec<Duty>,
) -> Result<Vec<Shader>, Vec<Problem>> {
    let shader = |(position, input): (usize, &StageInput)| {
        if as_written.contains(&input.stage) {
            return author_text(sources, program.request, input);
        }
        Ok(compiled(sources, program, hints, position, duties))
    };
    program
        .request
        .stages
        .iter()
        .enumerate()
        .map(shader)
        .collect()
}

/// Prints the compiled stage at `position`. Which extensions a translation needs is known only once
/// it is printed, so this also adds a request to enable each of them to `duties`.
fn compiled(
    sources: &Sources,
    program: &Specializations,
    hints: &SparseTable<ModuleId, Hints>,
    position: usize,
    duties: &mut Vec<Duty>,
) -> Shader {
    let (request, minify) = (program.request, program.request.options.minify);
    let (input, stage) = (&request.stages[position], request.stages[position].stage);
    let reserved = &request.application_macros();
    let emit = |id| glsl::emit(&program.modules[id], &hints[id], minify, reserved);
    let parts = Vec::from_iter(program.of(stage).filter(|one| program.counts(one)));
    let emitted = Vec::from_iter(parts.iter().map(|part| part.module().map(emit)));

    let extensions = emitted.iter().flatten().flat_map(|text| &text.extensions);
    for name in extensions
        .filter_map(|name| Some(name_for_application(name, request.platform()?.version())))
    {
        let duty = Duty::EnableExtension { name };
        if !duties.contains(&duty) {
            duties.push(duty);
        }
    }

    let mut texts = Vec::new();
    for (part, text) in parts.iter().zip(&emitted) {
        let runs = text.as_ref().map(|text| text.runs.as_slice());
        let reason = || part.errors().first().map_or("", Problem::reason);
        texts.push((part.configurations, runs.ok_or_else(reason)));
    }
    let mut tested = program.tested(stage);
    tested.splice(..0, promised_versions(program, &parts));
    let assumed_undefined = assumed_undefined(request, &parts);
    let settings = merge::Settings {
        conditions: &request.conditions,
        minify,
        open: &request.open,
        tested: &tested,
        assumed_undefined: &assumed_undefined,
    };
    let translated = request.platform().map(Platform::version);
    let version = translated.or(program.dialects.stated[position]);
    let version = version.filter(|_| request.options.emit_version);
    let mut text = version.map_or(String::new(), |version| format!("#version {version}\n"));
    text += &comments::kept(
        sources,
        &program.files(input),
        &request.options.keep_comments,
    );
    text += &merge::merge(&texts, &settings);
    Shader {
        stage,
        text,
        words: Vec::new(),
    }
}

/// The macros that the stage was compiled without. One that the options define for another stage,
/// such as `VERTEX`, is meant to be undefined here, and is left out.
fn assumed_undefined<'a>(request: &Request, parts: &[&'a Specialization]) -> Vec<&'a str> {
    let tested = parts.iter().flat_map(|part| &part.tested.assumed_undefined);
    let mut names = Vec::from_iter(tested.map(String::as_str));
    names.retain(|&name| request.options.defines.iter().all(|it| it.name != name));
    sort(&mut names);
    names.dedup();
    names
}

/// The versions that the application said it would prepend, if the stage tests `__VERSION__` or
/// `GL_ES` in a way that another version could break. The output then checks for them.
fn promised_versions(program: &Specializations, parts: &[&Specialization]) -> Option<Unknown> {
    let is_prepended = !program.request.options.emit_version && !program.dialects.are_guessed;
    let mut versions: Vec<Version> = Vec::new();
    for part in parts {
        if !versions.contains(&part.version) {
            versions.push(part.version);
        }
    }
    let has_one_family = versions.iter().all(|v| v.is_es() == versions[0].is_es());
    let mut tests = parts.iter().map(|part| &part.tested);
    let is_read = tests.any(|it| it.reads_version || it.reads_family && has_one_family);
    // With a target, `__VERSION__` describes the source.
    let is_promised = is_prepended && is_read && program.request.target.is_none();
    is_promised.then_some(Unknown::Version(versions))
}

/// The name under which the application enables the extension that GLSL calls `name`. WebGL leaves
/// out `GL_`, and has its own extensions for some that ES takes from a vendor.
fn name_for_application(name: &str, target: Version) -> String {
    if !target.is_es() || target.macro_value() > 300 {
        return name.to_owned();
    }
    let in_webgl = match Extension::known(name) {
        Some(Extension::BlendFuncExtended) => "WEBGL_blend_func_extended",
        Some(Extension::ClipCullDistance) => "WEBGL_clip_cull_distance",
        Some(Extension::DrawBuffers) => "WEBGL_draw_buffers",
        Some(Extension::MultiDraw) => "WEBGL_multi_draw",
        Some(Extension::Multiview) => "OVR_multiview2",
        _ => name.trim_start_matches("GL_"),
    };
    in_webgl.to_owned()
}
