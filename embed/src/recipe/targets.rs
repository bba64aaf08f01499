//! A list of targets, such as `target = ["330 core", "100"]`, which gives a variant for each.

use std::cmp::Reverse;

use shaderopt_core::internal::Version;

use crate::settings::Setting;

/// The list that `settings` give as `target`. A later setting replaces an earlier one.
pub(super) fn listed(settings: &[Setting]) -> Option<&[String]> {
    settings.iter().rev().find_map(|setting| match setting {
        Setting::Target(list) => Some(list.as_slice()),
        _ => None,
    })
}

/// The indices into `targets`, in the order in which to try them on a context.
///
/// Newer versions come first. Versions that a core profile may refuse come last, because the
/// version string of a context does not tell which profile it has.
pub fn by_preference(targets: &[Version]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..targets.len()).collect();
    indices.sort_by_key(|&index| {
        let target = targets[index];
        (target.needs_compatibility(), Reverse(target.macro_value()))
    });
    indices
}
