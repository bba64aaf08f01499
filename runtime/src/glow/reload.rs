//! Links a program again after an edit to one of its files.

use glow::{Context, HasContext};
use shaderopt_core::{Output, Shader};
use shaderopt_embed::stages;

use super::link::Linked;
use super::pair::{Code, Pair};
use super::request::LinkRequest;
use super::{Error, state, upload};
use crate::reload::{Built, Edits, LeafNames, Reloader, drawing_duties};

/// The newly linked program, if a file has changed since the last call.
pub fn poll(
    reloader: &mut Reloader,
    gl: &Context,
    request: &LinkRequest,
) -> Result<Option<Pair<Linked>>, Error> {
    if !reloader.has_changed() {
        return Ok(None);
    }
    let targets = Vec::from_iter(request.targets.iter().map(|variant| Built {
        position: variant.position,
        precomputed: variant.plan.derived.iter().map(|one| one.name).collect(),
    }));
    let (output, edits) = reloader.recompile(request, &targets, request.variant.position)?;
    let code = Code {
        stages: texts(&output, &edits, reloader.names()),
        duties: &drawing_duties(&output.reflection.duties),
    };
    let mut linked = request.link_pair(gl, code)?;
    for program in std::iter::once(&mut linked.general).chain(&mut linked.specialized) {
        apply(&edits, gl, program);
    }
    Ok(Some(linked))
}

fn texts<'a>(output: &'a Output, edits: &Edits, names: LeafNames) -> Pair<Vec<(u32, &'a str)>> {
    let stage = |shader: &'a Shader| (stages::names(shader.stage).gl_enum, shader.text.as_str());
    let texts = |shaders: &'a [Shader]| shaders.iter().map(stage).collect();
    let second = output.specialized.as_ref().and_then(|second| {
        Some((
            texts(&second.shaders),
            edits.usual_scalars(&second.values, &|value| names.find_usual(value))?,
        ))
    });
    let (specialized, values) = second.unzip();
    Pair {
        general: texts(&output.shaders),
        specialized,
        values: values.unwrap_or_default(),
    }
}

/// Gives GL the edited initializers. This makes `linked` current.
fn apply(edits: &Edits, gl: &Context, linked: &mut Linked) {
    state::forget();
    // SAFETY: the program is linked.
    unsafe { gl.use_program(Some(linked.raw)) };
    for (name, value) in &edits.added {
        // SAFETY: the program is linked.
        if let Some(location) = unsafe { gl.get_uniform_location(linked.raw, name) } {
            upload::uniform(gl, &location, value.ty, value.numbers(), &mut Vec::new());
        }
    }
    linked
        .uniforms
        .edited_initializers
        .clone_from(&edits.changed);
}
