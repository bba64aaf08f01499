//! Lists the entries of the bind group layouts, once the modules have WGSL's textures and buffers.

use std::collections::BTreeMap;

use super::conflicts::{conflict, may_share_layout};
use super::usage::{Usage, usage};
use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::wgsl::{self, TexelFormat};
use crate::language::{Dimension, LayoutName, Opaque, OpaqueClass, Scalar, Storage, Type};
use crate::reflect::number;
use crate::{
    BindGroupEntry, BindingType, Pipeline, SampleType, SamplerKind, StorageAccess, ViewDimension,
};

/// Adds the entries to `pipeline`, with the features that their formats need. An unused declaration
/// that WebGPU cannot bind is left out.
///
/// It fails if two stages need different entries for one binding. Stages that are not linked may, as
/// each has chosen its access and its types alone.
pub fn add_entries(
    pipeline: &mut Pipeline,
    stages: &[(&Module, &Artifacts)],
) -> Result<(), Problem> {
    // For each binding, all its declarations and what the whole program does with it.
    let mut bindings: BTreeMap<(u32, u32), (Vec<_>, Usage)> = BTreeMap::new();
    for &(module, artifacts) in stages {
        let usage = usage(module);
        for id in module.interface() {
            let layout = &module[id].qualifiers.layout;
            if let Some(binding) = number(layout, LayoutName::Binding) {
                let (declarations, total) = bindings
                    .entry((number(layout, LayoutName::Set).unwrap_or(0), binding))
                    .or_default();
                declarations.push((module, artifacts, id));
                total.add(usage[id]);
            }
        }
    }
    for ((group, binding), (mut declarations, usage)) in bindings {
        let users = Vec::from_iter(
            declarations
                .iter()
                .copied()
                .filter(|&(module, _, id)| module.is_used(id)),
        );
        let visibility = users.iter().fold(0, |flags, (module, ..)| {
            flags | module.target.stage.webgpu_flag()
        });
        if !users.is_empty() {
            declarations = users;
        }
        let size = |&(module, _, id): &(&Module, _, VariableId)| {
            wgsl::extent(&module.types, module[id].ty).size
        };
        let min_size = declarations.iter().map(size).max().unwrap_or(0) as u32;
        let (module, artifacts, id) = declarations[0];
        let Some(ty) = binding_type(module, artifacts, id, usage, min_size) else {
            continue;
        };
        for &(other, artifacts, variable) in declarations.iter().filter(|_| visibility != 0) {
            if may_share_layout(module, other)
                && binding_type(other, artifacts, variable, usage, min_size) != Some(ty)
            {
                return Err(conflict(
                    (group, binding),
                    [(module, id), (other, variable)],
                ));
            }
        }
        let format = TexelFormat::of(module[id].qualifiers.layout.image_format())
            .filter(|_| visibility != 0);
        pipeline.require(
            format
                .and_then(|it| it.feature(usage.is_read && usage.is_written))
                .as_slice(),
            &[],
        );
        let name = module
            .types
            .block(module[id].ty)
            .map_or(&module[id].name, |block| &block.name)
            .to_string();
        pipeline.bind_group_entries.push(BindGroupEntry {
            name,
            group,
            binding,
            visibility,
            ty,
        });
    }
    Ok(())
}

fn binding_type(
    module: &Module,
    artifacts: &Artifacts,
    id: VariableId,
    usage: Usage,
    min_size: u32,
) -> Option<BindingType> {
    let (variable, qualifiers) = (&module[id], &module[id].qualifiers);
    let opaque = match (variable.ty, variable.storage) {
        (Type::Opaque(opaque), _) if wgsl::has_texture(opaque) => opaque,
        (Type::Struct(_), Storage::Buffer) => {
            return Some(BindingType::StorageBuffer {
                min_size,
                read_only: qualifiers.memory.readonly,
            });
        }
        (Type::Struct(_), _) if qualifiers.layout.has(LayoutName::PushConstant) => {
            return Some(BindingType::PushConstants { min_size });
        }
        (Type::Struct(_), _) => return Some(BindingType::UniformBuffer { min_size }),
        _ => return None,
    };
    let dimension = view_dimension(opaque);
    Some(match opaque.class {
        OpaqueClass::SamplerState => {
            let texture = artifacts
                .sampler_states
                .iter()
                .find(|&&(state, _)| state == id);
            BindingType::Sampler {
                kind: match (opaque.shadow, usage.samples_unfiltered) {
                    (true, _) => SamplerKind::Comparison,
                    (_, true) => SamplerKind::NonFiltering,
                    _ => SamplerKind::Filtering,
                },
                texture: texture.and_then(|&(_, it)| {
                    number(&module[it].qualifiers.layout, LayoutName::Binding)
                }),
            }
        }
        OpaqueClass::Image => BindingType::StorageTexture {
            access: match (qualifiers.memory.readonly, qualifiers.memory.writeonly) {
                (true, _) => StorageAccess::ReadOnly,
                (_, true) => StorageAccess::WriteOnly,
                _ => StorageAccess::ReadWrite,
            },
            format: TexelFormat::of(qualifiers.layout.image_format())?.name,
            dimension,
        },
        _ => BindingType::Texture {
            sample_type: match opaque.texel {
                _ if opaque.shadow => SampleType::Depth,
                Scalar::Int => SampleType::Sint,
                Scalar::Uint => SampleType::Uint,
                _ if usage.samples => SampleType::Float,
                _ => SampleType::UnfilterableFloat,
            },
            dimension,
            multisampled: opaque.dimension == Dimension::Multisample,
        },
    })
}

fn view_dimension(texture: Opaque) -> ViewDimension {
    match (texture.dimension, texture.arrayed) {
        (Dimension::D1, _) => ViewDimension::D1,
        (Dimension::D3, _) => ViewDimension::D3,
        (Dimension::Cube, false) => ViewDimension::Cube,
        (Dimension::Cube, true) => ViewDimension::CubeArray,
        (_, false) => ViewDimension::D2,
        (_, true) => ViewDimension::D2Array,
    }
}
