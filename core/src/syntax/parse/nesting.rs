//! Bounds the depth of the syntax tree before it is built, since every walk over it recurses.

use super::Words;
use crate::diagnostic::Problem;
use crate::language::Word;
use crate::limits::{BRACKET_DEPTH, EXPRESSION_OPERATORS, STATEMENT_DEPTH};
use crate::syntax::preprocess::Text;
use crate::syntax::token::{Kind, Token};

/// What is known inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Commas separate arguments or elements here, and are not operators.
    is_list: bool,
    /// In the current expression, outside its brackets.
    operators: usize,
    /// The most operators in any of the brackets of the current expression.
    nested: usize,
    /// The most operators in any earlier element of a list.
    earlier: usize,
    /// Statements that enclose the bracket.
    enclosing: usize,
    /// Statements that have begun here and not ended.
    statements: usize,
    /// How many of those still wait for the `while` of a `do`.
    open_dos: usize,
}

/// The tokens must have their keywords marked.
pub fn check(text: &Text, words: &Words) -> Result<(), Problem> {
    let tokens = text.tokens.as_slice();
    let mut outer: Vec<Level> = Vec::new();
    let mut level = Level {
        is_list: true,
        ..Level::default()
    };
    let mut previous = Kind::End;
    let mut index = 0;
    while index + 1 < tokens.len() {
        let token = &tokens[index];
        index += 1;
        match token.kind {
            Kind::Identifier | Kind::Number | Kind::BuiltinType | Kind::Qualifier => {}
            Kind::WordLiteral | Kind::Skipped => {}
            Kind::Keyword => level.begin_statement(words[token.symbol]),
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => {
                let inner = level.open(token.kind, previous);
                outer.push(std::mem::replace(&mut level, inner));
                if outer.len() > BRACKET_DEPTH {
                    return refuse(
                        token,
                        format!("brackets are over the nesting limit of {BRACKET_DEPTH}"),
                    );
                }
            }
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => {
                level.end_element();
                let inside = level.earlier;
                level = outer.pop().unwrap_or(level);
                level.nested = level.nested.max(inside);
            }
            Kind::Semicolon => (level.operators, level.nested) = (0, 0),
            Kind::Comma if level.is_list => level.end_element(),
            _ => level.operators += 1,
        }
        if matches!(token.kind, Kind::Semicolon | Kind::RightBrace) {
            level.end_statement(words[tokens[index].symbol]);
        }
        if level.operators + level.nested > EXPRESSION_OPERATORS {
            return refuse(
                token,
                format!(
                    "this expression is over the length limit of {EXPRESSION_OPERATORS} operators"
                ),
            );
        }
        if level.enclosing + level.statements > STATEMENT_DEPTH {
            return refuse(
                token,
                format!("statements are over the nesting limit of {STATEMENT_DEPTH}"),
            );
        }
        previous = token.kind;
    }
    Ok(())
}

fn refuse(token: &Token, message: String) -> Result<(), Problem> {
    Err(Problem::error(message).at(token.span))
}

impl Level {
    /// The level inside a bracket that follows a token of the kind `previous`.
    fn open(&mut self, bracket: Kind, previous: Kind) -> Level {
        let is_list = match (previous, bracket) {
            (Kind::Identifier | Kind::BuiltinType | Kind::RightBracket, Kind::LeftParen) => true,
            (Kind::Assign | Kind::Comma, Kind::LeftBrace) => true,
            (Kind::LeftBrace, Kind::LeftBrace) => self.is_list,
            _ => false,
        };
        self.operators += (bracket != Kind::LeftBrace) as usize;
        Level {
            is_list,
            operators: 0,
            nested: 0,
            earlier: 0,
            enclosing: self.enclosing + self.statements,
            statements: 0,
            open_dos: 0,
        }
    }

    fn end_element(&mut self) {
        if self.operators + self.nested > self.earlier {
            self.earlier = self.operators + self.nested;
        }
        (self.operators, self.nested) = (0, 0);
    }

    fn begin_statement(&mut self, keyword: Option<Word>) {
        self.statements +=
            matches!(keyword, Some(Word::If | Word::For | Word::While | Word::Do)) as usize;
        self.open_dos += matches!(keyword, Some(Word::Do)) as usize;
    }

    /// The statements around one that ends go on only if `next` continues them.
    fn end_statement(&mut self, next: Option<Word>) {
        match next {
            Some(Word::While) if self.open_dos > 0 => self.open_dos -= 1,
            Some(Word::Else) => self.operators = 0,
            _ => (self.statements, self.operators) = (0, 0),
        }
    }
}
