//! The comments that stay: licences in `/*! */`, and those that the option `keep_comments` picks.

use crate::diagnostic::Problem;
use crate::source::{FileId, Sources};
use crate::{Shader, syntax};

const LICENCE: &str = "/*!";

/// The text of the comments to keep, each once and on lines of its own.
pub fn kept(sources: &Sources, files: &[FileId], texts: &[String]) -> String {
    let mut kept: Vec<String> = Vec::new();
    for &file in files {
        let source = &sources.file(file).text;
        if texts.is_empty() && !may_have_licence(source) {
            continue;
        }
        for comment in syntax::comments(source) {
            let is_picked = texts.iter().any(|text| comment.contains(text));
            if (is_picked || comment.starts_with(LICENCE)) && !kept.contains(&comment) {
                kept.push(comment);
            }
        }
    }
    kept.iter().flat_map(|comment| [comment, "\n"]).collect()
}

/// At opt-level 0, a search for a character is far quicker than one for a string.
fn may_have_licence(source: &str) -> bool {
    let mut marks = source.match_indices('!');
    marks.any(|(at, _)| source[..=at].ends_with(LICENCE))
}

/// A warning for each text in `keep_comments` that no output contains.
pub fn missing(shaders: &[Shader], texts: &[String]) -> Vec<Problem> {
    let is_missing = |text: &&String| !shaders.iter().any(|shader| shader.text.contains(*text));
    let warning = |text| {
        Problem::warning(format!(
            "`keep_comments` has {text:?}, which no comment holds"
        ))
    };
    texts.iter().filter(is_missing).map(warning).collect()
}
