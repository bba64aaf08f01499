//! Every pass, in the order in which they run.

use super::Flow::{Backwards, Forwards};
use super::Phase::*;
use super::{Pass, boundary, program, stage};
use crate::emit::legalize;
use crate::link;
use crate::opt::{self, Part};
use crate::precompute;
use crate::retarget::{self, declarations};

#[rustfmt::skip]
pub const PASSES: &[Pass] = &[
    stage(Prepare, "note-sample-rate", opt::sample_rate::note).required(),
    stage(Prepare, "exactness", opt::exactness::run).required(),
    program(Prepare, "exact-varyings", link::exact::run).required()
        .after("exactness", "it starts from the inputs that were marked"),

    stage(Place, "mem2reg", opt::mem2reg::run_without_globals),
    stage(Place, "precompute-position", precompute::position::run)
        .after("mem2reg", "an expression goes on through local variables"),

    stage(Enter, "strict-math", opt::exactness::strict).required(),
    stage(Enter, "note-assignments", opt::written::note).required(),
    stage(Enter, "mem2reg", opt::mem2reg::run).basic()
        .after("exactness", "`precise` is a mark on variables, which then go"),

    stage(Simplify, "inline", opt::inline::run)
        .after("mem2reg", "it weighs a function by what is left of it"),
    stage(Simplify, "mem2reg", opt::mem2reg::run).follows_up()
        .after("inline", "a body brings its variables and its stores to outputs along"),
    stage(Simplify, "mem2reg", opt::mem2reg::run_for_locals).basic(),
    stage(Simplify, "rounding", opt::exactness::rounding::run).required()
        .after("mem2reg", "values are told apart where variables and functions are not"),
    stage(Simplify, "dce", opt::dce::run).basic()
        .with_parts(&[("narrow", Part::Narrow)])
        .after("rounding", "it is the first to make an inexact rewrite"),
    stage(Simplify, "simplify", opt::simplify::run).basic()
        .with_parts(&[("algebra", Part::Algebra), ("facts", Part::Facts), ("if-convert", Part::IfConvert)])
        .after("dce", "it counts uses, and dead ones would make a rule look dearer"),
    stage(Simplify, "thread", opt::thread::run),
    stage(Simplify, "memory", opt::memory::run),
    stage(Simplify, "unroll", opt::loops::unroll::run),
    stage(Simplify, "parameters", opt::parameters::run)
        .after("inline", "only the functions that stay are worth trimming"),

    stage(Leave, "assignments", opt::written::restore).required()
        .after("note-assignments", "it puts back what was noted"),

    boundary(Prune, "unread", Backwards, link::dead::run).required(),

    boundary(Exchange, "propagate", Forwards, link::propagate::run),
    boundary(Exchange, "unread", Backwards, link::dead::run).required()
        .after("propagate", "what was replaced is no longer read"),

    stage(Precompute, "gather-uniforms", precompute::gather::run),
    stage(Precompute, "precompute", precompute::run)
        .after("gather-uniforms", "that leaves it more to move"),

    stage(Retarget, "note-reflection", declarations::host::run).required(),
    stage(Retarget, "version", retarget::version::run).required(),
    stage(Retarget, "per-vertex", declarations::per_vertex::run).required(),
    stage(Retarget, "built-in-names", declarations::builtin_names::run).required(),
    program(Retarget, "colors", declarations::colors::run).required(),
    program(Retarget, "legacy-varyings", declarations::legacy_varyings::run).required()
        .after("per-vertex", "they may be members of that block"),
    program(Retarget, "varying-locations", declarations::locations::run).required(),
    program(Retarget, "varying-shapes", declarations::varyings::run).required()
        .after("varying-locations", "the parts are named after what both ends are called"),
    program(Retarget, "unwritten", declarations::unwritten::run).required()
        .after("legacy-varyings", "those need not be written"),
    program(Retarget, "interpolation", declarations::interpolation::run).required(),
    stage(Retarget, "integer-attributes", declarations::attributes::run).required(),
    program(Retarget, "uniform-blocks", declarations::blocks::run).required(),
    stage(Retarget, "uniform-defaults", declarations::defaults::run).required(),
    stage(Retarget, "unused-fields", declarations::fields::run).required()
        .after("uniform-blocks", "a block cannot lose a member, but a struct can"),
    program(Retarget, "offsets", declarations::offsets::run).required()
        .after("uniform-blocks", "a plain uniform needs no gap"),
    stage(Retarget, "layouts", declarations::layouts::run).required()
        .after("colors", "it gives outputs their locations"),
    stage(Retarget, "spelling", declarations::spelling::run).required()
        .after("interpolation", "it copies `invariant` to inputs"),
    program(Retarget, "reserved-names", declarations::names::run).required()
        .after("uniform-blocks", "the name of a block becomes that of a variable"),
    program(Retarget, "precisions", declarations::precision::run).required(),
    stage(Retarget, "switches", retarget::switches::run).required(),
    stage(Retarget, "loops", retarget::loops::run).required(),
    stage(Retarget, "built-ins", retarget::builtins::run).required()
        .after("loops", "`min` and `clamp` still show how far a loop can go"),
    stage(Retarget, "calls", retarget::calls::run).required(),
    stage(Retarget, "array-values", retarget::arrays::run).required(),
    stage(Retarget, "run-time-indices", retarget::indices::run).required()
        .after("loops", "the counter of a loop is a valid index"),

    boundary(Pack, "hoist", Forwards, link::hoist::run)
        .after("propagate", "a constant needs no varying to be moved into"),
    boundary(Pack, "unread", Backwards, link::dead::run).required().follows_up()
        .after("hoist", "a move frees the varyings that it was computed from"),
    boundary(Pack, "pack", Forwards, link::pack::run).required()
        .after("unread", "only what is live gets a slot"),

    program(Finish, "repeated-blocks", link::uniforms::drop_repeated),
    stage(Finish, "swizzles", legalize::swizzles::run).required(),
    stage(Finish, "vectorize", opt::vectorize::run)
        .after("swizzles", "that is the last to narrow, which would undo it"),
    stage(Finish, "licm", opt::loops::licm::run),
    stage(Finish, "sample-rate", opt::sample_rate::restore).required()
        .after("note-sample-rate", "it puts back what was noted"),

    stage(Legalize, "unfit", declarations::unfit::run).required(),
    stage(Legalize, "unused", legalize::unused::run).required(),
    stage(Legalize, "sizes", legalize::sizes::run).required()
        .after("unfit", "an array that the target lacks must not be mentioned"),
    stage(Legalize, "hidden", legalize::hidden::run).required(),
    stage(Legalize, "precise", legalize::precise::run).required(),
    stage(Legalize, "structs", legalize::structs::run).required(),
    stage(Legalize, "arrays", legalize::arrays::run).required()
        .after("structs", "a field may be an array"),
    stage(Legalize, "headers", legalize::headers::run).required(),
    stage(Legalize, "blanks", legalize::blanks::run).required()
        .after("headers", "that adds arguments to jumps"),
    stage(Legalize, "indices", legalize::indices::run).required()
        .after("headers", "it looks for counters in the header"),
    stage(Legalize, "precision", legalize::precision::run).required()
        .after("indices", "an index that is written out cannot pass through a variable"),
    stage(Legalize, "chains", legalize::chains::run).required()
        .after("precision", "that leaves alone what is written out"),
];
