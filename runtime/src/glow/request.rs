//! The description of the program to link, without the generic type of its shader.

use std::fmt;
use std::path::PathBuf;

use crate::{Variable, Variant};

/// Less common settings for linking a program. See [`Program::with_setup`](super::Program::with_setup).
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Lines to insert into every stage, after its `#version` line if it has one. Put the
    /// `#define`s of `open` macros here. With `emit_version = false`, start with the `#version`
    /// line.
    pub header: String,
    /// A function to call just before linking, for example to name the varyings for transform
    /// feedback.
    pub before_link: Option<fn(&glow::Context, glow::Program)>,
    /// Confirms that you draw with the opposite `glFrontFace` wherever the variant has
    /// [`Duty::ReverseWinding`](crate::Duty::ReverseWinding). Without this, such a program is refused,
    /// because GL would take its front faces for back faces.
    pub reverses_winding: bool,
    /// Confirms that `flat` varyings get the right values wherever the variant has
    /// [`Duty::UseFirstProvokingVertex`](crate::Duty::UseFirstProvokingVertex): either you call
    /// `glProvokingVertex` before you draw, or the last vertex of each primitive has the values. Without
    /// this, such a program is refused unless the context already takes them from the first vertex.
    pub handles_provoking_vertex: bool,
    /// The folder in which `Program::reload` looks for the crate's files, if the crate has moved
    /// since it was built.
    pub crate_folder: Option<PathBuf>,
}

/// Everything that is needed to link one variant. The GLSL is passed separately, because a reload
/// replaces it.
pub struct LinkRequest {
    pub name: &'static str,
    pub variant: &'static Variant,
    /// The same variant for each of the program's targets, including `variant` itself.
    pub targets: &'static [Variant],
    pub leaves: &'static [Variable],
    pub attributes: &'static [Variable],
    pub setup: Setup,
}

impl LinkRequest {
    /// Whether one of the program's targets is a version that WebGL runs.
    pub fn has_webgl_target(&self) -> bool {
        let mut targets = self.targets.iter().filter_map(|variant| variant.target);
        targets.any(|target| target.is_es && target.number <= 300)
    }
}

impl fmt::Display for LinkRequest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.variant.name {
            "" => write!(f, "`{}`", self.name),
            variant => write!(f, "`{}` ({variant})", self.name),
        }
    }
}
