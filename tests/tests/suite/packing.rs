//! Generated interfaces reach the fewest slots that their live components allow.

use std::env;

use shaderopt_core::{Options, Output};
use shaderopt_tests::case::{sources, texts};
use shaderopt_tests::check_all;
use shaderopt_tests::interfaces::{Generated, Values, generate};
use shaderopt_tests::program::Program;

/// `count` programs, or as many as the variable `SEEDS` says.
pub fn programs(values: Values, count: u64) -> impl Iterator<Item = (String, Generated)> {
    let count = env::var("SEEDS").map_or(count, |count| count.parse().expect("SEEDS is a number"));
    (0..count).map(move |seed| (format!("{values:?} {seed}"), generate(seed, values)))
}

fn compile(program: &Program) -> Result<Output, String> {
    let output = shaderopt_core::optimize(&sources(program), &Options::default());
    output.map_err(|error| format!("{error}\n{program}"))
}

/// The slots that the fragment stage declares, counted in the printed text.
fn declared_slots(output: &Output) -> Result<usize, String> {
    let again = compile(&texts(output))?;
    let declared = again
        .report
        .interfaces
        .last()
        .map_or(0, |last| last.slots.before);
    let reported = output
        .report
        .interfaces
        .last()
        .map_or(0, |last| last.slots.after);
    if declared != reported {
        return Err(format!(
            "{declared} slots are declared, but {reported} reported"
        ));
    }
    Ok(declared)
}

/// Whether ES 1.00's limit on rows kept a varying unpacked. No other pack blocker applies to
/// generated varyings.
fn is_held_by_rows(output: &Output) -> bool {
    let mut slots = output
        .report
        .interfaces
        .last()
        .into_iter()
        .flat_map(|last| &last.layout);
    slots.any(|slot| {
        slot.held
            .as_ref()
            .is_some_and(|reason| reason.contains("more rows"))
    })
}

/// Checks `fits(slots, fewest possible)` for each program.
fn check_slots(values: Values, fits: fn(&usize, &usize) -> bool) {
    check_all(programs(values, 60), |generated| {
        let (program, fewest) = (generated.program, generated.fewest_slots);
        let output = compile(&program)?;
        let (slots, report) = (declared_slots(&output)?, &output.report);
        if fits(&slots, &fewest) || is_held_by_rows(&output) {
            return Ok(());
        }
        Err(format!("{slots} slots, not {fewest}\n{program}\n{report}"))
    });
}

#[test]
fn distinct_values_take_exactly_the_fewest_slots() {
    check_slots(Values::Distinct, usize::eq);
}

#[test]
fn moved_arithmetic_costs_no_slot() {
    check_slots(Values::Redundant, usize::le);
}
