//! [`shader!`] checks, links and optimizes GLSL while your crate builds, and embeds the result.

mod arguments;
mod expand;
mod invocation;
mod paths;
mod values;

use proc_macro::TokenStream;

/// Compiles GLSL to constants. A faulty shader is a compile error, and editing any file that a
/// shader reads rebuilds the crate.
///
/// One stage gives a `&str`. Several are linked as one program, and give an array in the order
/// written:
///
/// ```
/// use shaderopt_macro::shader;
///
/// const RED: &str = shader!(
///     fragment = source("out vec4 color; void main() { color = vec4(LEVEL, 0, 0, 1); }"),
///     version = "330 core",
///     defines = { LEVEL = 0.5 },
/// );
/// assert!(RED.starts_with("#version 330"));
/// ```
///
/// A module also gets reflection, and may have variants:
///
/// ```
/// shaderopt_macro::shader! {
///     pub mod flat {
///         vertex = source("in vec4 a_position; void main() { gl_Position = a_position; }"),
///         fragment = source("uniform vec4 u_tint; out vec4 c; void main() { c = u_tint; }"),
///         version = "330 core",
///     }
/// }
/// assert_eq!(flat::STAGES[1].1, flat::FRAGMENT);
/// assert_eq!(flat::uniforms::U_TINT.c_name, c"u_tint");
/// ```
///
/// # Arguments
///
/// | Argument | Meaning |
/// |---|---|
/// | `"blur.frag"` | A file whose extension gives its stage |
/// | `vertex = "a.glsl"` | A stage in any file, in `source("...")`, or in a list of those. Also `tess_control`, `tess_evaluation`, `geometry`, `fragment` and `compute` |
/// | `prelude = "common.glsl"` | What every stage reads first |
/// | `include = ["lib"]` | Folders for `#include` |
/// | `defines = { TAPS = 9, SRGB }` | Macros for every stage; `vertex_defines` and so on for one |
/// | `undefine = ["GL_OES_standard_derivatives"]` | Macros pinned as not defined |
/// | `open = { EXTERNAL, DITHER = [0, 1] }` | Macros that the host defines at run time |
/// | `version = "300 es"` | The version, or a list of them with `emit_version = false` |
/// | `emit_version = false` | Leave out the `#version` line |
/// | `link = false` | Optimize each stage alone |
/// | `pack = false` | Keep varyings in separate slots |
/// | `keep = ["v_age"]` | Names that are never removed, renamed or packed |
/// | `minify = true` | Print the shortest text |
/// | `strict_math = true` | Change no rounding |
/// | `optimize = false` | Embed the author's text unparsed |
/// | `disable = ["inline"]` | Optimizer passes to leave out |
/// | `constants = ["MAX_LIGHTS"]` | GLSL constants to reflect (modules only) |
/// | `variants = { gl { version = "150" }, es { version = "300 es" } }` | Named variants (modules only) |
/// | `axes = { LIGHTS = [1, 4], FOG }` | A variant for each combination of values (modules only) |
///
/// A path is relative to the calling file, and then to the crate's `Cargo.toml`. Any string may be
/// built with `concat!` and `env!`.
#[proc_macro]
pub fn shader(input: TokenStream) -> TokenStream {
    match syn::parse(input) {
        Ok(invocation) => expand::invocation(invocation).into(),
        Err(error) => error.into_compile_error().into(),
    }
}
