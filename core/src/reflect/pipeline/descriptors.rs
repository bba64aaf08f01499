//! Lists the bindings of the descriptor sets.

use std::collections::BTreeMap;

use super::blocks;
use crate::artifacts::Artifacts;
use crate::ir::{Module, VariableId};
use crate::language::{Dimension, LayoutName, OpaqueClass, Storage, Type, Types};
use crate::reflect::number;
use crate::{Descriptor, DescriptorType};

/// One descriptor for each set and binding that any stage declares.
pub fn of(stages: &[(&Module, &Artifacts)]) -> Vec<Descriptor> {
    let mut descriptors: BTreeMap<(u32, u32), Descriptor> = BTreeMap::new();
    for &(module, artifacts) in stages {
        let describe = |id| of_variable(module, id, artifacts.globals == Some(id));
        for next in module.variables.handles().filter_map(describe) {
            let place = (next.set, next.binding);
            let descriptor = match descriptors.remove(&place) {
                Some(known) => joined(known, next),
                None => next,
            };
            descriptors.insert(place, descriptor);
        }
    }
    let complete = |mut descriptor: Descriptor| {
        descriptor.members = blocks::joined_members(&descriptor.declarations);
        descriptor
    };
    descriptors.into_values().map(complete).collect()
}

pub(super) fn of_variable(module: &Module, id: VariableId, is_globals: bool) -> Option<Descriptor> {
    let (types, variable) = (&module.types, &module[id]);
    let layout = &variable.qualifiers.layout;
    let binding = number(layout, LayoutName::Binding)?;
    let (declaration, size) = blocks::declaration(module, id).unzip();
    let name = types
        .block(variable.ty)
        .map_or(&variable.name, |block| &block.name);
    Some(Descriptor {
        name: name.to_string(),
        set: number(layout, LayoutName::Set).unwrap_or(0),
        binding,
        descriptor_type: descriptor_type(types, variable.ty, variable.storage)?,
        count: count(types, variable.ty),
        stages: module.target.stage.vulkan_flag(),
        input_attachment_index: number(layout, LayoutName::InputAttachmentIndex),
        size,
        members: Vec::new(),
        is_globals,
        active: module.is_used(id),
        declarations: Vec::from_iter(declaration),
    })
}

/// Vulkan 1.4, "Shader Resource and Descriptor Type Correspondence".
fn descriptor_type(types: &Types, ty: Type, storage: Storage) -> Option<DescriptorType> {
    let Type::Opaque(opaque) = types.innermost(ty) else {
        return match (storage, types.block(ty)) {
            (Storage::Uniform, Some(_)) => Some(DescriptorType::UniformBuffer),
            (Storage::Buffer, Some(_)) => Some(DescriptorType::StorageBuffer),
            _ => None,
        };
    };
    let is_buffer = opaque.dimension == Dimension::Buffer;
    Some(match opaque.class {
        OpaqueClass::SamplerState => DescriptorType::Sampler,
        OpaqueClass::Sampler | OpaqueClass::Texture if is_buffer => {
            DescriptorType::UniformTexelBuffer
        }
        OpaqueClass::Sampler => DescriptorType::CombinedImageSampler,
        OpaqueClass::Texture => DescriptorType::SampledImage,
        OpaqueClass::Image if is_buffer => DescriptorType::StorageTexelBuffer,
        OpaqueClass::Image => DescriptorType::StorageImage,
        OpaqueClass::InputAttachment => DescriptorType::InputAttachment,
        OpaqueClass::AccelerationStructure => DescriptorType::AccelerationStructure,
        OpaqueClass::AtomicCounter | OpaqueClass::RayQuery => return None,
    })
}

/// The number of elements in all array dimensions together, or 0 if a length is not known.
fn count(types: &Types, ty: Type) -> u32 {
    let Type::Array(_) = ty else { return 1 };
    let length = types.specialized_count(ty).unwrap_or(0);
    length.saturating_mul(count(types, types.part(ty, 0)))
}

/// The type of a descriptor that serves variables of both types, if there is one.
pub(super) fn shared_type(first: DescriptorType, second: DescriptorType) -> Option<DescriptorType> {
    use DescriptorType::{CombinedImageSampler, SampledImage, Sampler};
    if first == second {
        return Some(first);
    }
    // A combined image sampler also serves a variable that needs only one of its halves.
    let is_sampling = |ty| matches!(ty, Sampler | SampledImage | CombinedImageSampler);
    (is_sampling(first) && is_sampling(second)).then_some(CombinedImageSampler)
}

/// The descriptor for two variables with the same set and binding.
fn joined(first: Descriptor, second: Descriptor) -> Descriptor {
    let Some(descriptor_type) = shared_type(first.descriptor_type, second.descriptor_type) else {
        // No descriptor serves both, so at most one of them can be in use.
        return if second.active { second } else { first };
    };
    let is_unsized = first.count == 0 || second.count == 0;
    let mut declarations = first.declarations;
    for block in second.declarations {
        if !declarations.contains(&block) {
            declarations.push(block);
        }
    }
    Descriptor {
        descriptor_type,
        count: if is_unsized {
            0
        } else {
            first.count.max(second.count)
        },
        stages: first.stages | second.stages,
        size: first.size.max(second.size),
        active: first.active || second.active,
        declarations,
        ..first
    }
}
