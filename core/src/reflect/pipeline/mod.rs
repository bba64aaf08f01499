//! Describes the final modules of a Vulkan or WGSL target, so that the application can build a pipeline.
//!
//! The rest of reflection describes the source. This part runs last, when every resource has a set
//! and a binding, and every attribute has a location.
//!
//! It lists unused variables too. The application may still write the descriptor of such a variable, which
//! is valid only if the set layout has that binding.

#[cfg(feature = "wgsl")]
mod bind_groups;
mod blocks;
mod conflicts;
mod descriptors;
mod specialization;
#[cfg(feature = "wgsl")]
mod usage;
mod vertex_inputs;

pub use conflicts::check_descriptors;
#[cfg(feature = "wgsl")]
pub use {
    bind_groups::add_entries,
    usage::{Usage, usage},
};

use crate::artifacts::Artifacts;
use crate::ir::Module;
use crate::language::VulkanVersion;
use crate::sort::sort;
use crate::{Descriptor, Pipeline, Reflection};

/// The pipeline of a program with these `stages`. It has no features or extensions yet, as only the
/// back end knows them.
pub fn of(
    stages: &[(&Module, &Artifacts)],
    version: Option<VulkanVersion>,
    entry_point: &str,
) -> Pipeline {
    let modules = &Vec::from_iter(stages.iter().map(|&(module, _)| module));
    Pipeline {
        api_version: version.map_or(0, |it| 1 << 22 | u32::from(it.minor) << 12),
        entry_point: entry_point.to_owned(),
        descriptors: descriptors::of(stages),
        push_constants: blocks::push_constants(modules),
        specialization: specialization::of(modules),
        vertex_inputs: vertex_inputs::of(modules),
        bind_group_entries: Vec::new(),
        features: Vec::new(),
        extensions: Vec::new(),
    }
}

/// Gives a layout to each block of `reflection` that has none because each stage declares only a part
/// of it. The block then has the members of all stages.
pub fn complete_blocks(reflection: &mut Reflection, pipeline: &Pipeline) {
    for block in reflection.blocks.iter_mut().filter(|it| it.size.is_none()) {
        let has_it = |it: &&Descriptor| it.declarations.iter().any(|one| one.name == block.name);
        if let Some(descriptor) = pipeline.descriptors.iter().find(has_it) {
            (block.size, block.members) = (descriptor.size, descriptor.members.clone());
        }
    }
}

impl Pipeline {
    /// Adds the device features and extensions that one stage needs.
    pub(crate) fn require(&mut self, features: &[&str], extensions: &[&str]) {
        for (list, names) in [
            (&mut self.features, features),
            (&mut self.extensions, extensions),
        ] {
            list.extend(names.iter().map(|&name| name.to_owned()));
            sort(list);
            list.dedup();
        }
    }
}
