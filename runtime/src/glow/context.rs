//! Tests for what a context can do. glow panics when it calls a function that the context lacks, so
//! we test before such a call.

use glow::{Context, HasContext};

use super::Error;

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

pub fn has_vertex_arrays(gl: &Context) -> bool {
    is_at_least(gl, (3, 0), (3, 0))
        || has_extension(gl, "GL_OES_vertex_array_object")
        || has_extension(gl, "GL_ARB_vertex_array_object")
}

/// Whether the driver tells, without waiting, if it has finished linking a program.
pub fn links_in_parallel(gl: &Context) -> bool {
    has_extension(gl, "GL_KHR_parallel_shader_compile")
        || has_extension(gl, "GL_ARB_parallel_shader_compile")
}

pub fn is_es(gl: &Context) -> bool {
    gl.version().is_embedded
}

/// Whether the context is OpenGL ES 2 or WebGL 1.
pub fn is_es_2(gl: &Context) -> bool {
    is_es(gl) && gl.version().major < 3
}

/// Whether the context is desktop GL and has the features that core profiles have removed.
pub fn is_compatibility_profile(gl: &Context) -> bool {
    match (gl.version().major, gl.version().minor) {
        _ if is_es(gl) => false,
        (..3, _) => true,
        (3, 0) => number(gl, glow::CONTEXT_FLAGS) & glow::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0,
        (3, 1) => has_extension(gl, "GL_ARB_compatibility"),
        _ => number(gl, glow::CONTEXT_PROFILE_MASK) & glow::CONTEXT_CORE_PROFILE_BIT == 0,
    }
}

/// Whether the context is a core profile, which needs a vertex array, and none is bound.
pub fn lacks_vertex_array(gl: &Context) -> bool {
    !is_es(gl)
        && is_at_least(gl, (3, 2), (0, 0))
        && number(gl, glow::VERTEX_ARRAY_BINDING) == 0
        && !is_compatibility_profile(gl)
}

/// Whether `flat` varyings currently get their values from the first vertex of a primitive.
pub fn has_first_vertex_convention(gl: &Context) -> bool {
    !is_es(gl)
        && is_at_least(gl, (3, 2), (0, 0))
        && number(gl, glow::PROVOKING_VERTEX) == glow::FIRST_VERTEX_CONVENTION
}

/// The most draw buffers that a framebuffer can have.
pub fn draw_buffers(gl: &Context) -> u32 {
    if is_at_least(gl, (2, 0), (3, 0)) || has_extension(gl, "GL_EXT_draw_buffers") {
        return number(gl, glow::MAX_DRAW_BUFFERS);
    }
    1
}

pub fn attribute_locations(gl: &Context) -> u32 {
    number(gl, glow::MAX_VERTEX_ATTRIBS)
}

/// The number of binding points for uniform blocks. The context must [have blocks](has_blocks).
pub fn block_bindings(gl: &Context) -> u32 {
    number(gl, glow::MAX_UNIFORM_BUFFER_BINDINGS)
}

/// The largest stride of an attribute, in bytes. Older versions state no limit.
pub fn largest_stride(gl: &Context) -> usize {
    if is_at_least(gl, (4, 4), (3, 1)) {
        return number(gl, glow::MAX_VERTEX_ATTRIB_STRIDE) as usize;
    }
    i32::MAX as usize
}

fn number(gl: &Context, parameter: u32) -> u32 {
    // SAFETY: each caller asks for a parameter that is one integer, and that the context has.
    unsafe { gl.get_parameter_i32(parameter) }.cast_unsigned()
}

/// Whether the context has `glBindFragDataLocation`.
pub fn binds_outputs(gl: &Context) -> bool {
    !gl.version().is_embedded && gl.version().major >= 3
}

/// Whether the context offers the extension that an `#extension` line calls `name`.
pub fn has_extension(gl: &Context, name: &str) -> bool {
    let is_same = |offered: &String| is_same_extension(offered, name);
    gl.supported_extensions().iter().any(is_same)
}

/// Whether `name`, as a context or a `Duty::EnableExtension` spells it, is the extension that an
/// `#extension` line calls `in_glsl`. WebGL leaves out `GL_`, and puts `WEBGL_` in place of some
/// vendors.
pub fn is_same_extension(name: &str, in_glsl: &str) -> bool {
    let (name, in_glsl) = (
        name.trim_start_matches("GL_"),
        in_glsl.trim_start_matches("GL_"),
    );
    let without_vendor = in_glsl.split_once('_').map(|(_, rest)| rest);
    name == in_glsl
        || name
            .strip_prefix("WEBGL_")
            .is_some_and(|rest| Some(rest) == without_vendor)
}

/// Whether the context has at least the version `desktop` of OpenGL, or the version `es` of OpenGL
/// ES.
fn is_at_least(gl: &Context, desktop: (u32, u32), es: (u32, u32)) -> bool {
    let version = gl.version();
    (version.major, version.minor) >= if version.is_embedded { es } else { desktop }
}

impl Error {
    /// Adds a note with the version of the context.
    pub(super) fn on(self, gl: &Context) -> Error {
        self.note(format!("the context is {}", description(gl)))
    }
}
