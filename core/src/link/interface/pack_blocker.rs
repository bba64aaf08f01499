//! What keeps a varying from being packed.

use std::fmt;

/// Why a varying must stay as it is declared. Of several reasons, the report gives the one that
/// comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PackBlocker {
    Keep,
    Feedback,
    Location,
    TessControlOutput,
    Wide,
    Size,
    DiffersBySpecialization,
    Conditional,
    InterpolateAt,
    DynamicIndex,
    WholeArray,
    TextureCoordinate,
    Rows,
    TooManyEmitPoints,
    NoPacking,
}

impl fmt::Display for PackBlocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            PackBlocker::Keep => "named in `keep`",
            PackBlocker::Feedback => "captured by transform feedback",
            PackBlocker::Location => "explicit location",
            PackBlocker::TessControlOutput => "tessellation control output",
            PackBlocker::Wide => "64-bit components",
            PackBlocker::Size => "length too large, or known only to the driver",
            PackBlocker::DiffersBySpecialization => "declared differently under an open condition",
            PackBlocker::Conditional => "declared under an open condition",
            PackBlocker::InterpolateAt => "operand of `interpolateAt`",
            PackBlocker::DynamicIndex => "indexed at run time",
            PackBlocker::WholeArray => "used as a whole array",
            PackBlocker::TextureCoordinate => "texture coordinate in ES 1.00",
            PackBlocker::Rows => "packing would take more rows under ES 1.00's algorithm",
            PackBlocker::TooManyEmitPoints => "its stage returns or emits at too many places",
            PackBlocker::NoPacking => "packing is off",
        })
    }
}
