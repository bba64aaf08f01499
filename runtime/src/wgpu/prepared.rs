//! Makes the pipeline of one variant, and binds it.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use wgpu::{Device, PipelineLayout, ShaderStages};

use super::bindings::{Cache, Contents};
use super::groups::{self, Group};
use super::vertex::{self, Pointers, VertexBuffer};
use super::{Encoder, Error, Modules, Pass, Setup, WgpuShader, features, formats};
use crate::wgsl::{Buffer, Variant};
use crate::{Duty, Type, Variable};

/// The application's function that makes a pipeline.
pub trait MakePipeline<P>: Fn(&Device, &Modules<P>) -> P + wgpu::WasmNotSendSync {}

impl<P, F: Fn(&Device, &Modules<P>) -> P + wgpu::WasmNotSendSync> MakePipeline<P> for F {}

/// All that is needed to make a pipeline, but for the variant. A reload replaces only that.
pub struct Request<S: WgpuShader> {
    pub device: Device,
    /// The program's name in messages and in a debugger.
    pub label: String,
    pub pointers: Pointers,
    pub setup: Setup,
    pub make: Box<dyn MakePipeline<S::Pipeline>>,
}

/// A variant with its pipeline and its layouts.
pub struct Prepared<S: WgpuShader> {
    pub variant: &'static Variant,
    pipeline: S::Pipeline,
    /// The pipeline for the second program of the option `usually`.
    specialized: Option<S::Pipeline>,
    #[cfg(feature = "reload")]
    pub initializers: Vec<super::reload::Initializer>,
    groups: Vec<Arc<Group>>,
    /// The most bytes of the ring that one draw takes.
    room: usize,
    needs_instance_zero: bool,
}

impl<S: WgpuShader> Request<S> {
    pub fn prepare(&self, variant: &'static Variant) -> Result<Prepared<S>, Error> {
        self.check(variant)?;
        // A browser reports its errors later, so there they go to the device's handler.
        if cfg!(target_family = "wasm") {
            return self.make(variant);
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let result = self.make(variant);
        match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(error)) if result.is_ok() => {
                Err(Error::new(format!("wgpu refuses {}", self.label))
                    .with(error.to_string().trim_end()))
            }
            _ => result,
        }
    }

    /// Fails if the variant would not draw what its source says.
    fn check(&self, variant: &Variant) -> Result<(), Error> {
        let (label, features) = (&self.label, self.device.features());
        if formats::stages(variant.stages[0].0) == ShaderStages::FRAGMENT {
            return Err(
                Error::new(format!("{label} has no vertex stage")).help("add one to its module")
            );
        }
        let mut needed = variant.pipeline.features.iter();
        if let Some(name) = needed.find(|name| !features.contains(features::named(name))) {
            return Err(Error::new(format!(
                "{label} needs the feature `{name}`, which the device lacks"
            ))
            .help("request the device with `shaderopt::wgpu::required_features`"));
        }
        // Such a uniform is a member of `Globals` that nothing would fill.
        let is_unfilled = |uniform: &&Variable| {
            let mut resources = S::WGSL_VARIANTS.iter().flat_map(|it| it.declared);
            uniform.active
                && uniform.ty == Type::Other
                && resources.all(|it| it.name != uniform.name)
        };
        if let Some(uniform) = S::UNIFORMS.iter().find(is_unfilled) {
            return Err(Error::new(format!(
                "`Uniforms` has no field for `{}` of {label}",
                uniform.name
            ))
            .help("give it a type of 32 bits"));
        }
        if variant.duties.contains(&Duty::UseFirstProvokingVertex)
            && !self.setup.flat_from_first_vertex
        {
            return Err(Error::new(format!("{label} has a `flat` varying"))
                .note("WebGPU takes its value from the first vertex of a primitive, and OpenGL from the last")
                .help("if your first vertices have the values, set `flat_from_first_vertex` in `Setup`"));
        }
        Ok(())
    }

    fn make(&self, variant: &'static Variant) -> Result<Prepared<S>, Error> {
        let (device, label) = (&self.device, &self.label);
        let buffers = vertex::buffers::<S>(variant, &self.pointers)
            .map_err(|error| error.note(format!("in {label}")))?;
        let buffers = Vec::from_iter(
            buffers
                .iter()
                .map(|it| it.as_ref().map(VertexBuffer::layout)),
        );
        let groups = groups::of(device, label, variant, &self.setup.unfiltered)?;
        let layout = self.layout(&groups);
        let make = |stages| {
            let modules = Modules::new(
                device,
                label,
                variant,
                stages,
                layout.clone(),
                buffers.clone(),
                &self.setup.overrides,
            );
            let pipeline = (self.make)(device, &modules);
            if variant.duties.contains(&Duty::BroadcastColor) && modules.color_targets.get() > 1 {
                return Err(Error::new(format!(
                    "{label} writes `gl_FragColor`, and has several color targets"
                ))
                .note("OpenGL writes it to all of them, and WebGPU only to the first")
                .help("declare an output for each target"));
            }
            Ok(pipeline)
        };
        let blocks = groups.iter().flat_map(|group| group.blocks());
        Ok(Prepared {
            variant,
            pipeline: make(variant.stages)?,
            specialized: variant.specialized.map(|it| make(it.stages)).transpose()?,
            #[cfg(feature = "reload")]
            initializers: Vec::new(),
            room: blocks.map(|block| block.room).sum(),
            groups,
            needs_instance_zero: variant.duties.contains(&Duty::DrawFromInstanceZero),
        })
    }

    fn layout(&self, groups: &[Arc<Group>]) -> PipelineLayout {
        let mut layouts = Vec::new();
        for group in groups {
            layouts.resize(group.index as usize, None);
            layouts.push(Some(&group.layout));
        }
        self.device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(&self.label),
                bind_group_layouts: &layouts,
                immediate_size: 0,
            })
    }
}

impl<S: WgpuShader> Prepared<S> {
    pub fn pipeline_for(&self, uniforms: &S::Uniforms) -> &S::Pipeline {
        let specialized = self.specialized.as_ref();
        specialized
            .filter(|_| S::is_usual(self.variant.specialized, uniforms))
            .unwrap_or(&self.pipeline)
    }

    fn write(&self, buffer: &Buffer, uniforms: &S::Uniforms, bytes: &mut [u8]) {
        self.variant.write::<S>(buffer, uniforms, bytes);
        #[cfg(feature = "reload")]
        for initializer in &self.initializers {
            if initializer.destination == buffer.destination {
                initializer.apply(bytes);
            }
        }
    }

    /// Sets the pipeline and its bind groups. `cache` has those that were made from `resources`.
    pub fn bind<E: Encoder<Pipeline = S::Pipeline>>(
        &self,
        request: &Request<S>,
        pass: &mut Pass<E>,
        uniforms: &S::Uniforms,
        resources: &S::Resources,
        cache: &Cache,
    ) {
        pass.encoder.use_pipeline(self.pipeline_for(uniforms));
        pass.needs_instance_zero = self.needs_instance_zero.then_some(S::NAME);
        let mut page = (self.room > 0).then(|| pass.uploads.page(self.room));
        for group in &self.groups {
            let (offsets, mut ring) = (&mut pass.offsets, None);
            offsets.dynamic.clear();
            offsets.fixed.clear();
            for block in group.blocks() {
                let (buffer, page) = page.as_mut().expect("a block takes room");
                let list = if block.is_dynamic {
                    &mut offsets.dynamic
                } else {
                    &mut offsets.fixed
                };
                list.push(page.add(block.buffer.name, block.room, |bytes| {
                    self.write(block.buffer, uniforms, bytes)
                }));
                ring = Some(*buffer);
            }
            let bind_group = cache.get(&Contents {
                device: &request.device,
                label: &request.label,
                group,
                resources,
                ring,
                fixed_offsets: &offsets.fixed,
            });
            pass.encoder
                .use_group(group.index, &bind_group, &offsets.dynamic);
        }
    }
}
