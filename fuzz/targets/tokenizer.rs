//! Tokens follow each other, are spelled as they are written, and do not depend on where a line
//! is continued.
#![no_main]

use libfuzzer_sys::fuzz_target;
use shaderopt_core::testing::{Lexeme, tokenize};

const CONTINUATION: &str = "\\\n";
/// A longer token ends at a continuation.
const LONGEST_TOKEN: usize = 1024;

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let tokens = tokenize(&text);
    let mut end = 0;
    for Lexeme { spelling, range } in &tokens {
        assert!(end <= range.start && range.start < range.end);
        assert_eq!(text[range.clone()].replace(CONTINUATION, ""), *spelling);
        end = range.end;
    }

    // A backslash and a newline that only meet in the joined text continue nothing.
    let joined = text.replace(CONTINUATION, "");
    let expected = spellings(tokenize(&joined));
    if !joined.contains(CONTINUATION) && expected.iter().all(|s| s.len() <= LONGEST_TOKEN) {
        assert_eq!(spellings(tokens), expected);
    }
});

fn spellings(tokens: Vec<Lexeme>) -> Vec<String> {
    tokens.into_iter().map(|token| token.spelling).collect()
}
