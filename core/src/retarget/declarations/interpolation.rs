//! Gives both ends of a varying the same qualifiers, for the targets that demand it.
//!
//! It is legal because only the reading stage's interpolation counts, and only the writing stage's
//! invariance. A stage that is translated alone loses `invariant` on its varyings. That is an error for
//! one whose value a driver could round in more than one way.

use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Value, VariableId};
use crate::language::{
    Fact, Feature, Interpolation, Qualifiers, Scalar, Stage, Storage, Target, Type,
};
use crate::link::{Boundary, Modules, Port, Varying, matched, outer_name};
use crate::opt::exactness::{BackwardSlice, Follow};

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        flatten_integers(module);
        if !boundaries
            .iter()
            .any(|boundary| boundary.consumers.contains(&id))
        {
            drop_invariance(module, artifacts, Storage::Input);
        }
        if !boundaries
            .iter()
            .any(|boundary| boundary.producers.contains(&id))
        {
            drop_invariance(module, artifacts, Storage::Output);
        }
    }
    for boundary in boundaries {
        for varying in matched(modules, boundary) {
            if !varying.outputs.is_empty() && !varying.inputs.is_empty() {
                match_interpolation(modules, &varying);
                match_invariance(modules, &varying);
            }
        }
    }
}

/// The inputs of a fragment stage agree already, thanks to the pass `twin-varyings`. Any other stage
/// interpolates nothing, so its inputs may change too.
fn match_interpolation(modules: &mut Modules, varying: &Varying) {
    let read = qualifiers_of(modules, &varying.inputs[0]);
    let target = modules[varying.inputs[0].module].target.clone();
    let inputs = varying
        .inputs
        .iter()
        .filter(|_| target.stage != Stage::Fragment);
    for port in varying.outputs.iter().chain(inputs) {
        for (qualifiers, read) in
            qualifiers_mut(&mut modules[port.module], port.variable).zip(&read)
        {
            if target.version.has(Fact::MesaComparesInterpolation) {
                qualifiers.interpolation = read.interpolation;
            }
            if target.version.has(Fact::SamplingMustMatch) {
                qualifiers.sampling = read.sampling;
            }
        }
    }
}

/// Makes a varying `invariant` at both ends if any configuration of the writing stage has it so.
fn match_invariance(modules: &mut Modules, varying: &Varying) {
    let first = &varying.outputs[0];
    if !modules[first.module]
        .target
        .version
        .has(Fact::InvarianceMustMatch)
    {
        return;
    }
    let mut is_invariant = vec![false; qualifiers_of(modules, first).len()];
    for port in &varying.outputs {
        for (any, written) in is_invariant.iter_mut().zip(qualifiers_of(modules, port)) {
            *any |= written.invariant || modules[port.module].is_all_invariant();
        }
    }
    for port in varying.outputs.iter().chain(&varying.inputs) {
        let module = &mut modules[port.module];
        if module[port.variable].storage == Storage::Input || !module.is_all_invariant() {
            for (qualifiers, &any) in qualifiers_mut(module, port.variable).zip(&is_invariant) {
                qualifiers.invariant = any;
            }
        }
    }
}

/// Drops `invariant` from the varyings of a lone stage, if the target demands that both ends agree
/// and the source's version did not. The other stage may well lack the qualifier.
fn drop_invariance(module: &mut Module, artifacts: &mut Artifacts, storage: Storage) {
    let must_match = |target: &Target| target.version.has(Fact::InvarianceMustMatch);
    if !must_match(&module.target) || module.origin.as_ref().is_none_or(must_match) {
        return;
    }
    for id in module.varyings() {
        if module[id].storage != storage || module[id].is_builtin() {
            continue;
        }
        let mut was_invariant = false;
        for qualifiers in qualifiers_mut(module, id) {
            was_invariant |= std::mem::take(&mut qualifiers.invariant);
        }
        if was_invariant
            && storage == Storage::Output
            && float_operation_feeding(module, id).is_some()
        {
            artifacts.losses.push(lost_invariance(module, id));
        }
    }
}

/// An operation on floats that the value of `output` depends on. Without one, the output has the same bits
/// in every program, whether or not it is `invariant`.
pub(in crate::retarget) fn float_operation_feeding(
    module: &Module,
    output: VariableId,
) -> Option<Value> {
    let slice = BackwardSlice::of_variables(module, &[output], Follow::DataAndControl);
    slice.found.into_iter().find(|&value| {
        matches!(module.op(value), Op::Math(_) | Op::Intrinsic(_))
            && (module.operands(value).iter()).any(|&operand| module.ty(operand).is_float())
    })
}

fn lost_invariance(module: &Module, output: VariableId) -> Problem {
    let (name, title) = (outer_name(module, output), module.target.version.title());
    Problem::error(format!(
        "`{name}` cannot stay `invariant` in a stage that is translated alone"
    ))
    .at(module[output].span)
    .note(format!(
        "in {title}, the next stage would have to say so too"
    ))
    .help("link the stages in one call")
}

/// Makes integer outputs `flat` if only a fragment stage can follow, as its inputs must be.
fn flatten_integers(module: &mut Module) {
    if module.target.accepts(Feature::GeometryStage) {
        return;
    }
    for id in module.varyings() {
        let is_integer = module
            .types
            .contains_scalar(module[id].ty, Scalar::is_integer);
        if is_integer
            && module[id].storage == Storage::Output
            && module.types.block(module[id].ty).is_none()
        {
            module[id].qualifiers.interpolation = Some(Interpolation::Flat);
        }
    }
}

pub(in crate::retarget) fn qualifiers_of(modules: &Modules, port: &Port) -> Vec<Qualifiers> {
    let module = &modules[port.module];
    let variable = &module[port.variable];
    let members = module
        .types
        .block(variable.ty)
        .map_or(&[][..], |block| &block.fields);
    let members = members.iter().map(|member| &member.qualifiers);
    [&variable.qualifiers]
        .into_iter()
        .chain(members)
        .cloned()
        .collect()
}

/// The qualifiers of a variable, and then those of its members if it is a block.
pub(in crate::retarget) fn qualifiers_mut(
    module: &mut Module,
    id: VariableId,
) -> impl Iterator<Item = &mut Qualifiers> {
    let members = match module.types.innermost(module[id].ty) {
        Type::Struct(block) if module.types.structs[block].is_block => {
            &mut module.types.structs[block].fields[..]
        }
        _ => &mut [],
    };
    let members = members.iter_mut().map(|member| &mut member.qualifiers);
    [&mut module.variables[id].qualifiers]
        .into_iter()
        .chain(members)
}
