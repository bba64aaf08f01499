//! Preprocessing ends with tokens or with an error, and the author's text, as `SHADEROPT=off`
//! embeds it, gives the same tokens as the source.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use shaderopt_core::testing::preprocess;
use shaderopt_core::{Mode, Options, Source, Stage, optimize};
use shaderopt_fuzz::{mutate, text_of};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    text_of(bytes).map_or(Corpus::Reject, |text| {
        check(&text, String::from_utf8_lossy(bytes).contains("LINE"));
        Corpus::Keep
    })
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});

fn check(text: &str, counts_lines: bool) {
    match preprocess(text) {
        Err(errors) => assert!(!errors.is_empty()),
        // Lines move when `#version` goes to the top, or an include is written out.
        Ok(_) if counts_lines => {}
        Ok(tokens) => {
            let embedded = authors_text(text);
            assert_eq!(preprocess(&embedded), Ok(tokens), "{embedded}");
        }
    }
}

fn authors_text(text: &str) -> String {
    let mut options = Options::default();
    options.mode = Mode::Verbatim;
    let output = optimize(&[Source::text(Stage::Fragment, "a.frag", text)], &options);
    output.unwrap().shaders.remove(0).text
}
