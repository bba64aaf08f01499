//! Every pass, in the order in which they run.

use super::Order::{Backwards, Forwards};
use super::Phase::*;
use super::Work::*;
use super::{Pass, Program, pass};
use crate::emit::glsl::prepare;
#[cfg(feature = "spirv")]
use crate::emit::spirv;
use crate::language::Api::{OpenGl, Vulkan};
use crate::opt::{self, Part};
use crate::program::checks::{duties, lints, refusals};
use crate::program::configure::{bindings, glslc, keep, uniforms, usually};
use crate::retarget::{self, declarations, legalize, opengl, vulkan};
use crate::{link, precompute};
#[cfg(feature = "wgsl")]
use {super::wgsl as rows, crate::retarget::wgsl};

#[rustfmt::skip]
pub const PASSES: &[Pass] = &[
    pass(Read, "ignored-precisions", Stage(declarations::precision::drop_ignored)).required(),
    pass(Read, "chosen-bindings", Fallible(bindings::apply)),
    pass(Read, "glslc-numbers", Fallible(glslc::number)).only(Vulkan),
    pass(Read, "es-bindings", Fallible(es_bindings))
        .after("chosen-bindings", "it takes the bindings that are left"),
    pass(Read, "default-packing", Stage(vulkan::blocks::run)).required().only(Vulkan),
    pass(Read, "descriptor-sets", AllStages(vulkan::bindings::note)).required().only(Vulkan),
    pass(Read, "block-names", AllStages(vulkan::block_names::run)).required().only(Vulkan),

    pass(ToOpenGl, "default-packing", Stage(vulkan::blocks::run)).required(),
    pass(ToOpenGl, "specialize", Fallible(specialize))
        .after("default-packing", "it keeps the offsets of members"),
    pass(ToOpenGl, "combine-samplers", Fallible(combine_samplers))
        .after("specialize", "a specialization constant may pick the sampler state"),
    pass(ToOpenGl, "push-constants", Fallible(push_constants))
        .after("specialize", "it copies members, with their lengths, between stages"),
    pass(ToOpenGl, "match-blocks", AllStages(vulkan::identity::run)).required()
        .after("push-constants", "those are no longer blocks"),
    pass(ToOpenGl, "match-precisions", AllStages(declarations::precision::match_uniforms)).required()
        .after("match-blocks", "it goes by names"),
    pass(ToOpenGl, "descriptor-sets", AllStages(vulkan::bindings::run)).required()
        .after("combine-samplers", "each pair needs a texture unit"),
    pass(ToOpenGl, "check-lone-bindings", Check(lone_bindings))
        .after("descriptor-sets", "it compares the new bindings with the source's"),

    pass(Configure, "keep", Fallible(keep::mark)),
    pass(Configure, "fix-uniforms", Fallible(uniforms::fix)),
    pass(Configure, "unsettable-blocks", Fallible(unsettable_blocks)),
    #[cfg(feature = "wgsl")]
    pass(Configure, "overrides", Fallible(rows::overrides)).only(Vulkan)
        .after("fix-uniforms", "a constant that has been given a value is no override"),
    pass(Configure, "usual-values", Fallible(usually::note))
        .after("fix-uniforms", "what that has made constant is no uniform"),
    pass(Configure, "clip-space", Fallible(clip_space)),

    pass(Prepare, "conform-outputs", AllStages(link::conform::run)).required().only(Vulkan),
    pass(Prepare, "lint", Check(lints::as_written)),
    pass(Prepare, "note-colors", Noting(declarations::colors::note)).required().only(Vulkan),
    pass(Prepare, "note-sample-rate", Noting(opt::sample_rate::note)).required(),
    pass(Prepare, "exactness", Stage(opt::exactness::run)).required(),
    pass(Prepare, "exact-varyings", AllStages(link::exact::run)).required()
        .after("exactness", "it starts from the inputs that were marked"),

    pass(Position, "mem2reg", Stage(opt::mem2reg::run_without_globals)),
    pass(Position, "precompute-position", Noting(precompute::position::run))
        .after("mem2reg", "an expression goes on through local variables"),

    pass(Enter, "strict-math", Stage(opt::exactness::strict)).required(),
    pass(Enter, "note-assignments", Noting(opt::written::note)).required(),
    pass(Enter, "mem2reg", Stage(opt::mem2reg::run)).basic()
        .after("exactness", "`precise` is a mark on variables, which then go"),

    pass(Simplify, "inline", Stage(opt::inline::run))
        .after("mem2reg", "it weighs a function by what is left of it"),
    pass(Simplify, "mem2reg", Stage(opt::mem2reg::run)).follows_up()
        .after("inline", "a body brings its variables and its stores to outputs along"),
    pass(Simplify, "mem2reg", Stage(opt::mem2reg::run_for_locals)).basic(),
    pass(Simplify, "rounding", Stage(opt::exactness::rounding::run)).required()
        .after("mem2reg", "values are told apart where variables and functions are not"),
    pass(Simplify, "dce", Stage(opt::dce::run)).basic()
        .with_parts(&[("narrow", Part::Narrow)])
        .after("rounding", "it is the first to make an inexact rewrite"),
    pass(Simplify, "simplify", Stage(opt::simplify::run)).basic()
        .with_parts(&[("algebra", Part::Algebra), ("if-convert", Part::IfConvert)])
        .after("dce", "it counts uses, and dead ones would make a rule look dearer"),
    pass(Simplify, "thread", Stage(opt::thread::run)),
    pass(Simplify, "memory", Stage(opt::memory::run)),
    pass(Simplify, "unroll", Stage(opt::loops::unroll::run)),

    pass(Leave, "assignments", Noting(opt::written::restore)).required()
        .after("note-assignments", "it puts back what was noted"),

    pass(Prune, "unread", Across(Backwards, link::dead::run)).required(),

    pass(Exchange, "propagate", Across(Forwards, link::propagate::run)),
    pass(Exchange, "unread", Across(Backwards, link::dead::run)).required()
        .after("propagate", "what was replaced is no longer read"),

    pass(Diagnose, "lint", Check(lints::undefined)),
    pass(Diagnose, "check-precomputed", Check(refusals::check_precomputed)),

    pass(Precompute, "gather-uniforms", Noting(precompute::gather::run)),
    pass(Precompute, "precompute", Noting(precompute::run))
        .after("gather-uniforms", "that leaves it more to move"),

    pass(Specialize, "note-reflection", Noting(declarations::reflection::run)).required(),
    pass(Specialize, "usually", Noting(crate::usually::run))
        .after("note-reflection", "`Globals` must keep the precomputed uniforms that this replaces"),

    pass(Retarget, "note-reflection", Noting(declarations::reflection::run)).required(),
    pass(Retarget, "version", Stage(retarget::version::run)).required(),
    pass(Retarget, "per-vertex", Stage(declarations::per_vertex::run)).required(),
    pass(Retarget, "state", AllStages(retarget::state::run)).required()
        .after("version", "it compares the source's version with the target's"),
    pass(Retarget, "built-in-names", Noting(declarations::builtin_names::run)).required().only(OpenGl),
    pass(Retarget, "vulkan-built-ins", Noting(opengl::builtins::run)).required().only(Vulkan),
    pass(Retarget, "colors", AllStages(declarations::colors::run)).required(),
    pass(Retarget, "legacy-varyings", AllStages(declarations::legacy_varyings::run)).required()
        .after("per-vertex", "they may be members of that block"),
    pass(Retarget, "varying-locations", AllStages(declarations::locations::run)).required().only(OpenGl),
    pass(Retarget, "varying-shapes", AllStages(declarations::varyings::run)).required().only(OpenGl)
        .after("varying-locations", "the parts are named after what both ends are called"),
    pass(Retarget, "unwritten", AllStages(declarations::unwritten::run)).required()
        .after("legacy-varyings", "those need not be written"),
    pass(Retarget, "twin-varyings", AllStages(declarations::twins::run)).required().only(OpenGl),
    pass(Retarget, "interpolation", AllStages(declarations::interpolation::run)).required().only(OpenGl)
        .after("twin-varyings", "all inputs of one output then agree"),
    pass(Retarget, "integer-attributes", Noting(declarations::attributes::run)).required().only(OpenGl),
    pass(Retarget, "uniform-blocks", AllStages(declarations::blocks::run)).required().only(OpenGl),
    pass(Retarget, "uniform-defaults", Noting(declarations::defaults::run)).required(),
    pass(Retarget, "unused-fields", Stage(declarations::fields::run)).required().only(OpenGl)
        .after("uniform-blocks", "a block cannot lose a member, but a struct can"),
    pass(Retarget, "offsets", AllStages(declarations::offsets::run)).required().only(OpenGl)
        .after("uniform-blocks", "a plain uniform needs no gap"),
    pass(Retarget, "layouts", Noting(declarations::layouts::run)).required().only(OpenGl)
        .after("colors", "it gives outputs their locations"),
    pass(Retarget, "spelling", Stage(declarations::spelling::run)).required()
        .after("interpolation", "it copies `invariant` to inputs"),
    pass(Retarget, "reserved-names", AllStages(declarations::names::run)).required().only(OpenGl)
        .after("uniform-blocks", "the name of a block becomes that of a variable"),
    pass(Retarget, "precisions", AllStages(declarations::precision::run)).required().only(OpenGl),
    pass(Retarget, "switches", Noting(retarget::switches::run)).required().only(OpenGl),
    pass(Retarget, "loops", Noting(retarget::loops::run)).required().only(OpenGl),
    pass(Retarget, "built-ins", Noting(retarget::builtins::run)).required()
        .after("loops", "`min` and `clamp` still show how far a loop can go"),
    pass(Retarget, "calls", Stage(retarget::calls::run)).required(),
    pass(Retarget, "arrays-of-arrays", Stage(retarget::arrays_of_arrays::run)).required().only(OpenGl),
    pass(Retarget, "array-values", Stage(retarget::arrays::run)).required().only(OpenGl),
    pass(Retarget, "run-time-indices", Noting(retarget::indices::run)).required().only(OpenGl)
        .after("loops", "the counter of a loop is a valid index"),
    pass(Retarget, "sampler-indices", Noting(retarget::indices::run_for_samplers)).required().only(Vulkan),
    pass(Retarget, "struct-samplers", Stage(opengl::struct_samplers::run)).required().only(Vulkan)
        .after("sampler-indices", "each use must lead to one sampler"),

    pass(Verify, "extensions", Noting(retarget::extensions::run)).required().only(OpenGl),
    pass(Verify, "check-target", Check(refusals::check_target)),
    pass(Verify, "check-losses", Check(refusals::check_losses)),

    pass(Pack, "hoist", Across(Forwards, link::hoist::run))
        .after("propagate", "a constant needs no varying to be moved into"),
    pass(Pack, "unread", Across(Backwards, link::dead::run)).required().follows_up()
        .after("hoist", "a move frees the varyings that it was computed from"),
    pass(Pack, "pack", Across(Forwards, link::pack::run)).required()
        .after("unread", "only what is live gets a slot"),

    pass(Finish, "lint", Check(lints::unfit)).only(OpenGl),
    pass(Finish, "check-duties", Check(duties::check)),
    pass(Finish, "repeated-blocks", AllStages(link::uniforms::drop_repeated)).only(OpenGl),
    pass(Finish, "unfit", Stage(declarations::unfit::run)).required().only(Vulkan),
    pass(Finish, "globals", Fallible(globals)).only(Vulkan)
        .after("hoist", "it shares only loose uniforms between stages"),
    pass(Finish, "assign-bindings", Fallible(assign_bindings)).only(Vulkan)
        .after("globals", "that block is the first to get a binding"),
    pass(Finish, "swizzles", Stage(legalize::swizzles::run)).required(),
    pass(Finish, "vectorize", Stage(opt::vectorize::run))
        .after("swizzles", "that is the last to narrow, which would undo it"),
    pass(Finish, "licm", Stage(opt::loops::licm::run)),
    pass(Finish, "sample-rate", Noting(opt::sample_rate::restore)).required()
        .after("note-sample-rate", "it puts back what was noted"),
    pass(Finish, "assign-locations", Fallible(assign_locations)).only(Vulkan)
        .after("sample-rate", "an input that it mentions must stay"),

    pass(Legalize, "unfit", Stage(declarations::unfit::run)).required(),
    pass(Legalize, "unused", Stage(legalize::unused::run)).required(),
    pass(Legalize, "sizes", Stage(legalize::sizes::run)).required()
        .after("unfit", "an array that the target lacks must not be mentioned"),
    pass(Legalize, "hidden", Hinting(prepare::hidden::run)).required(),
    pass(Legalize, "precise", Stage(legalize::precise::run)).required(),
    pass(Legalize, "structs", Stage(legalize::structs::run)).required(),
    pass(Legalize, "arrays", Stage(legalize::arrays::run)).required()
        .after("structs", "a field may be an array"),
    pass(Legalize, "headers", Stage(legalize::headers::run)).required(),
    pass(Legalize, "blanks", Stage(legalize::blanks::run)).required()
        .after("headers", "that adds arguments to jumps"),
    pass(Legalize, "block-swizzles", Hinting(prepare::block_swizzles::run)).required(),
    pass(Legalize, "indices", Hinting(prepare::indices::run)).required()
        .after("headers", "it looks for counters in the header"),
    pass(Legalize, "precision", Hinting(prepare::precision::run)).required()
        .after("indices", "an index that is written out cannot pass through a variable"),
    pass(Legalize, "chains", Hinting(prepare::chains::run)).required()
        .after("precision", "that leaves alone what is written out"),

    #[cfg(feature = "spirv")]
    pass(Encode, "captures", Stage(spirv::prepare::captures::run)).required(),
    #[cfg(feature = "spirv")]
    pass(Encode, "lengths", Stage(spirv::prepare::lengths::run)).required(),
    #[cfg(feature = "spirv")]
    pass(Encode, "per-vertex-members", Stage(spirv::prepare::per_vertex::run)).required()
        .after("lengths", "each member of `gl_in` becomes an array of that length"),
    #[cfg(feature = "spirv")]
    pass(Encode, "derived-built-ins", Stage(spirv::prepare::derived::run)).required(),

    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "per-vertex-variables", Stage(wgsl::entry_point::split_per_vertex)).required(),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "check-wgsl", Check(rows::check))
        .after("per-vertex-variables", "it checks the members that are used"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "point-size", Fallible(rows::point_size)),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "switches", Noting(retarget::switches::run_for_wgsl)).required(),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "pointers", Stage(wgsl::pointers::run)).required(),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "split-samplers", Fallible(rows::samplers)),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "textures", Fallible(rows::textures))
        .after("split-samplers", "the types tell which textures hold depths"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "run-time-constants", Stage(wgsl::constants::run)).required(),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "built-ins", Noting(retarget::builtins::run_for_wgsl)).required()
        .after("run-time-constants", "a constant expression stands in no block"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "composites", Stage(wgsl::composites::run)).required()
        .after("built-ins", "`inverse` divides a matrix"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "discards", Stage(wgsl::discards::run)).required(),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "entry-point", AllStages(wgsl::entry_point::run)).required()
        .after("discards", "each `return` gives back the outputs"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "swizzled-stores", Stage(wgsl::stores::run)).required()
        .after("entry-point", "an output may be a part of its location"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "stored-types", Fallible(rows::memory))
        .after("swizzled-stores", "it converts one component at a time"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "headers", Stage(legalize::headers::run)).required(),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "run-time-constants", Stage(wgsl::constants::run)).required()
        .after("composites", "polyfills and columns may be constant expressions again"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "barriers", Fallible(rows::barriers))
        .after("entry-point", "WGSL trusts a parameter, but not a global"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "blanks", Stage(legalize::blanks::run)).required()
        .after("headers", "that adds arguments to jumps"),
    #[cfg(feature = "wgsl")]
    pass(ToWgsl, "identifiers", Stage(wgsl::names::run)).required(),
];

fn es_bindings(program: &mut Program) {
    let collisions = declarations::bindings::run(program.modules, program.settings);
    if program.request.may_lack_stages() {
        refusals::refuse_losses(program, collisions);
    }
}

fn lone_bindings(program: &mut Program) {
    if program.request.may_lack_stages() {
        let collisions = vulkan::bindings::possible_collisions(program.modules, program.settings);
        refusals::refuse_losses(program, collisions);
    }
}

fn specialize(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(vulkan::specialize::run(program.modules));
}

fn combine_samplers(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(vulkan::samplers::run(program.modules, program.boundaries));
}

fn push_constants(program: &mut Program) {
    program
        .problems
        .refusals
        .extend(vulkan::push_constants::run(program.modules));
}

fn unsettable_blocks(program: &mut Program) {
    if program.request.options.precompute_blocks {
        precompute::inputs::note_unsettable_blocks(program.modules);
    }
}

fn clip_space(program: &mut Program) {
    match program.request.clip_space {
        Some(conversion) => {
            let problems = retarget::clip_space::run(program.modules, conversion);
            program.problems.errors.extend(problems);
        }
        None => {
            let targets = &program.request.all_targets;
            let problem = retarget::clip_space::check_agreement(program.modules, targets);
            program.problems.errors.extend(problem);
        }
    }
}

fn globals(program: &mut Program) {
    opengl::globals::run(program.modules, program.request.is_linked());
}

fn assign_bindings(program: &mut Program) {
    let (is_linked, chosen) = (
        program.request.is_linked(),
        &program.request.options.bindings,
    );
    opengl::bindings::run(program.modules, is_linked, chosen);
    let problem = precompute::globals::check(program.modules, is_linked, chosen);
    program.problems.errors.extend(problem);
    bindings::check_collisions(program);
}

fn assign_locations(program: &mut Program) {
    let is_optimized = (program.modules.iter()).all(|(_, module)| program.is_optimized(module));
    let refusals = opengl::locations::run(program.modules, program.boundaries, is_optimized);
    program.problems.refusals.extend(refusals);
}
