//! Keeps only the `#extension` lines without which the translated stage would be invalid.
//!
//! A driver refuses a `require` of an extension that it lacks, even if nothing uses it. So each
//! line is tried: it goes if [`check`](super::check) accepts the stage without it. What stays is an
//! extension of the strictest driver, or one that the author chose for a feature that has no rewrite.

use super::check;
use crate::artifacts::Artifacts;
use crate::ir::{Module, Op};
use crate::language::{BuiltIn, Directive, Extension, ExtensionSet, Stage};
use crate::opt::Settings;
use crate::sort::sort_by_key;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    let mut candidates = Vec::from_iter(module.directives.iter().filter_map(Directive::enables));
    candidates.retain(|&extension| !acts_unseen(module, extension));
    // Of two extensions that offer the same, the one that is tried last stays. That should be the one
    // that the strictest driver has, and otherwise not the catch-all `gpu_shader5`.
    let on_driver = module.target.version.strictest_extensions();
    sort_by_key(&mut candidates, |&it| {
        (on_driver.contains(it), it != Extension::GpuShader5)
    });
    let (mut tried, mut dropped) = (ExtensionSet::EMPTY, ExtensionSet::EMPTY);
    for candidate in candidates {
        if !tried.contains(candidate) {
            tried = tried.with(candidate);
            module.enable_only(&|extension| extension != candidate && !dropped.contains(extension));
            if check::run(module, artifacts, None).is_empty() {
                dropped = dropped.with(candidate);
            }
        }
    }
    let is_dropped = |line: &Directive| line.enables().is_some_and(|it| dropped.contains(it));
    module.directives.retain(|line| !is_dropped(line));
    module.enable_only(&|_| true);
    false
}

/// Whether an extension may be needed in a way that `check` cannot see.
fn acts_unseen(module: &Module, extension: Extension) -> bool {
    match extension {
        // It lets `gl_FragData` have several elements, and sends `gl_FragColor` to all of them.
        Extension::DrawBuffers => {
            module.target.stage == Stage::Fragment && !draws_only_first(module)
        }
        // It is on by default, and the printer drops its line if no rectangle is left.
        Extension::TextureRectangle => true,
        _ => false,
    }
}

/// Whether the stage writes only `gl_FragData[0]`, and never asks how many draw buffers there are.
fn draws_only_first(module: &Module) -> bool {
    let colors = module.find_builtin(BuiltIn::FragData);
    let elements = colors.and_then(|id| module.fixed_elements(id));
    let is_count = |value| module.op(value) == Op::Limit(BuiltIn::MaxDrawBuffers);
    elements.is_some_and(|it| it == [0]) && !module.floating_values().any(is_count)
}
