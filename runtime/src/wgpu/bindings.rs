//! The application's resources for a program, with the bind groups that have been made of them.

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use wgpu::{BindGroup, BindingResource, Buffer, BufferBinding, BufferSize, Device};

use super::groups::{Group, Slot, Source};
use super::{Fields, WgpuShader};
use crate::BindingType;
use crate::shared::lock;

/// One choice of textures, samplers and storage buffers for the program `S`, such as a material.
///
/// Its bind groups are made when it is first bound, so keep it for as long as you use those resources. It
/// serves every [`Program`](super::Program) of `S`, whatever its key, and also after a reload.
pub struct Bindings<S: WgpuShader> {
    resources: S::Resources,
    pub(super) cache: Cache,
}

impl<S: WgpuShader> Bindings<S> {
    /// Takes the handles in `resources`. Nothing is made on the device yet.
    pub fn new(resources: S::Resources) -> Self {
        Bindings {
            resources,
            cache: Cache::default(),
        }
    }

    /// The resources that it was made with.
    pub fn resources(&self) -> &S::Resources {
        &self.resources
    }
}

impl<S: WgpuShader> fmt::Debug for Bindings<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Bindings(`{}`)", S::NAME)
    }
}

/// The last bind group that was made for each layout.
#[derive(Default)]
pub struct Cache(Mutex<Vec<Cached>>);

struct Cached {
    group: Weak<Group>,
    ring: Option<Buffer>,
    fixed_offsets: Vec<u32>,
    bind_group: BindGroup,
}

/// All that a bind group is made from.
pub struct Contents<'a> {
    pub device: &'a Device,
    pub label: &'a str,
    pub group: &'a Arc<Group>,
    pub resources: &'a dyn Fields,
    /// The buffer of the ring, if the group has a block in it.
    pub ring: Option<&'a Buffer>,
    /// The offset of each block that has no dynamic offset.
    pub fixed_offsets: &'a [u32],
}

impl Cache {
    /// The bind group with these contents. `resources` must be the same in every call.
    pub fn get(&self, contents: &Contents) -> BindGroup {
        let is_for_group = |cached: &Cached| cached.group.as_ptr() == Arc::as_ptr(contents.group);
        let mut all = lock(&self.0);
        if let Some(cached) = all.iter().find(|cached| is_for_group(cached))
            && (cached.ring.as_ref(), &cached.fixed_offsets[..])
                == (contents.ring, contents.fixed_offsets)
        {
            return cached.bind_group.clone();
        }
        // Drop this layout's outdated bind group, and those of programs that have since been dropped or
        // reloaded.
        all.retain(|cached| !is_for_group(cached) && cached.group.strong_count() > 0);
        let bind_group = contents.make();
        all.push(Cached {
            group: Arc::downgrade(contents.group),
            ring: contents.ring.cloned(),
            fixed_offsets: contents.fixed_offsets.to_vec(),
            bind_group: bind_group.clone(),
        });
        bind_group
    }
}

impl Contents<'_> {
    fn make(&self) -> BindGroup {
        let mut fixed_offsets = self.fixed_offsets.iter().copied();
        let entries = self.group.slots.iter().map(|slot| wgpu::BindGroupEntry {
            binding: slot.entry.binding,
            resource: self.resource(slot, &mut fixed_offsets),
        });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.label),
            layout: &self.group.layout,
            entries: &Vec::from_iter(entries),
        })
    }

    fn resource(
        &self,
        slot: &Slot,
        fixed_offsets: &mut impl Iterator<Item = u32>,
    ) -> BindingResource<'_> {
        match slot.source {
            Source::Block(block) => {
                let offset = if block.is_dynamic {
                    Some(0)
                } else {
                    fixed_offsets.next()
                };
                let (buffer, offset) = self.ring.zip(offset).expect("each block has been written");
                let size = BufferSize::new(block.size as u64);
                BindingResource::Buffer(BufferBinding {
                    buffer,
                    offset: offset.into(),
                    size,
                })
            }
            Source::Field(name, index) => {
                let is_sampler = matches!(slot.entry.ty, BindingType::Sampler { .. });
                let resource = self
                    .resources
                    .field(index)
                    .and_then(|it| it.resource(is_sampler));
                resource.unwrap_or_else(|| {
                    panic!(
                        "{} uses `{name}`, but its field in `Resources` is `None`",
                        self.label
                    )
                })
            }
        }
    }
}
