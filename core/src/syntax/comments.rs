//! Finds comments without preprocessing.

use super::lexer::comment_end;

/// Every complete comment, in any arm of any `#if`, with its line continuations removed.
pub fn comments(text: &str) -> Vec<String> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(distance) = text[at..].find('/') {
        let slash = at + distance;
        let Some(end) = comment_end(text.as_bytes(), slash) else {
            at = slash + 1;
            continue;
        };
        let comment = text[slash..end].replace("\\\n", "");
        if comment.starts_with("//") || comment.ends_with("*/") {
            // In the output, a backslash at the end would continue the line.
            found.push(comment.trim_end_matches(['\\', ' ', '\t']).to_owned());
        }
        at = end;
    }
    found
}
