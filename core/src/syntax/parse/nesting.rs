//! Bounds the depth of the syntax tree before it is built, since every walk over it recurses.

use crate::diagnostic::Problem;
use crate::limits::{BRACKET_DEPTH, EXPRESSION_OPERATORS, STATEMENT_DEPTH};
use crate::syntax::Symbols;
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

pub fn check(tokens: &[Token], symbols: &mut Symbols) -> Result<(), Problem> {
    let [r#if, r#else, r#for, r#while, r#do] =
        ["if", "else", "for", "while", "do"].map(|word| symbols.intern(word));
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
            Kind::Identifier if token.symbol == r#do => {
                level.statements += 1;
                level.open_dos += 1;
            }
            Kind::Identifier => {
                let symbol = token.symbol;
                level.statements +=
                    (symbol == r#if || symbol == r#for || symbol == r#while) as usize;
            }
            Kind::Number => {}
            Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace => {
                let before = if index > 1 {
                    tokens[index - 2].symbol
                } else {
                    r#if
                };
                let is_header = before == r#if || before == r#for || before == r#while;
                let is_call =
                    matches!(previous, Kind::Identifier | Kind::RightBracket) && !is_header;
                let is_block = token.kind == Kind::LeftBrace;
                let is_initializer = is_block
                    && (matches!(previous, Kind::Assign | Kind::Comma)
                        || previous == Kind::LeftBrace && level.is_list);
                let is_list = is_initializer || is_call && token.kind == Kind::LeftParen;
                level.operators += !is_block as usize;
                outer.push(level);
                level = Level {
                    is_list,
                    enclosing: level.enclosing + level.statements,
                    ..Level::default()
                };
            }
            Kind::RightParen | Kind::RightBracket | Kind::RightBrace => {
                let inside = level.earlier.max(level.operators + level.nested);
                level = outer.pop().unwrap_or(level);
                level.nested = level.nested.max(inside);
            }
            Kind::Semicolon => (level.operators, level.nested) = (0, 0),
            Kind::Comma if level.is_list => {
                level.earlier = level.earlier.max(level.operators + level.nested);
                (level.operators, level.nested) = (0, 0);
            }
            _ => level.operators += 1,
        }
        if matches!(token.kind, Kind::Semicolon | Kind::RightBrace) {
            let next = tokens[index].symbol;
            if next == r#while && level.open_dos > 0 {
                level.open_dos -= 1;
            } else if next != r#else {
                (level.statements, level.operators) = (0, 0);
            }
        }
        previous = token.kind;
        if let Some(message) = level.excess(outer.len()) {
            return Err(Problem::error(message).at(token.span));
        }
    }
    Ok(())
}

impl Level {
    fn excess(&self, depth: usize) -> Option<String> {
        if depth > BRACKET_DEPTH {
            Some(format!(
                "brackets are over the nesting limit of {BRACKET_DEPTH}"
            ))
        } else if self.operators + self.nested > EXPRESSION_OPERATORS {
            Some(format!(
                "this expression is over the length limit of {EXPRESSION_OPERATORS} operators"
            ))
        } else if self.enclosing + self.statements > STATEMENT_DEPTH {
            Some(format!(
                "statements are over the nesting limit of {STATEMENT_DEPTH}"
            ))
        } else {
            None
        }
    }
}
