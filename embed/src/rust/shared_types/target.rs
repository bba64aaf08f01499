// The description of a target. This file is copied into generated code.

/// A version of GLSL that a program is translated to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// What follows `#version`, such as `"300 es"`.
    pub name: &'static str,
    /// The version number, such as 300.
    pub number: u32,
    /// Whether it is GLSL ES.
    pub is_es: bool,
}

impl Target {
    /// Whether a context with this `GL_SHADING_LANGUAGE_VERSION` runs the target. Both must be
    /// desktop GLSL or both GLSL ES, and the target must not be newer than the context.
    #[must_use]
    pub fn runs_on(self, version: &str) -> bool {
        parse(version).is_some_and(|(is_es, newest)| is_es == self.is_es && self.number <= newest)
    }
}

// Finds whether a version string is of GLSL ES, and its number. It reads such strings as
// `4.60 NVIDIA`, `OpenGL ES GLSL ES 1.0.16` and `WebGL GLSL ES 3.00`.
fn parse(version: &str) -> Option<(bool, u32)> {
    let (family, digits) = version.split_at(version.find(|c: char| c.is_ascii_digit())?);
    let (major, minor) = digits.split_once('.')?;
    let major = u32::from(major.parse::<u8>().ok()?);
    let minor = minor.chars().next()?.to_digit(10)?;
    Some((family.contains("ES"), 100 * major + 10 * minor))
}
