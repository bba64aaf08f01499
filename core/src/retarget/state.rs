//! Finds the fixed-function state that a program relies on and that its target does not give by
//! default. The code does not change: each difference becomes a duty of the application.

use crate::Duty;
use crate::ir::{Module, Op, VariableId};
use crate::language::{Api, BuiltIn, Extension, Interpolation, Qualifiers, Stage, Storage, Target};
use crate::link::{Boundary, Modules, Port, matched};
use crate::opt::exactness::{BackwardSlice, Follow};

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    let stages = modules.iter().map(|(_, module)| module.target.stage);
    let last_before_rasterizer = stages.filter(|&stage| stage < Stage::Fragment).max();
    let apis = modules.iter().map(|(_, module)| module.origin.as_ref());
    let apis: Vec<Api> = apis.flatten().map(|source| source.api).collect();
    let needs_first_vertex = apis.contains(&Api::Vulkan) && !vertices_agree(modules, boundaries);
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        let (Some(source), target) = (&module.origin, &module.target) else {
            continue;
        };
        let uses = |builtin| {
            module
                .find_builtin(builtin)
                .is_some_and(|id| module.is_used(id))
        };
        let is_desktop = target.api == Api::OpenGl && !target.version.is_es();
        let feeds_rasterizer = Some(target.stage) == last_before_rasterizer;
        let rasterized = match target.stage {
            Stage::Fragment => Some(Storage::Input),
            _ => feeds_rasterizer.then_some(Storage::Output),
        };
        let mut variables = module.interface().into_iter();
        let has_flat =
            variables.any(|id| Some(module[id].storage) == rasterized && is_flat(module, id));
        let keeps_broadcast = target.keeps_variable(BuiltIn::FragColor) && broadcasts(target);
        let loses_broadcast = uses(BuiltIn::FragColor) && broadcasts(source) && !keeps_broadcast;

        let duties = [
            (
                is_desktop && feeds_rasterizer && uses(BuiltIn::PointSize),
                Duty::EnablePointSize,
            ),
            (
                is_desktop && uses(BuiltIn::PointCoord),
                Duty::EnablePointSprite,
            ),
            (
                needs_first_vertex && has_flat,
                Duty::UseFirstProvokingVertex,
            ),
            (loses_broadcast, Duty::BroadcastColor),
        ];
        let needed = duties.into_iter().filter(|(is_needed, _)| *is_needed);
        artifacts.duties.extend(needed.map(|(_, duty)| duty));
    }
}

/// Whether all vertices of a primitive are known to have the same `flat` values, such as the number of
/// their instance. It then does not matter which is the provoking vertex.
fn vertices_agree(modules: &Modules, boundaries: &[Boundary]) -> bool {
    let is_flat = |port: &Port| is_flat(&modules[port.module], port.variable);
    let agrees = |port: &Port| is_same_for_an_instance(&modules[port.module], port.variable);
    !boundaries.is_empty()
        && boundaries.iter().all(|boundary| {
            boundary.stages(modules) == (Stage::Vertex, Stage::Fragment)
                && (matched(modules, boundary).iter())
                    .filter(|varying| varying.ports().any(is_flat))
                    .all(|varying| varying.outputs.iter().all(agrees))
        })
}

/// Whether an output of a vertex stage depends only on uniforms and on the number of the instance.
fn is_same_for_an_instance(module: &Module, output: VariableId) -> bool {
    let slice = BackwardSlice::of_variables(module, &[output], Follow::DataAndControl);
    let may_differ = |id: VariableId| {
        let is_instance =
            module[id].is(BuiltIn::InstanceIndex) || module[id].is(BuiltIn::InstanceID);
        matches!(module[id].storage, Storage::Input | Storage::Buffer) && !is_instance
    };
    let mut variables = module.variables.handles().filter(|&id| slice.variables[id]);
    !variables.any(may_differ)
        && !(slice.found.iter()).any(|&value| matches!(module.op(value), Op::Intrinsic(_)))
}

/// Whether the code uses a varying that is `flat`, or a block with such a member.
fn is_flat(module: &Module, id: VariableId) -> bool {
    let has_flat = |qualifiers: &Qualifiers| qualifiers.interpolation == Some(Interpolation::Flat);
    let fields = module.types.fields(module.types.innermost(module[id].ty));
    module.is_used(id)
        && (has_flat(&module[id].qualifiers) || fields.iter().any(|f| has_flat(&f.qualifiers)))
}

/// Whether `gl_FragColor` writes to every draw buffer, given that this version has it. In GLSL ES it
/// writes only to the first, unless the shader enables `GL_EXT_draw_buffers`.
fn broadcasts(target: &Target) -> bool {
    !target.version.is_es() || target.enabled.contains(Extension::DrawBuffers)
}
