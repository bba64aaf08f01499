//! Finds directives without preprocessing.

use std::ops::Range;

use super::lexer::{logical_line_end, next_directive, skip_blanks, without_comments};
use crate::diagnostic::Problem;
use crate::language::Version;
use crate::source::{FileId, Sources, Span};

/// A line that starts with `#`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    pub name: String,
    /// What follows the name, without comments.
    pub rest: String,
    /// From the `#` up to the newline.
    pub line: Range<usize>,
}

impl Directive {
    fn read(text: &str, hash: usize) -> Directive {
        let end = logical_line_end(text.as_bytes(), hash);
        let words = without_comments(&text[hash + 1..end]);
        let length = words.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, rest) = words.split_at(length.unwrap_or(words.len()));
        Directive {
            name: name.to_owned(),
            rest: rest.trim().to_owned(),
            line: hash..end,
        }
    }
}

/// Every directive outside comments, in any arm of any `#if`.
pub fn directives(text: &str) -> impl Iterator<Item = Directive> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let hash = next_directive(text.as_bytes(), at);
        let directive = (hash < text.len()).then(|| Directive::read(text, hash))?;
        at = directive.line.end;
        Some(directive)
    })
}

/// The `#version` that one or more of a stage's files start with.
pub fn find_version(
    sources: &Sources,
    files: &[FileId],
) -> Result<Option<(Version, Span)>, Problem> {
    let mut found: Option<(Version, Span)> = None;
    for &file in files {
        let text = &sources.file(file).text;
        let first = skip_blanks(text.as_bytes(), 0);
        if !text[first..].starts_with('#') {
            continue;
        }
        let Directive { name, rest, line } = Directive::read(text, first);
        if name != "version" {
            continue;
        }
        let span = Span::new(file, line.start as u32, line.end as u32);
        let version = Version::parse(&rest).map_err(|message| Problem::error(message).at(span))?;
        match found {
            Some((earlier, earlier_span)) if earlier != version => {
                let problem = Problem::error("the files of one stage have different versions");
                return Err(problem.at(span).label(earlier_span, "the other version"));
            }
            Some(_) => {}
            None => found = Some((version, span)),
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_continuations_hide_directives() {
        let text = "/*\n#a\n*/ # b /**/ c // d\nx /*\n*/ #e\n// \\\n#f\n#g \\\nh";
        let found: Vec<String> = directives(text)
            .map(|d| format!("{}:{}", d.name, d.rest))
            .collect();
        assert_eq!(found, ["b:c", "g:h"]);
    }
}
