//! What a program declares for its host.

use super::{Declaration, Duty, Kind, Precomputed};
use crate::language::Shape;

/// All that a program declares for its host, in any stage and under any open condition.
///
/// What the optimizer removed is still listed, with `active: false`. All but `duties` describes the
/// source, whatever the target.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// Uniforms outside blocks. A struct is listed field by field, as GL names them.
    pub uniforms: Vec<Variable>,
    /// Inputs of the vertex stage.
    pub attributes: Vec<Variable>,
    /// Outputs of the fragment stage.
    pub outputs: Vec<Variable>,
    /// Uniform and storage blocks.
    pub blocks: Vec<Block>,
    /// The constants that [`Options::constants`](super::Options::constants) names.
    pub constants: Vec<Constant>,
    /// The work-group size of a compute stage.
    pub work_group_size: Option<[u32; 3]>,
    /// What the host must do on the target. Empty without one.
    pub duties: Vec<Duty>,
    /// Each different way in which a stage or an outcome declares a uniform or a uniform block.
    #[doc(hidden)]
    pub declarations: Vec<Declaration>,
    /// The uniforms that the host must compute from those in `uniforms`.
    pub precomputed: Vec<Precomputed>,
}

/// A uniform, an attribute or a fragment output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// The name that GL knows it by, such as `u_mvp` or `lights[0].color`.
    pub name: String,
    /// The GLSL type of one element, such as `vec3`.
    pub glsl_type: String,
    /// The number of elements, if it is an array; 0 where the driver decides it.
    pub array_size: Option<u32>,
    /// Its `layout(location = ...)`.
    pub location: Option<u32>,
    /// Its `layout(binding = ...)`.
    pub binding: Option<u32>,
    /// Whether the optimized program still uses it.
    pub active: bool,
    #[doc(hidden)]
    pub kind: Kind,
}

impl Variable {
    /// An active variable that is not an array and has no layout qualifier.
    #[doc(hidden)]
    pub fn new(name: String, glsl_type: String, kind: Kind) -> Variable {
        Variable {
            name,
            glsl_type,
            array_size: None,
            location: None,
            binding: None,
            active: true,
            kind,
        }
    }
}

/// A uniform or storage block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// The block's name, not that of its instance.
    pub name: String,
    /// What backs it.
    pub kind: BlockKind,
    /// The number of elements, if it is an array of blocks.
    pub array_size: Option<u32>,
    /// Its `layout(binding = ...)`.
    pub binding: Option<u32>,
    /// Its size in bytes, less any run-time array. `None` where the driver chooses the layout.
    pub size: Option<u32>,
    /// Its members, if `size` is known.
    pub members: Vec<Member>,
    /// Whether the optimized program still uses it.
    pub active: bool,
}

/// The kind of buffer that backs a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockKind {
    /// A `uniform` block.
    Uniform,
    /// A `buffer` block.
    Storage,
}

impl BlockKind {
    /// What `glBindBufferBase` takes: `GL_UNIFORM_BUFFER` or `GL_SHADER_STORAGE_BUFFER`.
    pub fn gl_target(self) -> u32 {
        match self {
            BlockKind::Uniform => 0x8A11,
            BlockKind::Storage => 0x90D2,
        }
    }
}

/// A member of a `std140` or `std430` block, or of a struct in one. All sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// The GLSL type of one element, such as `mat4` or the name of a struct.
    pub glsl_type: String,
    /// Its distance from the start of the block or struct.
    pub offset: u32,
    /// The length of each array dimension, outermost first; 0 for a run-time length.
    pub array_sizes: Vec<u32>,
    /// The distance between elements of the innermost dimension, or the size if it is no array.
    pub stride: u32,
    /// The distance between the columns of a matrix, or its rows if `row_major`.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored row by row.
    pub row_major: bool,
    /// The fields of a struct.
    pub members: Vec<Member>,
    #[doc(hidden)]
    pub shape: Option<Shape>,
}

/// A global GLSL constant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: ConstantValue,
}

/// The value of a GLSL constant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ConstantValue {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `uint`.
    Uint(u32),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// The components of a vector, the columns of a matrix or the elements of an array.
    List(Vec<ConstantValue>),
}
