//! The rows of the table that give a pass for WGSL the options, or take its refusals.

use super::Program;
use crate::language::Platform;
use crate::retarget::wgsl::{self, entry_point, on_each};

pub fn overrides(program: &mut Program) {
    if (program.modules.iter()).any(|(_, module)| module.specialization_constants.len() > 0)
        && program.request.platform() == Some(Platform::Wgsl)
    {
        program
            .problems
            .errors
            .extend(wgsl::overrides::run(program.modules));
    }
}

pub fn check(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(on_each(program.modules, wgsl::check::run));
}

pub fn point_size(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(on_each(program.modules, entry_point::drop_point_size));
}

pub fn samplers(program: &mut Program) {
    wgsl::samplers::run(program.modules, program.request.is_linked());
    program.problems.refusals.extend(wgsl::access::run(
        program.modules,
        program.request.is_linked(),
    ));
}

pub fn textures(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(on_each(program.modules, wgsl::textures::run));
}

pub fn memory(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(on_each(program.modules, wgsl::memory::run));
}

pub fn barriers(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(on_each(program.modules, wgsl::barriers::run));
}
