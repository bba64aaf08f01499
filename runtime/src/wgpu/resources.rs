//! The types in the generated struct `Resources`.

use wgpu::{
    BindingResource, Buffer, BufferAddress, BufferBinding, BufferSize, Sampler, TextureView,
};

/// The part of a buffer that a block reads or writes. `buffer.into()` gives all of it.
#[derive(Clone, Debug)]
pub struct BufferRange {
    /// The buffer.
    pub buffer: Buffer,
    /// The first byte.
    pub offset: BufferAddress,
    /// The number of bytes, or `None` for all up to the end.
    pub size: Option<BufferSize>,
}

impl From<Buffer> for BufferRange {
    fn from(buffer: Buffer) -> BufferRange {
        BufferRange {
            buffer,
            offset: 0,
            size: None,
        }
    }
}

/// Implemented by `Resources`.
pub trait Fields {
    /// The field with this index, in the order of declaration.
    fn field(&self, index: u32) -> Option<&dyn Field>;
}

impl Fields for () {
    fn field(&self, _: u32) -> Option<&dyn Field> {
        None
    }
}

/// Implemented by `()`, which stands for the `Resources` of a program that declares none.
#[diagnostic::on_unimplemented(
    message = "this program has textures, samplers or storage buffers, which `bind` cannot give it",
    label = "call `bind_with` instead",
    note = "`bind_with` also takes `&Bindings::new(...)`, made from a `{Self}`"
)]
pub trait NoResources {
    /// The only value.
    const NONE: Self;
}

#[diagnostic::do_not_recommend]
impl NoResources for () {
    const NONE: () = ();
}

/// The type of a field of `Resources`.
pub trait Field {
    /// What to bind. A combined sampler serves two entries, and `is_sampler` tells which one asks.
    fn resource(&self, is_sampler: bool) -> Option<BindingResource<'_>>;
}

impl Field for TextureView {
    fn resource(&self, _: bool) -> Option<BindingResource<'_>> {
        Some(BindingResource::TextureView(self))
    }
}

impl Field for Sampler {
    fn resource(&self, _: bool) -> Option<BindingResource<'_>> {
        Some(BindingResource::Sampler(self))
    }
}

impl Field for (TextureView, Sampler) {
    fn resource(&self, is_sampler: bool) -> Option<BindingResource<'_>> {
        if is_sampler {
            self.1.resource(true)
        } else {
            self.0.resource(false)
        }
    }
}

impl Field for BufferRange {
    fn resource(&self, _: bool) -> Option<BindingResource<'_>> {
        Some(BindingResource::Buffer(BufferBinding {
            buffer: &self.buffer,
            offset: self.offset,
            size: self.size,
        }))
    }
}

impl<T: Field> Field for Option<T> {
    fn resource(&self, is_sampler: bool) -> Option<BindingResource<'_>> {
        self.as_ref()?.resource(is_sampler)
    }
}
