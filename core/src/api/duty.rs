//! What the application must do because the target has no way to say it in GLSL.

use super::ConstantValue;

/// The one definition of [`Duty`] and [`PlainMember`]. It passes both to the macro `$reader`.
///
/// The caller chooses the types of the fields. The compiler uses `String` and `Vec`, while
/// generated Rust needs `&'static str` and slices so that a duty can be a constant. The C enum and
/// the JSON report come from this definition too. C numbers the duties in order, so add new ones
/// at the end.
#[doc(hidden)]
#[macro_export]
macro_rules! with_duties {
    ($reader:ident, [$($Text:tt)*], [$($Value:tt)*], [$($Members:tt)*]) => { $reader! {
        /// Something that the application must do so that the program draws on the target as its
        /// source says. Most duties are calls of GL that replace what the target's GLSL cannot say.
        ///
        /// Each name is the one that GL uses. If the driver finds a variable unused, it gives the
        /// variable no location, and the duty can be skipped.
        pub enum Duty {
            /// In WebGL, call `getExtension` before compiling.
            EnableExtension {
                /// The argument to `getExtension`, such as `OES_standard_derivatives` or
                /// `WEBGL_draw_buffers`. For a target that WebGL does not run, it is the name in
                /// the `#extension` line.
                name: $($Text)*,
            },
            /// Call `glBindAttribLocation` before linking.
            BindAttribute {
                /// The name of the attribute.
                name: $($Text)*,
                /// The location that the source gives it.
                location: u32,
            },
            /// Call `glBindFragDataLocation` before linking, or its `Indexed` form if `index` is 1.
            BindOutput {
                /// The name of the fragment output.
                name: $($Text)*,
                /// The draw buffer that it writes.
                location: u32,
                /// 1 for the second color of dual-source blending, and otherwise 0.
                index: u32,
            },
            /// Call `glGetUniformLocation` after linking, as the uniform has lost its `location`.
            LookUpUniform {
                /// The name of the uniform.
                name: $($Text)*,
            },
            /// Call `glUniform1i` after linking, to give a sampler its texture unit.
            SetUnit {
                /// The name of the sampler.
                name: $($Text)*,
                /// Its unit. The elements of an array take consecutive units, starting here.
                unit: u32,
            },
            /// Call `glUniformBlockBinding` after linking.
            BindBlock {
                /// The name of the uniform block.
                name: $($Text)*,
                /// Its binding point. The elements of an array take consecutive ones, starting here.
                binding: u32,
            },
            /// Call `glUniform*` after linking, as the uniform has lost its initializer. For Vulkan,
            /// write the value to the block `Globals`.
            SetDefault {
                /// The name of the uniform. A struct has one duty for each field.
                name: $($Text)*,
                /// The GLSL type of the uniform, or of one element if it is an array.
                glsl_type: $($Text)*,
                /// The value of the initializer.
                value: $($Value)*,
            },
            /// Call `glUniform*` for each member of a block, instead of binding a buffer.
            UploadBlock {
                /// The name of the block, with an index if it is in an array: `Light[1]`.
                name: $($Text)*,
                /// The plain uniforms that replace the block.
                members: $($Members)*,
            },
            /// Call `glVertexAttribPointer`, not normalized, instead of `glVertexAttribIPointer`.
            FeedAsFloats {
                /// The name of the attribute, which holds integers in the source.
                name: $($Text)*,
            },
            /// Call `glEnable(GL_PROGRAM_POINT_SIZE)` before drawing points.
            ///
            /// The program writes `gl_PointSize`. ES always uses the value, but desktop GL ignores
            /// it by default.
            EnablePointSize,
            /// In a compatibility profile, call `glEnable(GL_POINT_SPRITE)` before drawing points.
            ///
            /// The program reads `gl_PointCoord`, which is undefined there by default. A core
            /// profile needs no call, and gives an error for it.
            EnablePointSprite,
            /// Put the values of `flat` varyings in the first vertex of each primitive. In OpenGL,
            /// also call `glProvokingVertex(GL_FIRST_VERTEX_CONVENTION)` before drawing.
            ///
            /// The source or a target is Vulkan's. Vulkan takes flat values from the first vertex
            /// of a primitive, and OpenGL from the last. ES has no such call, so there you must put
            /// the values in the last vertex. `glow::Program` asks you to confirm that you do this.
            UseFirstProvokingVertex,
            /// If you draw to several buffers, fill each but the first in a pass of its own.
            ///
            /// In the source, `gl_FragColor` goes to every draw buffer. On the target it goes only
            /// to the first. `glow::Program` panics if it is bound with several draw buffers.
            BroadcastColor,
            /// Draw with a first instance of 0.
            ///
            /// `gl_InstanceIndex` includes the first instance of the draw, and `gl_InstanceID`
            /// always counts from 0. The source reads one of them, and the target has only the other.
            DrawFromInstanceZero,
            /// Choose the other front face: clockwise if the source assumes counter-clockwise.
            ///
            /// With the option `offscreen`, this target draws the picture upside down, so that it
            /// stores the same rows as the source's API. `glow::Program` cannot do this for you.
            ReverseWinding,
        }

        /// A member of a uniform block that has become a plain uniform, on a target without blocks.
        ///
        /// The offset and strides, all in bytes, tell where to find its value in the bytes that
        /// other targets upload as a buffer.
        pub struct PlainMember {
            /// The name that GL uses for it, such as `tint` or `Camera.lights[0].color`.
            pub name: $($Text)*,
            /// The GLSL type of the member, or of one element if it is an array.
            pub glsl_type: $($Text)*,
            /// The number of elements, if it is an array.
            pub array_size: Option<u32>,
            /// Its offset in the block, or `None` if the driver would have chosen the layout.
            pub offset: Option<u32>,
            /// The distance between its elements, or its size if it is not an array.
            pub stride: u32,
            /// The distance between the columns of a matrix, or between its rows if `row_major`.
            pub matrix_stride: Option<u32>,
            /// Whether the block stores a matrix row by row.
            pub row_major: bool,
        }
    } };
}

macro_rules! define_owned {
    ($duty:item $member:item) => {
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        $duty
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        $member
    };
}

with_duties!(define_owned, [String], [ConstantValue], [Vec<PlainMember>]);
