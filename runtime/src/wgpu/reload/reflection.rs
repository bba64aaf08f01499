//! Converts the compiler's results to the static types that generated code has for them.

use shaderopt_core as compiler;

use crate::{
    BindGroupEntry, BindingType, Override, SampleType, SamplerKind, StorageAccess, ViewDimension,
    WgslPipeline, WgslVertexInput,
};

pub fn stages(shaders: &[compiler::Shader]) -> &'static [(u32, &'static str)] {
    leak_all(shaders, |it| (it.stage.webgpu_flag(), leak(&it.text)))
}

pub fn pipeline(pipeline: &compiler::Pipeline) -> WgslPipeline {
    WgslPipeline {
        entries: leak_all(&pipeline.bind_group_entries, |it| BindGroupEntry {
            name: leak(&it.name),
            group: it.group,
            binding: it.binding,
            visibility: it.visibility,
            ty: binding_type(it.ty, pipeline),
        }),
        overrides: leak_all(&pipeline.specialization, |it| Override {
            name: leak(&it.name),
            key: it.id.to_string().leak(),
            stages: it.webgpu_stages(),
            value: it.default_number(),
        }),
        vertex_inputs: leak_all(&pipeline.vertex_inputs, |it| WgslVertexInput {
            name: leak(&it.name),
            location: it.location,
            format: it.webgpu_format().leak(),
            active: it.active,
        }),
        features: leak_all(&pipeline.features, |name| leak(name)),
    }
}

/// Both sides have their enums from one definition, so a variant has the same index in each.
fn binding_type(ty: compiler::BindingType, pipeline: &compiler::Pipeline) -> BindingType {
    use compiler::BindingType::*;
    match ty {
        UniformBuffer { min_size } => BindingType::UniformBuffer { min_size },
        PushConstants { min_size } => BindingType::PushConstants {
            min_size,
            offset: pipeline
                .push_constants
                .as_ref()
                .map_or(0, |range| range.offset),
        },
        StorageBuffer {
            min_size,
            read_only,
        } => BindingType::StorageBuffer {
            min_size,
            read_only,
        },
        Sampler { kind, texture } => BindingType::Sampler {
            kind: SamplerKind::ALL[kind as usize],
            texture,
        },
        Texture {
            sample_type,
            dimension,
            multisampled,
        } => BindingType::Texture {
            sample_type: SampleType::ALL[sample_type as usize],
            dimension: ViewDimension::ALL[dimension as usize],
            multisampled,
        },
        StorageTexture {
            access,
            format,
            dimension,
        } => BindingType::StorageTexture {
            access: StorageAccess::ALL[access as usize],
            format,
            dimension: ViewDimension::ALL[dimension as usize],
        },
        _ => unreachable!("the compiler, which has our version, has no other types"),
    }
}

fn leak(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn leak_all<T, U>(items: &[T], convert: impl Fn(&T) -> U) -> &'static [U] {
    Vec::from_iter(items.iter().map(convert)).leak()
}
