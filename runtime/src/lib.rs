//! GLSL for OpenGL, Vulkan and wgpu, checked and optimized while your crate builds, with typed uniforms.
//!
//! ```
//! shaderopt::shader! {
//!     mod flat {
//!         vertex = source("in vec2 position; void main() { gl_Position = vec4(position, 0, 1); }"),
//!         fragment = source("uniform vec4 tint; out vec4 color; void main() { color = tint; }"),
//!         version = "330 core",
//!         target = ["330 core", "300 es", "100"],
//!     }
//! }
//! use shaderopt::{Numbers, Shader};
//!
//! let variant = flat::Shader::for_context((), "WebGL GLSL ES 1.0").unwrap();
//! assert!(variant.stages[1].1.contains("gl_FragColor"));
//!
//! let uniforms = flat::Uniforms { tint: [1.0, 0.5, 0.0, 1.0] };
//! flat::Shader::walk(variant, &uniforms, |uniform, value| {
//!     assert_eq!((uniform.name, value), ("tint", Numbers::Float(&[1.0, 0.5, 0.0, 1.0])));
//! });
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | None | [`shader!`], and the types that its modules share. It is `no_std` and has no `unsafe` |
//! | `glow` | `glow::Program`, which links a program for the context and binds its uniforms |
//! | `spirv` | Vulkan targets, and the module `vulkan`, which turns `Uniforms` into the bytes of buffers |
//! | `wgsl` | The target `wgsl`, and the module of that name, which does the same for WebGPU |
//! | `wgpu` | `wgpu::Program`, which makes the modules and layouts of a pipeline and binds its uniforms |
//! | `precompute` | The arithmetic that the option of that name needs, on `libm` |
//! | `reload` | `Program::reload` follows edits to the shader files |
//! | `std` | `Shared`, one value for a uniform block of many programs. `glow` enables this too |
//! | `mint` | `ToGlsl`, which converts the vectors and matrices of glam, nalgebra and cgmath |
//! | `bytemuck` | `Pod` for `Vertex` and the block structs |
#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(any(feature = "spirv", feature = "wgsl"))]
mod buffer;
#[cfg(any(feature = "glow", feature = "wgpu"))]
mod error;
mod feed;
#[cfg(feature = "glow")]
pub mod glow;
#[doc(hidden)]
pub mod internal;
#[cfg(any(feature = "spirv", feature = "wgpu"))]
mod locations;
#[cfg(feature = "mint")]
mod math_types;
#[cfg(feature = "precompute")]
#[doc(hidden)]
pub mod precompute;
#[cfg(feature = "reload")]
mod reload;
mod shader;
#[cfg(feature = "std")]
mod shared;
mod types;
mod usually;
mod vertices;
#[cfg(feature = "spirv")]
pub mod vulkan;
#[cfg(feature = "wgpu")]
pub mod wgpu;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use feed::{Feed, Format, Pointer};
#[cfg(feature = "mint")]
pub use math_types::ToGlsl;
pub use shader::{Shader, Variant};
#[doc(inline)]
pub use shaderopt_macro::shader_with_runtime as shader;
#[cfg(feature = "std")]
pub use shared::Shared;
#[doc(hidden)]
pub use types::c_str;
pub use types::{
    BindGroupEntry, BindingType, Override, SampleType, SamplerKind, StorageAccess, ViewDimension,
    WgslPipeline, WgslVertexInput,
};
pub use types::{Block, Duty, Numbers, PlainMember, Scalar, Target, Type, Unit, Variable};
pub use types::{
    Descriptor, DescriptorType, Pipeline, PushConstantRange, SpecializationConstant, VertexInput,
};
pub use usually::Specialized;
pub use vertices::{VertexStruct, Vertices};
