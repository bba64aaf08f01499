//! Drops the `#extension` lines that the output has no use for.

/// Extensions that only add names, each with pieces of which every such name has one.
const ONLY_NAMES: &[(&str, &[&str])] = &[
    ("GL_ARB_texture_rectangle", &["2DRect"]),
    ("GL_EXT_texture_array", &["DArray"]),
    ("GL_ARB_shader_texture_lod", &["Lod", "Grad"]),
    ("GL_EXT_shader_texture_lod", &["LodEXT", "GradEXT"]),
    ("GL_OES_standard_derivatives", &["dFd", "fwidth"]),
    ("GL_EXT_shadow_samplers", &["Shadow"]),
    ("GL_EXT_frag_depth", &["gl_FragDepthEXT"]),
];

/// Whether `directive` merely enables names that `text` does not mention. A `require` always
/// stays, since it also makes the driver refuse the shader.
pub fn is_unneeded(directive: &str, text: &str) -> bool {
    let mut words = directive.split([' ', ':']).filter(|word| !word.is_empty());
    let (Some("#extension"), Some(name), Some("enable")) =
        (words.next(), words.next(), words.next())
    else {
        return false;
    };
    let is_absent = |pieces: &[&str]| !pieces.iter().any(|piece| text.contains(piece));
    ONLY_NAMES
        .iter()
        .any(|(known, pieces)| *known == name && is_absent(pieces))
}
