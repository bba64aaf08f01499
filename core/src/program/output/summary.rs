//! Builds the reflection and the report of a compilation.

use crate::diagnostic::step;
use crate::language::Stage;
use crate::program::read::specializations::{Specialization, Specializations};
use crate::program::request::Request;
use crate::report::{Change, Removal, Report, StageReport, WrittenOut};
use crate::sort::sort;
use crate::source::Sources;
use crate::syntax::has_word;
use crate::{Output, Reflection, opt, reflect};

/// Counts the operations of each stage, in its first specialization that compiles.
pub fn operations(specializations: &Specializations) -> Vec<usize> {
    step::enter("report");
    let first = |&stage: &Stage| specializations.of(stage).find_map(Specialization::module);
    let modules = Stage::ALL.iter().filter_map(first);
    modules
        .map(|id| opt::operation_count(&specializations.modules[id]))
        .collect()
}

pub fn reflection(specializations: &Specializations) -> Reflection {
    let modules = specializations.modules.iter();
    let active: Vec<(Stage, Reflection)> = modules
        .map(|(id, module)| {
            (
                module.target.stage,
                reflect::active(module, specializations.modules.artifacts(id)),
            )
        })
        .collect();
    let parts_of = |&stage: &Stage| {
        let working = specializations
            .of(stage)
            .filter(|specialization| specialization.result.is_ok());
        let declared = working.map(|specialization| &specialization.declared);
        let active = active.iter().filter(|(other, _)| *other == stage);
        declared.chain(active.map(|(_, part)| part)).collect()
    };
    reflect::union(&Stage::ALL.iter().map(parts_of).collect::<Vec<_>>())
}

/// Builds the report, except for its interfaces. `operations` has each stage's counts before and
/// after optimization.
pub fn report(
    sources: &Sources,
    request: &Request,
    specializations: &Specializations,
    output: &Output,
    operations: Vec<(usize, usize)>,
    mut removed: Vec<Removal>,
) -> Report {
    step::enter("report");
    let mut report = Report::default();
    for ((input, shader), (before, after)) in
        request.stages.iter().zip(&output.shaders).zip(operations)
    {
        let files = specializations.files(input).into_iter();
        let bytes = files.map(|file| sources.file(file).text.len()).sum();
        report
            .written_out
            .extend(written_out(specializations, input.stage));
        report.stages.push(StageReport {
            stage: input.stage,
            operations: Change { before, after },
            bytes: Change {
                before: bytes,
                after: shader.text.len(),
            },
        });
    }
    for specialization in specializations
        .all
        .iter()
        .filter(|specialization| specialization.result.is_ok())
    {
        let open = specialization.tested.open.iter();
        report
            .open_macros
            .extend(open.map(|unknown| unknown.name().to_owned()));
        report
            .undefined_macros
            .extend(specialization.tested.never_defined.clone());
    }
    for names in [&mut report.open_macros, &mut report.undefined_macros] {
        sort(names);
        names.dedup();
    }
    report.precomputed = output.reflection.precomputed.clone();
    removed.extend(removed_declarations(output));
    Report { removed, ..report }
}

/// The polyfills in the first specialization of a stage that compiles.
fn written_out(
    specializations: &Specializations,
    stage: Stage,
) -> impl Iterator<Item = WrittenOut> {
    let first = specializations.of(stage).find_map(Specialization::module);
    let list = first
        .into_iter()
        .flat_map(|id| &specializations.modules.artifacts(id).polyfills);
    list.map(move |(subject, operations)| WrittenOut {
        stage,
        subject: subject.clone(),
        operations: *operations,
    })
}

/// The uniforms, attributes and blocks that the source declares and the output does not.
fn removed_declarations(output: &Output) -> Vec<Removal> {
    let Reflection {
        uniforms,
        attributes,
        blocks,
        precomputed,
        ..
    } = &output.reflection;
    let mut inactive = Vec::new();
    for (kind, variables) in [("uniform", uniforms), ("attribute", attributes)] {
        let unused = variables.iter().filter(|variable| !variable.active);
        inactive.extend(unused.map(|variable| (kind, reflect::root_of(&variable.name))));
    }
    inactive.extend(
        blocks
            .iter()
            .filter(|block| !block.active)
            .map(|block| ("block", block.name.as_str())),
    );
    inactive.dedup();

    let is_declared = |name: &str| {
        output
            .shaders
            .iter()
            .any(|shader| has_word(&shader.text, name))
    };
    let is_input = |name: &str| precomputed.iter().any(|uniform| uniform.reads(name));
    let removal = |(kind, name): (&'static str, &str)| Removal {
        kind,
        name: name.to_owned(),
        reason: if is_input(name) {
            "only the host computes with it"
        } else {
            "no result depends on it"
        }
        .to_owned(),
    };
    inactive
        .into_iter()
        .filter(|(_, name)| !is_declared(name))
        .map(removal)
        .collect()
}
