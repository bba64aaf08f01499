//! Decides which identifiers are keywords and types, and bridges what glsl-lang's grammar lacks.

use super::Words;
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::language::{Feature, Type, Word};
use crate::limits;
use crate::syntax::Symbol;
use crate::syntax::preprocess::Text;
use crate::syntax::token::{Kind, Token};

pub fn mark_words(text: &mut Text) -> Result<Words, Vec<Problem>> {
    let mut classifier = Classifier {
        text,
        words: Words::default(),
        is_known: Table::default(),
        problems: Vec::new(),
    };
    classifier.mark_words();
    let Classifier {
        words, problems, ..
    } = classifier;
    if !problems.is_empty() {
        return Err(problems);
    }

    Ok(words)
}

struct Classifier<'a> {
    text: &'a mut Text,
    words: Words,
    is_known: Table<Symbol, bool>,
    problems: Vec<Problem>,
}

impl Classifier<'_> {
    fn mark_words(&mut self) {
        let mut tokens = std::mem::take(&mut self.text.tokens);
        let all = tokens.as_mut_slice();
        // Any word can name an item of `layout(...)`.
        let mut layout_depth = 0;
        let mut index = 0;
        while index + 1 < all.len() && self.problems.len() < limits::ERRORS {
            match (all[index].kind, all[index + 1].kind) {
                (Kind::Identifier, _)
                    if layout_depth == 1
                        && matches!(all[index - 1].kind, Kind::LeftParen | Kind::Comma) => {}
                (Kind::Identifier, _) => self.mark_word(all, index),
                (Kind::LeftParen, Kind::Comma) => {
                    self.refuse("expected something before `,`".into(), &all[index + 1])
                }
                (Kind::LeftParen, _) if layout_depth > 0 => layout_depth += 1,
                (Kind::LeftParen, _) if index > 0 && all[index - 1].kind == Kind::Keyword => {
                    layout_depth =
                        (self.words[all[index - 1].symbol] == Some(Word::Layout)) as usize;
                }
                (Kind::RightParen, _) if layout_depth > 0 => layout_depth -= 1,
                (Kind::LeftBracket, Kind::LeftBracket) => self.skip_attribute(&mut all[index..]),
                _ => {}
            }
            index += 1;
        }
        self.text.tokens = tokens;
    }

    fn mark_word(&mut self, tokens: &mut [Token], index: usize) {
        let symbol = tokens[index].symbol;
        if !self.is_known[symbol] {
            self.is_known[symbol] = true;
            self.words[symbol] = Word::of(self.text.symbols.text(symbol), &self.text.header.target);
        }
        let Some(word) = self.words[symbol] else {
            return;
        };
        tokens[index].kind = match word {
            Word::Type(_) => Kind::BuiltinType,
            Word::Qualifier(_) => Kind::Qualifier,
            Word::Bool(_) | Word::YuvStandard(_) => Kind::WordLiteral,
            Word::Unsigned if self.text.symbols.text(tokens[index + 1].symbol) == "int" => {
                tokens[index + 1].kind = Kind::Skipped;
                tokens[index].symbol = self.text.symbols.intern("unsigned int");
                self.words[tokens[index].symbol] = Some(Word::Type(Type::UINT));
                Kind::BuiltinType
            }
            Word::Unsigned | Word::Reserved => return self.refuse_reserved(&tokens[index]),
            _ => Kind::Keyword,
        };
    }

    fn refuse_reserved(&mut self, token: &Token) {
        let (name, target) = (
            self.text.symbols.text(token.symbol),
            &self.text.header.target,
        );
        let mut problem = Problem::error(format!(
            "`{name}` is a reserved word in {}",
            target.version.title()
        ))
        .at(token.span);
        if let Some(entry) = Word::entry(name).filter(|entry| entry.word != Word::Reserved) {
            problem = self.text.header.blame_extensions(
                problem.note(format!("as a keyword, it {}", target.lack(&entry.keyword))),
            );
        }
        self.problems.push(problem);
        // One error for each word is enough.
        self.words[token.symbol] = None;
    }

    /// Attributes such as `[[unroll]]` are hints, and go.
    fn skip_attribute(&mut self, tokens: &mut [Token]) {
        let (feature, target) = (Feature::LoopAttributes, &self.text.header.target);
        if !target.accepts(feature) {
            self.refuse(
                format!(
                    "{} {}",
                    feature.description(),
                    target.lack(feature.availability())
                ),
                &tokens[0],
            );
        }
        let is_end = |pair: &[Token]| {
            pair[0].kind == Kind::RightBracket && pair[1].kind == Kind::RightBracket
        };
        match tokens.windows(2).position(is_end) {
            Some(end) => tokens[..end + 2]
                .iter_mut()
                .for_each(|token| token.kind = Kind::Skipped),
            None => self.refuse("this attribute has no closing `]]`".into(), &tokens[0]),
        }
    }

    fn refuse(&mut self, message: String, token: &Token) {
        self.problems.push(Problem::error(message).at(token.span));
    }
}

/// A name is a type wherever nothing else could stand, so that no scopes are needed to parse.
pub fn mark_type_names(tokens: &mut [Token], words: &Words) {
    let mut previous = Kind::End;
    let mut index = 0;
    while index + 1 < tokens.len() {
        match tokens[index].kind {
            Kind::Identifier if previous != Kind::Dot => mark_name(tokens, index, previous, words),
            Kind::Keyword if matches!(words[tokens[index].symbol], Some(Word::Subroutine)) => {
                mark_list_of_types(&mut tokens[index + 1..]);
            }
            _ => {}
        }
        previous = tokens[index].kind;
        index += 1;
    }
}

fn mark_name(tokens: &mut [Token], index: usize, previous: Kind, words: &Words) {
    let after_sizes = past_brackets(tokens, index + 1);
    let has_sizes = after_sizes > index + 1;
    let follows_type = matches!(
        previous,
        Kind::BuiltinType | Kind::TypeName | Kind::RightBracket | Kind::Skipped
    );
    match tokens[after_sizes].kind {
        Kind::Identifier if !follows_type => tokens[index].kind = Kind::TypeName,
        Kind::LeftParen if has_sizes => tokens[index].kind = Kind::TypeName,
        Kind::LeftParen if follows_type => mark_list_of_types(&mut tokens[after_sizes..]),
        next @ (Kind::Comma | Kind::Semicolon) if previous == Kind::Qualifier && !has_sizes => {
            if index > 1 && words[tokens[index - 2].symbol] == Some(Word::Precision) {
                tokens[index].kind = Kind::TypeName;
                return;
            }
            // `invariant a, b;` reads as the declaration of `b` with the type `a`.
            tokens[index].kind = Kind::Requalified;
            if next == Kind::Comma && tokens[index + 2].kind == Kind::Identifier {
                tokens[index + 1].kind = Kind::Skipped;
            }
        }
        _ => {}
    }
}

fn past_brackets(tokens: &[Token], mut index: usize) -> usize {
    let mut depth = 0;
    loop {
        match tokens[index].kind {
            Kind::LeftBracket => depth += 1,
            Kind::RightBracket if depth > 0 => depth -= 1,
            Kind::End | Kind::Semicolon => return index,
            _ if depth == 0 => return index,
            _ => {}
        }
        index += 1;
    }
}

/// Marks the type that each item starts with, in the parentheses that `tokens` start with.
fn mark_list_of_types(tokens: &mut [Token]) {
    if tokens[0].kind != Kind::LeftParen {
        return;
    }
    let (mut depth, mut awaits_type) = (0, true);
    for token in tokens {
        match token.kind {
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => depth += 1,
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace if depth == 1 => return,
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => depth -= 1,
            _ if depth > 1 => {}
            Kind::Comma => awaits_type = true,
            Kind::Identifier if awaits_type => (token.kind, awaits_type) = (Kind::TypeName, false),
            Kind::BuiltinType | Kind::Keyword => awaits_type = false,
            _ => {}
        }
    }
}
