//! Input that is too large fails with a documented limit, and input just within a limit compiles.

use std::thread;

use shaderopt_core::{Options, Source, Stage, optimize};
use shaderopt_tests::check_all;
use shaderopt_tests::oversized::CASES;

/// The default stack size of a Rust thread.
const STACK_BYTES: usize = 2 << 20;

#[test]
fn oversized_input_is_refused_or_compiled_from_a_small_stack() {
    let cases = CASES.iter().map(|case| (case.name.to_owned(), case));
    check_all(cases, |case| {
        let small = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = small.spawn(case.prepare(None)).unwrap();
        worker.join().unwrap()
    });
}

#[test]
fn a_lint_stops_after_twenty_warnings() {
    let reads = "if (a > color) color++; else ".repeat(50);
    let text =
        format!("#version 330\nin float a; out float color; void main() {{ {reads} color = a; }}");
    let sources = [Source::text(Stage::Fragment, "a.frag", text)];
    let warnings = optimize(&sources, &Options::default()).unwrap().warnings;
    assert_eq!(warnings.len(), 20);
    assert!(
        warnings[19]
            .to_string()
            .contains("any further `unset_read` is not reported")
    );
}
