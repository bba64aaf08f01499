//! Input that is too large meets a stated limit, and input just inside one compiles.

use std::thread;

use shaderopt_tests::check_all;
use shaderopt_tests::oversized::CASES;

/// What Rust gives a new thread.
const STACK_BYTES: usize = 2 << 20;

#[test]
fn oversized_input_is_refused_or_compiled_from_a_small_stack() {
    let cases = CASES.iter().map(|case| (case.name.to_owned(), case));
    check_all(cases, |case| {
        let folder = tempfile::tempdir().unwrap();
        let small = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = small.spawn(case.prepare(folder.path())).unwrap();
        worker.join().unwrap()
    });
}
