//! Produces the SPIR-V or the WGSL of each stage, and the pipeline that goes with it.
//!
//! No condition is open for these targets, so each stage has one module.

use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::Platform;
use crate::program::read::Specializations;
use crate::{Output, Pipeline, Shader, reflect};

fn final_modules<'a>(program: &'a Specializations) -> Vec<(&'a Module, &'a Artifacts)> {
    let final_module = |stage| {
        let id = program
            .first_module(stage)
            .expect("every stage has compiled");
        (&program.modules[id], program.modules.artifacts(id))
    };
    program.request.stage_list().map(final_module).collect()
}

/// Adds the pipeline to `output`, if the target has one. The back end then adds to that.
pub fn reflect_pipeline(program: &Specializations, output: &mut Output) -> Result<(), Problem> {
    let (vulkan, entry_point) = match (&program.request.spirv, program.request.platform()) {
        (Some(options), _) => (Some(options.vulkan), options.entry_point),
        (_, Some(Platform::Wgsl)) => (None, "main"),
        _ => return Ok(()),
    };
    let stages = final_modules(program);
    if !program.request.is_linked() {
        reflect::pipeline::check_descriptors(&stages)?;
    }
    let pipeline = reflect::pipeline::of(&stages, vulkan, entry_point);
    reflect::pipeline::complete_blocks(&mut output.reflection, &pipeline);
    output.pipeline = Some(pipeline);
    Ok(())
}

#[cfg(feature = "spirv")]
pub fn spirv(
    sources: &crate::source::Sources,
    program: &Specializations,
    pipeline: &mut Pipeline,
) -> Result<Vec<Shader>, Problem> {
    let request = program.request;
    let options = request.spirv.as_ref().expect("the target is Vulkan");
    let settings = crate::emit::spirv::Settings {
        vulkan: options.vulkan,
        version: options.version,
        entry_point: options.entry_point,
        has_names: !request.options.minify,
        sources: request.options.debug.then_some(sources),
    };
    let encode = |(module, _): (&Module, _)| {
        let binary = crate::emit::spirv::emit(module, &settings)?;
        pipeline.require(&binary.features, &binary.extensions);
        Ok(Shader {
            stage: module.target.stage,
            text: String::new(),
            words: binary.words,
        })
    };
    final_modules(program).into_iter().map(encode).collect()
}

#[cfg(feature = "wgsl")]
pub fn wgsl(program: &Specializations, pipeline: &mut Pipeline) -> Result<Vec<Shader>, Problem> {
    let stages = final_modules(program);
    reflect::pipeline::add_entries(pipeline, &stages)?;
    let print = |(module, _): (&Module, _)| {
        let emitted = crate::emit::wgsl::emit(module, program.request.options.minify)?;
        pipeline.require(&emitted.features, &[]);
        Ok(Shader {
            stage: module.target.stage,
            text: emitted.text,
            words: Vec::new(),
        })
    };
    stages.into_iter().map(print).collect()
}
