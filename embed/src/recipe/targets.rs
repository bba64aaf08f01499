//! A list of targets, such as `target = ["330 core", "100"]`, which gives a variant for each.

use std::cmp::Reverse;

use shaderopt_core::internal::{Platform, sort_by_key};

use crate::settings::Setting;

/// The list that `settings` give as `target`. A later setting replaces an earlier one.
pub(super) fn listed(settings: &[Setting]) -> Option<&[String]> {
    settings.iter().rev().find_map(|setting| match setting {
        Setting::Target(list) => Some(list.as_slice()),
        _ => None,
    })
}

/// The indices into `targets`, in the order in which to try them on a context or a device.
///
/// Newer versions come first. Versions that a core profile may refuse come last, because the
/// version string of a context does not tell which profile it has.
pub fn by_preference(targets: &[Platform]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..targets.len()).collect();
    sort_by_key(&mut indices, |&index| match targets[index] {
        Platform::OpenGl(glsl) => (glsl.needs_compatibility(), Reverse(glsl.macro_value())),
        Platform::Vulkan(vulkan) => (false, Reverse(vulkan.minor.into())),
        Platform::Wgsl => (false, Reverse(0)),
    });
    indices
}
