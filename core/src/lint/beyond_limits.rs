//! Warns of a stage that needs more attributes, uniforms or samplers than its version guarantees.
//! The same warning for varyings comes from `link::packing`, which knows how many slots they take.

use crate::diagnostic::{Lint, Problem};
use crate::ir::{Global, Module, VariableId};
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
    let mut findings = Vec::new();
    let mut compare = |what, ids: &[VariableId], weight: fn(Type) -> u32, needed, most| {
        if needed > most {
            let largest = ids.iter().max_by_key(|&&id| sum(&[id], weight));
            findings.extend(largest.map(|&id| finding(module, what, id, needed, most)));
        }
    };

    if stage == Stage::Vertex {
        let inputs = used(module, Storage::Input);
        let needed = sum(&inputs, columns);
        compare(
            "attributes",
            &inputs,
            columns,
            needed,
            guaranteed.attributes,
        );
    }
    let needed = if module.target.version.is_es() {
        rows(module, &uniforms)
    } else {
        // A desktop driver may pack as it likes, so only the least possible number is certain.
        sum(&uniforms, components).div_ceil(4)
    };
    compare(
        "uniform vectors",
        &uniforms,
        components,
        needed,
        guaranteed.uniform_vectors,
    );
    let needed = sum(&uniforms, samplers);
    compare("samplers", &uniforms, samplers, needed, guaranteed.samplers);
    findings
}

/// The variables of one storage class that the stage uses. Those under an open condition are left
/// out, because no configuration may declare them all at once.
fn used(module: &Module, storage: Storage) -> Vec<VariableId> {
    let used = |global: &Global| match *global {
        Global::Variable(id) if module[id].storage == storage && module.is_used(id) => Some(id),
        _ => None,
    };
    let used = module.globals.iter().filter_map(used);
    used.filter(|&id| !module[id].is_conditional()).collect()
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
