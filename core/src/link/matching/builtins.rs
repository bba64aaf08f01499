//! The rules on built-in inputs and outputs.

use super::compare::{Comparison, Side, common_version};
use super::conformance::Conformance;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::{BuiltIn, Fact, Field, Interpolation, LayoutName, Stage, Storage};
use crate::link::interface::{block_name, has_default};
use crate::source::Span;

/// Each color that a fragment stage reads, and the outputs that it may come from.
const COLORS: [(BuiltIn, [BuiltIn; 2]); 2] = [
    (BuiltIn::Color, [BuiltIn::FrontColor, BuiltIn::BackColor]),
    (
        BuiltIn::SecondaryColor,
        [BuiltIn::FrontSecondaryColor, BuiltIn::BackSecondaryColor],
    ),
];

/// Pairs of an output and an input. The input may be `invariant` only if the output is.
const INVARIANTS: [(BuiltIn, BuiltIn); 2] = [
    (BuiltIn::Position, BuiltIn::FragCoord),
    (BuiltIn::PointSize, BuiltIn::PointCoord),
];

/// The built-in variable of this name, if the stage mentions it outside `gl_PerVertex`.
fn builtin(module: &Module, name: BuiltIn) -> Option<Side<'_>> {
    Some(Side::new(module, module.find_builtin(name)?))
}

/// GLSL §7.1.7: a program clips in one of two ways.
pub fn two_ways_to_clip(module: &Module) -> Option<Problem> {
    let vertex = first_write(module, BuiltIn::ClipVertex)?;
    let mut distances = [BuiltIn::ClipDistance, BuiltIn::CullDistance].into_iter();
    let (name, distance) = distances.find_map(|name| Some((name, first_write(module, name)?)))?;
    let message = format!("a shader cannot write both `gl_ClipVertex` and `{name}`");
    let problem = Problem::error(message).at(distance);
    Some(problem.label(vertex, "the other write"))
}

/// ES §4.4.1.3: a shader may not write the depth if the depth test runs before it.
pub fn depth_after_test(module: &Module) -> Option<Problem> {
    let write = first_write(module, BuiltIn::FragDepth)?;
    let message = "in GLSL ES, `gl_FragDepth` cannot be written with `early_fragment_tests`";
    has_default(module, LayoutName::EarlyFragmentTests).then(|| Problem::error(message).at(write))
}

fn first_write(module: &Module, name: BuiltIn) -> Option<Span> {
    builtin(module, name)?.variable().first_write
}

/// The rules between neighbouring stages.
pub fn check_pair(producer: &Module, consumer: &Module) -> Vec<Problem> {
    let version = common_version(producer, consumer);
    let mut problems = Vec::from_iter(unwritten_position(producer));
    if consumer.target.stage != Stage::Fragment {
        problems.extend(per_vertex_mismatch(producer, consumer));
    } else if version.has(Fact::BuiltinInvarianceMustMatch) {
        for (output, input) in INVARIANTS {
            problems.extend(invariance_mismatch(producer, consumer, output, input));
        }
    } else if !version.is_es() {
        problems.extend(color_mismatches(producer, consumer));
    }
    problems
}

/// Before GLSL 1.40, section 7.1 requires every vertex stage to write the position, but does not
/// require drivers to check for the write.
fn unwritten_position(module: &Module) -> Option<Problem> {
    let version = module.target.version;
    if module.target.stage != Stage::Vertex || !version.has(Fact::OutputsMustBeWritten) {
        return None;
    }
    if first_write(module, BuiltIn::Position).is_some() {
        return None;
    }
    let problem = Problem::error("the vertex stage never writes `gl_Position`");
    Conformance::Mesa.apply(version, problem.at(module[module.main()].span))
}

/// GLSL §4.5.1: a built-in color input and its outputs must be declared with the same interpolation,
/// or all without one, if they are used.
fn color_mismatches(producer: &Module, consumer: &Module) -> Vec<Problem> {
    let used =
        |module, name| builtin(module, name).filter(|side| side.variable().first_use.is_some());
    let mut problems = Vec::new();
    for (color, sources) in COLORS {
        let Some(input) = used(consumer, color) else {
            continue;
        };
        for output in sources.into_iter().filter_map(|name| used(producer, name)) {
            let mut comparison = Comparison::new([output, input]);
            let is_checked = comparison.version.has(Fact::MesaComparesInterpolation);
            let conformance = Conformance::Tolerated.or_forbidden(is_checked);
            let written = [output, input].map(|side| side.variable().qualifiers.interpolation);
            let keywords = written.map(|interpolation| interpolation.map(Interpolation::keyword));
            comparison.keywords(conformance, "interpolation", keywords);
            problems.extend(comparison.finish("", color.name()));
        }
    }
    problems
}

/// ES 1.00, section 4.6.4: a built-in input is invariant only if its output is.
fn invariance_mismatch(
    producer: &Module,
    consumer: &Module,
    output: BuiltIn,
    input: BuiltIn,
) -> Option<Problem> {
    let invariant =
        |module, name| builtin(module, name).filter(|side| side.variable().qualifiers.invariant);
    let read = invariant(consumer, input)?.variable();
    if producer.is_all_invariant() || invariant(producer, output).is_some() {
        return None;
    }
    let problem = Problem::error(format!("`{input}` is `invariant`, but `{output}` is not"));
    let problem = problem.at(read.first_use.unwrap_or(consumer[consumer.main()].span));
    Some(problem.help(format!("add `invariant {output};` to the vertex stage")))
}

/// A stage's `gl_PerVertex` if the stage redeclares it, or else a member of it that the stage uses.
fn per_vertex(module: &Module, storage: Storage) -> Option<Side<'_>> {
    let (id, _) = module.variables.iter().find(|&(id, variable)| {
        variable.is_builtin()
            && variable.storage == storage
            && (block_name(module, id).is_some()
                || variable.first_use.is_some() && variable.is_in_per_vertex())
    })?;
    Some(Side::new(module, id))
}

fn is_redeclared(side: Side) -> bool {
    let block = side.module.types.block(side.variable().ty);
    block.is_some_and(|block| !block.is_builtin)
}

/// GLSL §7.1: if one stage redeclares `gl_PerVertex`, a neighbour that uses the block must redeclare
/// it in the same way. In ES only `gl_Position` counts, and `gl_PointSize` is ignored (ES API 3.2,
/// 7.4.1).
fn per_vertex_mismatch(producer: &Module, consumer: &Module) -> Option<Problem> {
    let sides = [
        per_vertex(producer, Storage::Output)?,
        per_vertex(consumer, Storage::Input)?,
    ];
    let mut comparison = Comparison::new(sides);
    let is_es = comparison.version.is_es();
    let lists = |side: Side, name: BuiltIn| {
        let mut fields = side.fields().iter();
        fields.any(|field| field.builtin() == Some(name))
    };
    match sides.map(is_redeclared) {
        [false, false] => {}
        [true, true] => {
            let fields = sides.map(Side::fields);
            let is_counted = |field: &&Field| !is_es || field.builtin() != Some(BuiltIn::PointSize);
            let [a, b] =
                fields.map(|members| members.iter().filter(is_counted).map(|field| &field.name));
            comparison.member_names(Conformance::Mesa.or_forbidden(!a.eq(b)), fields);
        }
        redeclared => {
            let block = sides[usize::from(redeclared[1])];
            let conformance = if is_es {
                let is_after_vertex = redeclared[1] && producer.target.stage == Stage::Vertex;
                Conformance::Mesa.when(is_after_vertex && !lists(block, BuiltIn::PointSize))
            } else {
                // Drivers cannot tell a redeclaration with all the core members from no
                // redeclaration.
                let core = [BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance];
                Conformance::Tolerated.or_forbidden(!core.iter().all(|&name| lists(block, name)))
            };
            let mut texts = ["redeclared", "not redeclared"].map(str::to_owned);
            if redeclared[1] {
                texts.reverse();
            }
            comparison.record(conformance, "members", texts);
        }
    }
    comparison.finish("", "gl_PerVertex")
}
