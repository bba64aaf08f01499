//! Keeps a fragment shader running once for each sample. A shader runs at that rate if its text
//! merely mentions `gl_SampleID`, `gl_SamplePosition` or a `sample` input. If the optimizer removes
//! the last mention, we add one that changes no value, such as `(gl_SampleID);`.

use super::Settings;
use crate::artifacts::Artifacts;
use crate::ir::{Module, Variable, VariableId};
use crate::language::{BuiltIn, Fact, Precision, Stage, Storage, Type};

/// Notes whether the stage runs for each sample, before any mention is optimized away.
pub fn note(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    artifacts.sample_rate = witness(module);
    false
}

/// Adds a mention if the stage ran for each sample and no mention is left.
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

/// The variable that [`restore`] will mention, if the stage runs for each sample.
///
/// That is a built-in variable where possible. If the version has `sample` but not `gl_SampleID`,
/// it is the `sample` input, which must then stay declared.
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

/// The inputs that the stage uses and that make it run for each sample.
fn causes(module: &Module) -> Vec<VariableId> {
    if module.target.stage != Stage::Fragment {
        return Vec::new();
    }
    let is_cause =
        |&id: &VariableId| module[id].storage == Storage::Input && module.is_per_sample(id);
    let causes = module.variables.handles().filter(is_cause);
    causes.filter(|&cause| module.is_used(cause)).collect()
}
