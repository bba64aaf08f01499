//! Makes pipelines and binds programs with [wgpu](https://docs.rs/wgpu/31).
//!
//! ```no_run
//! # shaderopt::shader! { mod flat {
//! #     vertex = source("in vec2 position; void main() { gl_Position = vec4(position, 0, 1); }"),
//! #     fragment = source("uniform vec4 tint; out vec4 color; void main() { color = tint; }"),
//! #     version = "330 core", target = "wgsl",
//! # } }
//! use shaderopt::wgpu::{Program, Ring};
//!
//! # fn draw(device: &wgpu::Device, queue: &wgpu::Queue, pass: wgpu::RenderPass) -> Result<(), shaderopt::wgpu::Error> {
//! let ring = Ring::new(device, queue);
//! let program = Program::<flat::Shader>::new(device, &flat::Vertex::LAYOUT, |device, modules| {
//!     let targets = [Some(wgpu::TextureFormat::Rgba8Unorm.into())];
//!     device.create_render_pipeline(&modules.render(&targets, wgpu::PrimitiveState::default()))
//! })?;
//!
//! let mut pass = ring.attach(pass);
//! program.bind(&mut pass, &flat::Uniforms { tint: [1.0, 0.5, 0.0, 1.0] });
//! pass.draw(0..3, 0..1);
//! # Ok(()) } fn main() {}
//! ```
//!
//! A [`Program`] has a pipeline and its layouts. [`Bindings`] have your textures, samplers and storage
//! buffers, and the bind groups for them. A [`Ring`] has the buffer into which each draw's uniforms go.

mod bindings;
mod features;
mod formats;
mod groups;
mod modules;
mod pass;
mod prepared;
mod program;
#[cfg(feature = "reload")]
mod reload;
mod resources;
mod ring;
mod vertex;

#[doc(hidden)]
pub use {
    resources::{Field, Fields, NoResources},
    wgpu::{ComputePipeline, RenderPipeline, Sampler, TextureView},
};

pub use crate::error::Error;
pub use bindings::Bindings;
pub use features::required_features;
pub use modules::Modules;
pub use pass::{Encoder, Pass};
pub use program::{Program, Setup};
pub use resources::BufferRange;
pub use ring::Ring;

/// A program with the target `wgsl`, as wgpu sees it. The type `Shader` in its generated module
/// implements this trait. Do not implement it yourself.
pub trait WgpuShader: crate::wgsl::WgslShader {
    /// Its textures, samplers and storage buffers. It is `()` if the program declares none.
    type Resources: Fields;
    /// `wgpu::RenderPipeline` or `wgpu::ComputePipeline`.
    type Pipeline: 'static;
}
