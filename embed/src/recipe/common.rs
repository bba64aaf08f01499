//! The options that all programs of a `shader!` call or a `Build` have in common.
//!
//! `bindings`, `shared_blocks` and `usually` may name something that only some of the programs declare. A
//! name that none of them declares is still an error.

use shaderopt_core::internal::{nearest, root_of, sorted_set};
use shaderopt_core::{BlockKind, Output, UsualOutcome};

use super::Recipe;
use crate::settings::Setting;

const BINDINGS: &str = "bindings";
const SHARED_BLOCKS: &str = "shared_blocks";
const USUALLY: &str = "usually";

/// Lets a program ignore the bindings and the usual values in `settings` that are for something it lacks.
pub fn make_optional(settings: &mut [Setting]) {
    for setting in settings {
        match setting {
            Setting::Binding(binding) => binding.is_optional = true,
            Setting::Usually(uniform) => uniform.is_optional = true,
            _ => {}
        }
    }
}

/// The names that each option may have for a program with these `outputs`. It is text for the cache,
/// with lines such as `shared_blocks Camera`.
pub fn declared_names(outputs: &[&Output]) -> String {
    let mut lines = Vec::new();
    let mut add = |option: &str, name: &str| lines.push(format!("{option} {name}\n"));
    for output in outputs {
        for block in &output.reflection.blocks {
            add(BINDINGS, &block.name);
            if block.kind == BlockKind::Uniform {
                add(SHARED_BLOCKS, &block.name);
            }
        }
        for uniform in &output.reflection.uniforms {
            add(BINDINGS, root_of(&uniform.name));
            add(USUALLY, &uniform.name);
        }
        for uniform in output.report.usually.iter().flat_map(|it| &it.uniforms) {
            if uniform.outcome != UsualOutcome::Undeclared {
                add(USUALLY, &uniform.name);
            }
        }
        for descriptor in output.pipeline.iter().flat_map(|it| &it.descriptors) {
            add(BINDINGS, &descriptor.name);
        }
    }
    sorted_set(lines).concat()
}

/// Checks the names in the options of `recipe` against the [`declared_names`] of all programs.
///
/// # Errors
/// At the first name that no program declares.
pub fn check_names(recipe: &Recipe, declared: &str) -> Result<(), String> {
    let bound = recipe.settings.iter().filter_map(|setting| match setting {
        Setting::Binding(binding) if binding.is_optional => Some((BINDINGS, &binding.name)),
        _ => None,
    });
    let shared = recipe
        .shared_blocks
        .iter()
        .map(|name| (SHARED_BLOCKS, name));
    let of_variants = recipe.variants.iter().flat_map(|variant| &variant.settings);
    let usual = (recipe.settings.iter().chain(of_variants)).filter_map(|setting| match setting {
        Setting::Usually(uniform) => Some((USUALLY, &uniform.name)),
        _ => None,
    });
    for (option, name) in bound.chain(shared).chain(usual) {
        let known = || {
            declared
                .lines()
                .filter_map(|line| line.strip_prefix(option))
                .map(str::trim)
        };
        if known().any(|known| known == name) {
            continue;
        }
        let what = match option {
            SHARED_BLOCKS => " as a uniform block",
            _ => "",
        };
        let advice = match nearest(name, known()) {
            Some(similar) => format!("help: did you mean `{similar}`?"),
            None => "note: a block goes by its own name, and not by its instance name".to_owned(),
        };
        return Err(format!(
            "`{option}` names `{name}`, which no program declares{what}\n  = {advice}"
        ));
    }
    Ok(())
}
