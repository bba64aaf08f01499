//! Compares the macro's errors for the files in `ui` with those that are stored beside them.

#[test]
fn each_misuse_of_the_macro_is_one_error_at_its_token() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
