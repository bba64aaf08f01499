//! Finds a name in a text without preprocessing.

use super::Symbols;
use super::lexer::Lexer;
use super::token::Kind;

/// Whether the identifier `name` appears outside comments, in any arm of any `#if`.
pub fn mentions(text: &str, name: &str) -> bool {
    let mut lexer = Lexer::of_text(text);
    let mut symbols = Symbols::new();
    loop {
        let token = lexer.next(&mut symbols);
        match token.kind {
            Kind::End | Kind::UnclosedComment => return false,
            Kind::Identifier if symbols.text(token.symbol) == name => return true,
            _ => {}
        }
    }
}

/// Whether `word` appears as a whole word, even in a comment.
pub fn has_word(text: &str, word: &str) -> bool {
    word_positions(text, word).next().is_some()
}

/// The offsets at which `word` appears as a whole word.
pub fn word_positions(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let starts = text.match_indices(word).map(|(at, _)| at);
    starts.filter(move |&at| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}
