//! Finds the unmatched brace.

use crate::diagnostic::Problem;
use crate::source::{Sources, Span};
use crate::syntax::token::{Kind, Token};

pub enum Unmatched {
    /// The index of a `{` that is never closed, and the error that says so.
    Open(usize, Problem),
    /// The index of a `}` that has no `{` to close.
    Close(usize),
}

struct OpenBrace {
    index: usize,
    /// The indentation of its line.
    indentation: usize,
}

/// Wherever a `}` is missing, it is the outermost `{` that ends up unmatched. So, like rustc, this
/// uses indentation to find the real one. It blames the first inner `{` whose `}` is indented like
/// the block around it.
pub fn unmatched(tokens: &[Token], sources: &Sources) -> Option<Unmatched> {
    let mut open: Vec<OpenBrace> = Vec::new();
    let mut suspect = None;
    let mut line = 0;
    for (index, token) in tokens.iter().enumerate() {
        let leading = indentation(token.span, sources);
        line = leading.unwrap_or(line);
        if token.kind == Kind::LeftBrace {
            open.push(OpenBrace {
                index,
                indentation: line,
            });
        } else if token.kind == Kind::RightBrace {
            let Some(inner) = open.pop() else {
                return Some(Unmatched::Close(index));
            };
            match open.last() {
                None => suspect = None,
                Some(outer) if leading == Some(outer.indentation) && line < inner.indentation => {
                    suspect = suspect.or(Some((inner.index, token.span)));
                }
                Some(_) => {}
            }
        }
    }
    let (brace, closer) = suspect.unwrap_or((open.last()?.index, Span::NONE));
    let problem = Problem::error("this `{` is never closed")
        .at(tokens[brace].span)
        .label(closer, "this is indented to close the block around it");
    Some(Unmatched::Open(brace, problem))
}

/// The indentation of a token, if it is the first on its line.
fn indentation(span: Span, sources: &Sources) -> Option<usize> {
    if span.is_none() {
        return None;
    }
    let before = &sources.file(span.file).text[..span.start as usize];
    let trimmed = before.trim_end_matches([' ', '\t']);
    let is_first = trimmed.ends_with('\n');
    is_first.then(|| before.len() - trimmed.len())
}
