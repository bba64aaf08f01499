//! Builds the reflection and the report of a compilation.

use crate::api::Role;
use crate::arena::{Handle, Map};
use crate::diagnostic::step;
use crate::language::Stage;
use crate::lower::Given;
use crate::program::read::Specializations;
use crate::report::{Change, NotPrecomputed, Removal, Report, StageReport, WrittenOut};
use crate::sort::{sort, sorted_set};
use crate::source::Sources;
use crate::syntax::has_word;
use crate::{Output, Reflection, opt, reflect};

/// Counts the operations of each stage, in its first [specialization](crate::conditions) that
/// compiles.
pub fn operations(program: &Specializations) -> Vec<usize> {
    step::enter("report");
    let count = |id| opt::operation_count(&program.modules[id]);
    let first = |&stage: &Stage| program.first_module(stage).map(count);
    Stage::ALL.iter().filter_map(first).collect()
}

pub fn reflection(program: &Specializations) -> Reflection {
    let active = |id| reflect::active(&program.modules[id], program.modules.artifacts(id));
    let active = Vec::from_iter(program.modules.handles().map(active));
    let parts_of = |&stage: &Stage| {
        let working = || program.of(stage).filter(|one| one.result.is_ok());
        let used = working().filter_map(|one| Some(&active[one.module()?.index()]));
        working().map(|one| &one.declared).chain(used).collect()
    };
    let mut reflection = reflect::union(&Stage::ALL.iter().map(parts_of).collect::<Vec<_>>());
    // A uniform that has been made constant cannot be set, so it must get no field in Rust.
    reflection.declarations.retain(|declaration| {
        let is_fixed = |given: &Given| given.name == declaration.whole.name;
        matches!(declaration.role, Role::Block { .. })
            || !program.request.uniforms.iter().any(is_fixed)
    });
    reflection
}

/// Builds the report, except for its interfaces. `operations` has each stage's counts before and
/// after optimization.
pub fn report(
    sources: &Sources,
    program: &Specializations,
    output: &Output,
    operations: Vec<(usize, usize)>,
    mut removed: Vec<Removal>,
) -> Report {
    step::enter("report");
    let mut report = Report::default();
    let stages = program.request.stages.iter().zip(&output.shaders);
    for ((input, shader), (before, after)) in stages.zip(operations) {
        let files = program.files(input).into_iter();
        let bytes = files.map(|file| sources.file(file).text.len()).sum();
        report.written_out.extend(polyfills(program, input.stage));
        report
            .not_precomputed
            .extend(not_precomputed(sources, program, input.stage));
        report.stages.push(StageReport {
            stage: input.stage,
            operations: Change { before, after },
            bytes: Change {
                before: bytes,
                after: shader.text.len() + size_of_val(&shader.words[..]),
            },
        });
    }
    let (open, undefined) = (&mut report.open_macros, &mut report.undefined_macros);
    for one in program.all.iter().filter(|one| one.result.is_ok()) {
        open.extend(one.tested.open.iter().map(|it| it.name().to_owned()));
        undefined.extend(one.tested.never_defined.clone());
    }
    for names in [open, undefined] {
        sort(names);
        names.dedup();
    }
    report.precomputed = output.reflection.precomputed.clone();
    removed.extend(removed_declarations(output));
    Report { removed, ..report }
}

/// The polyfills in the first specialization of a stage that compiles.
fn polyfills(program: &Specializations, stage: Stage) -> impl Iterator<Item = WrittenOut> {
    let first = program.first_module(stage).into_iter();
    let list = first.flat_map(|id| &program.modules.artifacts(id).polyfills);
    list.map(move |(subject, operations)| WrittenOut {
        stage,
        subject: subject.clone(),
        operations: *operations,
    })
}

/// What `precompute` has left in the first specialization of a stage that compiles.
fn not_precomputed(
    sources: &Sources,
    program: &Specializations,
    stage: Stage,
) -> Vec<NotPrecomputed> {
    let first = program.first_module(stage).into_iter();
    let leftovers = first.flat_map(|id| &program.modules.artifacts(id).not_precomputed);
    let (mut places, mut totals) = (Vec::new(), Map::default());
    for left in leftovers.filter(|left| !left.span.is_none()) {
        // The report is a part of generated code, which must not depend on where the crate lies.
        let path = &sources.file(left.span.file).name;
        let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let line = sources.position(left.span).line;
        let place = (file, line, left.reason);
        places.push(place);
        *totals.get_or_insert(place, 0) += left.operations;
    }
    let entry = |place @ (file, line, reason): (&str, _, _)| NotPrecomputed {
        stage,
        file: file.to_owned(),
        line,
        operations: totals[&place],
        reason,
    };
    sorted_set(places).into_iter().map(entry).collect()
}

/// The uniforms, attributes and blocks that the source declares and the output does not.
fn removed_declarations(output: &Output) -> Vec<Removal> {
    let (reflection, shaders) = (&output.reflection, &output.shaders);
    let (uniforms, attributes) = (&reflection.uniforms, &reflection.attributes);
    let mut inactive = Vec::new();
    for (kind, variables) in [("uniform", uniforms), ("attribute", attributes)] {
        let unused = variables.iter().filter(|variable| !variable.active);
        inactive.extend(unused.map(|variable| (kind, reflect::root_of(&variable.name))));
    }
    let unused = reflection.blocks.iter().filter(|block| !block.active);
    inactive.extend(unused.map(|block| ("block", block.name.as_str())));
    inactive.dedup();
    inactive.retain(|(_, name)| !shaders.iter().any(|shader| has_word(&shader.text, name)));
    let removal = |(kind, name): (&'static str, &str)| {
        let reason = if reflection.precomputed.iter().any(|it| it.reads(name)) {
            "only the application computes with it"
        } else {
            "no result depends on it"
        };
        let (name, reason) = (name.to_owned(), reason.to_owned());
        Removal { kind, name, reason }
    };
    inactive.into_iter().map(removal).collect()
}
