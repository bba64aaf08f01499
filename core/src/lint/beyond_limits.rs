//! Warns of a stage that needs more attributes, uniforms or samplers than its version guarantees.
//! The same warning for varyings comes from `link::packing`, which knows how many slots they take.

use crate::diagnostic::{Lint, Problem};
use crate::ir::{Module, VariableId};
use crate::language::{OpaqueClass, Rectangle, Stage, Storage, Type, rows_needed};

pub fn check(module: &Module) -> Vec<Problem> {
    let (types, stage) = (&module.types, module.target.stage);
    let guaranteed = module.target.version.guaranteed(stage);
    let mut uniforms = used(module, Storage::Uniform);
    uniforms.retain(|&id| types.block(module[id].ty).is_none());
    let sum = |ids: &[VariableId], weight| {
        let weights = ids.iter().map(|&id| types.sum(module[id].ty, weight));
        weights.fold(0, u32::saturating_add)
    };
    let mut inputs = used(module, Storage::Input);
    inputs.retain(|_| stage == Stage::Vertex);
    let vectors = if module.target.version.is_es() {
        rows(module, &uniforms)
    } else {
        // A desktop driver may pack as it likes, so only the least possible number is certain.
        sum(&uniforms, components).div_ceil(4)
    };
    let check = |what, ids: &[VariableId], weight: fn(Type) -> u32, packed: Option<u32>, most| {
        let needed = packed.unwrap_or_else(|| sum(ids, weight));
        let largest = ids.iter().max_by_key(|&&id| sum(&[id], weight))?;
        (needed > most).then(|| finding(module, what, *largest, needed, most))
    };
    let most = guaranteed.uniform_vectors;
    let findings = [
        check("attributes", &inputs, columns, None, guaranteed.attributes),
        check(
            "uniform vectors",
            &uniforms,
            components,
            Some(vectors),
            most,
        ),
        check("samplers", &uniforms, samplers, None, guaranteed.samplers),
    ];
    findings.into_iter().flatten().collect()
}

/// The variables of one storage class that the stage uses. Those under an `#if` that is decided at
/// run time are left out, because no configuration may declare them all at once.
fn used(module: &Module, storage: Storage) -> Vec<VariableId> {
    let mut all = module.interface();
    all.retain(|&id| module[id].storage == storage && module.is_used(id));
    all.retain(|&id| !module[id].is_conditional());
    all
}

/// The vectors that uniforms take under the packing rules of ES, where no two elements of an array
/// share a vector.
fn rows(module: &Module, uniforms: &[VariableId]) -> u32 {
    let of_uniform = |&id: &VariableId| Rectangle::all_of(&module.types, module[id].ty);
    let rectangles: Vec<Rectangle> = uniforms.iter().flat_map(of_uniform).collect();
    rows_needed(&rectangles).try_into().unwrap_or(u32::MAX)
}

fn columns(ty: Type) -> u32 {
    ty.shape().map_or(0, |shape| shape.columns.into())
}

fn components(ty: Type) -> u32 {
    ty.shape().map_or(0, |shape| shape.components() as u32)
}

fn samplers(ty: Type) -> u32 {
    matches!(ty, Type::Opaque(opaque) if opaque.class == OpaqueClass::Sampler).into()
}

fn finding(module: &Module, what: &str, largest: VariableId, needed: u32, most: u32) -> Problem {
    let (stage, version) = (module.target.stage, module.target.version);
    Lint::BeyondLimits
        .warning(format!("the {stage} stage needs more {what} than every driver has"))
        .label(module[largest].span, "this is the largest")
        .note(format!(
            "it needs {needed} and `#version {version}` guarantees {most}, so some drivers will not link the program"
        ))
        .help("use fewer, or have the application ask for the limit first")
}
