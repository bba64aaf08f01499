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

/// Each output, and the input that is invariant only with it.
const INVARIANTS: [(BuiltIn, BuiltIn); 2] = [
    (BuiltIn::Position, BuiltIn::FragCoord),
    (BuiltIn::PointSize, BuiltIn::PointCoord),
];

/// The built-in variable of this name, if the stage mentions it outside `gl_PerVertex`.
fn builtin(module: &Module, name: BuiltIn) -> Option<Side<'_>> {
    Some(Side::new(module, module.find_builtin(name)?))
}

/// GLSL 7.1.7: a program clips in one of two ways.
pub fn two_ways_to_clip(module: &Module) -> Option<Problem> {
    let vertex = first_write(module, BuiltIn::ClipVertex)?;
    let mut distances = [BuiltIn::ClipDistance, BuiltIn::CullDistance].into_iter();
    let (name, distance) = distances.find_map(|name| Some((name, first_write(module, name)?)))?;
    let problem = Problem::error(format!(
        "a shader cannot write both `gl_ClipVertex` and `{name}`"
    ));
    Some(problem.at(distance).label(vertex, "the other write"))
}

/// ES 4.4.1.3: the depth that has been tested cannot be changed.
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

/// Before GLSL 1.40, section 7.1 asks every vertex stage for a position, but no driver to check.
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

/// GLSL 4.5.1: the colors that are used are declared with the same interpolation, or all without.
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
            let keywords = written.map(|own| own.map(Interpolation::keyword));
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

/// A stage's `gl_PerVertex` if it declares it again, or else a member of it that it uses.
fn per_vertex(module: &Module, storage: Storage) -> Option<Side<'_>> {
    let (id, _) = module.variables.iter().find(|&(id, own)| {
        own.is_builtin()
            && own.storage == storage
            && (block_name(module, id).is_some()
                || own.first_use.is_some()
                    && own
                        .builtin
                        .is_some_and(|name| BuiltIn::PER_VERTEX.contains(&name)))
    })?;
    Some(Side::new(module, id))
}

fn is_redeclared(side: Side) -> bool {
    let block = side.module.types.block(side.variable().ty);
    block.is_some_and(|block| !block.is_builtin)
}

/// GLSL 7.1: if one stage declares `gl_PerVertex` again, a neighbour that uses it does so in the
/// same way. ES has only `gl_Position` in it, and ignores `gl_PointSize` (ES API 3.2, 7.4.1).
fn per_vertex_mismatch(producer: &Module, consumer: &Module) -> Option<Problem> {
    let sides = [
        per_vertex(producer, Storage::Output)?,
        per_vertex(consumer, Storage::Input)?,
    ];
    let mut comparison = Comparison::new(sides);
    let is_es = comparison.version.is_es();
    let lists = |side: Side, name: BuiltIn| {
        side.fields()
            .iter()
            .any(|field| field.builtin() == Some(name))
    };
    match sides.map(is_redeclared) {
        [false, false] => {}
        [true, true] => {
            let fields = sides.map(Side::fields);
            let is_counted = |field: &&Field| !is_es || field.builtin() != Some(BuiltIn::PointSize);
            let [a, b] = fields.map(|own| own.iter().filter(is_counted).map(|field| &field.name));
            comparison.member_names(Conformance::Mesa.or_forbidden(!a.eq(b)), fields);
        }
        redeclared => {
            let block = sides[usize::from(redeclared[1])];
            let conformance = if is_es {
                let is_after_vertex = redeclared[1] && producer.target.stage == Stage::Vertex;
                Conformance::Mesa.when(is_after_vertex && !lists(block, BuiltIn::PointSize))
            } else {
                // Drivers cannot tell a list of the core members from no list.
                let core = [BuiltIn::Position, BuiltIn::PointSize, BuiltIn::ClipDistance];
                Conformance::Tolerated.or_forbidden(!core.iter().all(|&name| lists(block, name)))
            };
            let mut texts = ["declared again", "not declared again"].map(str::to_owned);
            if redeclared[1] {
                texts.reverse();
            }
            comparison.record(conformance, "members", texts);
        }
    }
    comparison.finish("", "gl_PerVertex")
}
