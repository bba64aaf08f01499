//! Tests for what a context can do. glow panics when it calls a function that the context lacks, so
//! we test before such a call.

use glow::{Context, HasContext};

/// Whether glow calls WebGL through JavaScript. Under Emscripten it uses the C API instead.
pub const IS_WEB: bool = cfg!(all(target_family = "wasm", not(target_os = "emscripten")));

pub fn glsl_version(gl: &Context) -> String {
    // SAFETY: every context answers this.
    unsafe { gl.get_parameter_string(glow::SHADING_LANGUAGE_VERSION) }
}

/// The versions of GL and GLSL, for error messages.
pub fn description(gl: &Context) -> String {
    // SAFETY: every context answers this.
    let version = unsafe { gl.get_parameter_string(glow::VERSION) };
    format!("`{version}` with GLSL `{}`", glsl_version(gl))
}

pub fn has_blocks(gl: &Context) -> bool {
    is_at_least(gl, (3, 1), (3, 0)) || has_extension(gl, "GL_ARB_uniform_buffer_object")
}

pub fn has_instancing(gl: &Context) -> bool {
    is_at_least(gl, (3, 3), (3, 0)) || IS_WEB && has_extension(gl, "GL_ANGLE_instanced_arrays")
}

/// Whether the context is a core profile, which needs a vertex array, and none is bound.
pub fn lacks_vertex_array(gl: &Context) -> bool {
    if gl.version().is_embedded || !is_at_least(gl, (3, 2), (0, 0)) {
        return false;
    }
    // SAFETY: this version answers both.
    let ask = |what| unsafe { gl.get_parameter_i32(what) }.cast_unsigned();
    ask(glow::VERTEX_ARRAY_BINDING) == 0
        && ask(glow::CONTEXT_PROFILE_MASK) & glow::CONTEXT_CORE_PROFILE_BIT != 0
}

/// Whether the context has `glBindFragDataLocation`.
pub fn binds_outputs(gl: &Context) -> bool {
    !gl.version().is_embedded && gl.version().major >= 3
}

/// Whether the context has the extension that an `#extension` line calls `name`. WebGL spells the
/// names without `GL_`, and has a name of its own for draw buffers.
pub fn has_extension(gl: &Context, name: &str) -> bool {
    let in_webgl = match name {
        "GL_EXT_draw_buffers" => "WEBGL_draw_buffers",
        _ => name.trim_start_matches("GL_"),
    };
    let supported = gl.supported_extensions();
    supported.contains(name) || supported.contains(in_webgl)
}

/// Whether the context has at least the version `desktop` of OpenGL, or the version `es` of OpenGL
/// ES.
fn is_at_least(gl: &Context, desktop: (u32, u32), es: (u32, u32)) -> bool {
    let version = gl.version();
    (version.major, version.minor) >= if version.is_embedded { es } else { desktop }
}
