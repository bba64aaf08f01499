//! Checks the uniforms and buffers that two stages share.

use super::compare::{Difference, Side, type_difference};
use super::shared;
use super::varying::{block_name, outer_name};
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::{Field, Layout, Qualifiers};

/// Every uniform, uniform block and storage block that two stages declare differently.
pub fn check_uniforms(first: &Module, second: &Module) -> Vec<Problem> {
    let pairs = shared::pairs(first, second);
    if pairs.is_empty() {
        return Vec::new();
    }
    let used = [first, second].map(Module::used_variables);
    let mut problems = Vec::new();
    for [a, b] in pairs {
        let sides = [
            Side {
                module: first,
                variable: a,
            },
            Side {
                module: second,
                variable: b,
            },
        ];
        let is_block = block_name(first, a).is_some();
        // Drivers let an unused uniform of ES 1.00 pass, and since ES 3.20 a block's members.
        let counts_precision = match first.target.version.number {
            _ if is_block => false,
            100 => used[0][a] && used[1][b],
            _ => true,
        };
        if let Some(difference) = difference(sides, counts_precision) {
            let kind = if is_block { "block" } else { "uniform" };
            problems.push(difference.error(&format!("{kind} `{}`", outer_name(first, a)), sides));
        }
    }
    problems
}

fn difference(sides: [Side; 2], counts_precision: bool) -> Option<Difference> {
    let qualifiers = |pair: [&Qualifiers; 2]| {
        let precision =
            Difference::of_keyword("precision", pair.map(|own| own.precision.keyword()));
        precision
            .filter(|_| counts_precision)
            .or_else(|| layout_difference(pair.map(|own| &own.layout)))
    };
    let members = |fields: [&Field; 2]| qualifiers(fields.map(|field| &field.qualifiers));
    let variables = sides.map(|side| &side.module[side.variable]);
    type_difference(
        sides.map(|side| &side.module.types),
        variables.map(|own| own.ty),
        &members,
    )
    .or_else(|| qualifiers(variables.map(|own| &own.qualifiers)))
    .or_else(|| initializer_difference(sides))
}

/// What only one stage specifies holds for both.
fn layout_difference(layouts: [&Layout; 2]) -> Option<Difference> {
    let numbered = ["location", "binding", "offset"]
        .into_iter()
        .find_map(|item| {
            let values = [layouts[0].value(item)?, layouts[1].value(item)?];
            Difference::of(item, values.map(|value| format!("`{item} = {value}`")))
        });
    let choices: [&[&str]; 2] = [
        &["shared", "packed", "std140", "std430"],
        &["row_major", "column_major"],
    ];
    numbered.or_else(|| {
        choices.into_iter().find_map(|choice| {
            let chosen = |layout: &Layout| choice.iter().copied().find(|item| layout.has(item));
            Difference::of_keyword(
                "layout",
                [Some(chosen(layouts[0])?), Some(chosen(layouts[1])?)],
            )
        })
    })
}

fn initializer_difference(sides: [Side; 2]) -> Option<Difference> {
    let [first, second] =
        sides.map(|Side { module, variable }| module.constant(module[variable].initializer?));
    (first? != second?).then(|| Difference {
        aspect: "initializer".to_owned(),
        sides: ["one value".to_owned(), "another value".to_owned()],
    })
}
