//! The programmable stages of the pipeline.

use std::fmt;

/// A shader stage. Stages compare in pipeline order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A vertex shader, `.vert`.
    Vertex,
    /// A tessellation control shader, `.tesc`.
    TessControl,
    /// A tessellation evaluation shader, `.tese`.
    TessEvaluation,
    /// A geometry shader, `.geom`.
    Geometry,
    /// A fragment shader, `.frag`.
    Fragment,
    /// A compute shader, `.comp`.
    Compute,
}

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: &[Stage] = &[
        Stage::Vertex,
        Stage::TessControl,
        Stage::TessEvaluation,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];

    /// The usual file extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Stage::Vertex => "vert",
            Stage::TessControl => "tesc",
            Stage::TessEvaluation => "tese",
            Stage::Geometry => "geom",
            Stage::Fragment => "frag",
            Stage::Compute => "comp",
        }
    }

    /// The stage whose files have this extension.
    pub fn from_extension(extension: &str) -> Option<Stage> {
        let mut stages = Stage::ALL.iter().copied();
        stages.find(|stage| stage.extension() == extension)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stage::Vertex => "vertex",
            Stage::TessControl => "tessellation control",
            Stage::TessEvaluation => "tessellation evaluation",
            Stage::Geometry => "geometry",
            Stage::Fragment => "fragment",
            Stage::Compute => "compute",
        })
    }
}
