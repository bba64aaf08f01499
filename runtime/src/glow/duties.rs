//! The duties that concern how the application draws. A `Program` does not draw, so it changes the
//! shader if that makes a duty unnecessary, and otherwise checks what it can.

use std::borrow::Cow;

use glow::{Context, HasContext};

use super::request::LinkRequest;
use super::{Error, context};
use crate::Duty;

/// The extension that has `gl_BaseInstanceARB`, and the first version of GLSL that may enable it.
const DRAW_PARAMETERS: (&str, u32) = ("GL_ARB_shader_draw_parameters", 140);

/// Fails unless the application has shown that it carries out those of `duties` that we cannot.
pub fn check(gl: &Context, request: &LinkRequest, duties: &[Duty]) -> Result<(), Error> {
    if duties.contains(&Duty::ReverseWinding) && !request.setup.reverses_winding {
        return Err(Error::new(format!("{request} reverses the winding of its triangles"))
            .note("with `offscreen`, it draws upside down in OpenGL, so front and back faces change places")
            .help("draw it with the opposite `glFrontFace`, and set `reverses_winding` in `Setup`"));
    }
    if duties.contains(&Duty::UseFirstProvokingVertex)
        && !request.setup.handles_provoking_vertex
        && !context::has_first_vertex_convention(gl)
    {
        return Err(Error::new(format!("{request} has a `flat` varying"))
            .note("Vulkan and WebGPU take its value from the first vertex of a primitive, and OpenGL from the last")
            .help("on desktop GL, call `glProvokingVertex(GL_FIRST_VERTEX_CONVENTION)` before you create the program")
            .help("if your last vertices have the values too, set `handles_provoking_vertex` in `Setup`"));
    }
    Ok(())
}

/// Makes `gl_InstanceID` in the `text` of a stage include the first instance of the draw, as the source's
/// `gl_InstanceIndex` does. The result has the line that must follow `#version`, and the new text.
///
/// The build cannot do this, as only some contexts have the extension.
pub fn add_first_instance<'a>(
    gl: &Context,
    request: &LinkRequest,
    duties: &[Duty],
    text: &'a str,
) -> (String, Cow<'a, str>) {
    let (extension, since) = DRAW_PARAMETERS;
    let target = request.variant.target;
    if !duties.contains(&Duty::DrawFromInstanceZero)
        || !text.contains("gl_InstanceID")
        || target.is_none_or(|target| target.is_es || target.number < since)
        || !context::has_extension(gl, extension)
    {
        return (String::new(), text.into());
    }
    let ends_word = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let patch = |piece: &'a str| match piece.strip_prefix("gl_InstanceID") {
        Some(end) if end.chars().all(ends_word) => ["(gl_InstanceID + gl_BaseInstanceARB)", end],
        _ => [piece, ""],
    };
    let text = String::from_iter(text.split_inclusive(ends_word).flat_map(patch));
    (format!("#extension {extension} : require"), text.into())
}

/// Panics if the current framebuffer has a draw buffer that a translated `gl_FragColor` would miss.
pub fn assert_one_draw_buffer(gl: &Context, request: &LinkRequest) {
    // WebGL itself refuses a draw that leaves a draw buffer without an output.
    if cfg!(target_family = "wasm") {
        return;
    }
    // SAFETY: the context has a parameter for each of its draw buffers.
    let is_enabled = |buffer| unsafe { gl.get_parameter_i32(glow::DRAW_BUFFER0 + buffer) } != 0;
    if (1..context::draw_buffers(gl)).any(is_enabled) {
        let error = Error::new(format!(
            "{request} writes `gl_FragColor`, and the framebuffer has several draw buffers"
        ))
        .note("the source sends it to all of them, and this target only to the first")
        .help("write an element of `gl_FragData` for each draw buffer")
        .help("if you draw to another framebuffer, bind that before the program");
        panic!("{error}");
    }
}
