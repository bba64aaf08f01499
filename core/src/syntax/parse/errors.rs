//! Says what the parser expected, in the language's words.

use glsl_lang::lexer::Token as Terminal;
use lalrpop_util::ParseError;
use lang_util::position::LexerPosition;

use super::feed::Never;
use crate::diagnostic::Problem;
use crate::language::Word;
use crate::source::{Sources, Span};
use crate::syntax::preprocess::Text;
use crate::syntax::token::{Kind, Token};

/// The index of the offending token, and the terminals that could have stood there.
pub fn locate(
    error: ParseError<LexerPosition, Terminal, Never>,
    tokens: &[Token],
) -> (usize, Vec<String>) {
    match error {
        ParseError::UnrecognizedToken { token, expected } => (token.0.offset.into(), expected),
        ParseError::UnrecognizedEof { expected, .. } => (tokens.len() - 1, expected),
        ParseError::ExtraToken { token } => (token.0.offset.into(), Vec::new()),
        ParseError::InvalidToken { location } => (location.offset.into(), Vec::new()),
        ParseError::User { error } => match error {},
    }
}

pub fn explain(index: usize, expected: &[String], text: &Text, sources: &Sources) -> Problem {
    if let Some(problem) = later_keyword(index, text) {
        return problem;
    }
    if let Some(problem) = initialized_member(index, text) {
        return problem;
    }
    let allows = |terminal: &str| {
        expected
            .iter()
            .any(|name| name.trim_matches('"') == terminal)
    };
    let (found, before) = (text.tokens[index], text.tokens[index.saturating_sub(1)]);
    let described = describe(&found, text);
    if found.kind == Kind::End
        && let Some(open) = unclosed_bracket(&text.tokens)
    {
        return Problem::error(format!(
            "this `{}` is never closed",
            open.spelling(&text.symbols)
        ))
        .at(open.span);
    }
    // In `a = b` followed by `c = d;` without a semicolon, `b c` looked like a declaration.
    let was_misread = before.kind == Kind::TypeName && !allows("ident");
    if (allows(";") && !allows("int_constant") || was_misread)
        && starts_line(before.span, found.span, sources)
    {
        let after = Span {
            start: before.span.end,
            ..before.span
        };
        let problem = Problem::error(format!("expected `;`, found {described}"));
        return problem
            .label(after, "add `;` here")
            .label(found.span, "unexpected");
    }
    let wanted = if was_misread {
        "an operator".to_owned()
    } else {
        summarize(&allows)
    };
    let problem = Problem::error(format!("expected {wanted}, found {described}")).at(found.span);
    text.header.blame_extensions(problem)
}

fn describe(token: &Token, text: &Text) -> String {
    let described = token.describe(&text.symbols);
    match token.kind {
        Kind::Keyword | Kind::Qualifier => format!("the keyword {described}"),
        Kind::BuiltinType => format!("the type {described}"),
        _ => described,
    }
}

fn summarize(allows: &dyn Fn(&str) -> bool) -> String {
    let mut phrases: Vec<String> = Vec::new();
    let has_operand = allows("int_constant");
    let category = match () {
        _ if allows("if") => Some("a statement"),
        _ if has_operand => Some("an expression"),
        _ if allows("precision") => return "a declaration".to_owned(),
        _ if allows("float") => Some("a type"),
        _ if allows("ident") => Some("a name"),
        _ if allows("highp") => Some("a precision"),
        _ if allows("*") => Some("an operator"),
        _ => None,
    };
    phrases.extend(category.map(str::to_owned));
    let signs: &[&str] = match category {
        Some("a statement") => &["}"],
        Some(_) => &[")", "]", "}", ":", ";"],
        None => &["while", "(", "{", "=", ",", ")", "]", "}", ":", ";"],
    };
    phrases.extend(
        signs
            .iter()
            .filter(|sign| allows(sign))
            .map(|sign| format!("`{sign}`")),
    );
    match phrases.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "something else".to_owned(),
    }
}

/// A word in the offending statement that is a keyword of another version explains it best.
fn later_keyword(index: usize, text: &Text) -> Option<Problem> {
    let is_boundary = |token: &Token| {
        matches!(
            token.kind,
            Kind::Semicolon | Kind::LeftBrace | Kind::RightBrace
        )
    };
    let start = text.tokens[..index]
        .iter()
        .rposition(is_boundary)
        .map_or(0, |boundary| boundary + 1);
    let target = &text.header.target;
    text.tokens[start..=index].iter().find_map(|token| {
        let name = text.symbols.text(token.symbol);
        let entry = Word::entry(name)
            .filter(|entry| entry.word != Word::Reserved && !target.has(&entry.keyword))?;
        let problem =
            Problem::error(format!("`{name}` {}", target.lack(&entry.keyword))).at(token.span);
        Some(text.header.blame_extensions(problem))
    })
}

/// Where `float a = 1.0;` cannot go on after the name, it is a member.
fn initialized_member(index: usize, text: &Text) -> Option<Problem> {
    let [before, ty, name, sign] = text.tokens.get(index.checked_sub(3)?..)?.first_chunk()?;
    let is_member = matches!(before.kind, Kind::Semicolon | Kind::LeftBrace)
        && matches!(
            (ty.kind, name.kind, sign.kind),
            (
                Kind::BuiltinType | Kind::TypeName,
                Kind::Identifier,
                Kind::Assign
            )
        );
    is_member.then(|| Problem::error("a member cannot have an initializer").at(sign.span))
}

fn unclosed_bracket(tokens: &[Token]) -> Option<&Token> {
    let mut open = Vec::new();
    for token in tokens {
        match token.kind {
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => open.push(token),
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

fn starts_line(before: Span, found: Span, sources: &Sources) -> bool {
    let both = sources.join(before, found);
    !both.is_none() && sources.text(both).contains('\n')
}
