//! A fragment shader runs once for each sample if its text merely mentions `gl_SampleID`,
//! `gl_SamplePosition` or a `sample` input. It must still do so when that mention is optimized away.
//!
//! Mentioning it again is legal anywhere, since a mention changes no value.

use super::Settings;
use crate::artifacts::Artifacts;
use crate::ir::{Module, Variable, VariableId};
use crate::language::{BuiltIn, Fact, Precision, Sampling, Stage, Storage, Type};

/// Notes the rate, before any mention is optimized away.
pub fn note(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    artifacts.sample_rate = witness(module);
    false
}

/// Mentions a variable that sets the rate, if none is left.
pub fn restore(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    let Some(witness) = artifacts.sample_rate.filter(|_| causes(module).is_empty()) else {
        return false;
    };
    module.prepend(|b| {
        let place = b.first_leaf(witness);
        b.mention(place);
    });
    true
}

/// A built-in variable with which the rate can be restored.
///
/// A version that has `sample` but not `gl_SampleID` keeps the input as it is instead.
fn witness(module: &mut Module) -> Option<VariableId> {
    let causes = causes(module);
    if let Some(&builtin) = causes.iter().find(|&&cause| module[cause].is_builtin()) {
        return Some(builtin);
    }
    let (&input, version) = (causes.first()?, module.target.version);
    if !version.has(Fact::SampleId) {
        module[input].keep = true;
        return Some(input);
    }
    let precision = if version.is_es() {
        Precision::Low
    } else {
        Precision::None
    };
    let sample = Variable::of_builtin(BuiltIn::SampleID, Type::INT, Storage::Input, precision);
    Some(module.variables.push(sample))
}

fn causes(module: &Module) -> Vec<VariableId> {
    if module.target.stage != Stage::Fragment {
        return Vec::new();
    }
    let is_cause = |&id: &VariableId| {
        let variable = &module[id];
        let fields = module.types.fields(module.types.innermost(variable.ty));
        let mut qualifiers = fields
            .iter()
            .map(|field| &field.qualifiers)
            .chain([&variable.qualifiers]);
        variable.storage == Storage::Input
            && (matches!(
                variable.builtin,
                Some(BuiltIn::SampleID | BuiltIn::SamplePosition)
            ) || qualifiers.any(|qualifiers| qualifiers.sampling == Some(Sampling::Sample)))
    };
    let causes = module.variables.handles().filter(is_cause);
    causes.filter(|&cause| module.is_used(cause)).collect()
}
