//! Our tokens, as glsl-lang's parser wants them.

use std::fmt;

use glsl_lang::lexer::{HasLexerError, Token as Terminal};
use lang_util::error::LexicalError;
use lang_util::position::LexerPosition;
use lang_util::{FileId, SmolStr, TextSize};

use super::{Words, plain};
use crate::language::{Type, Word};
use crate::syntax::token::{Kind, Token};

const OPERAND: Terminal = Terminal::IntConstant(0);

pub struct Feed<'a> {
    tokens: &'a [Token],
    words: &'a Words,
    index: usize,
    open_braces: isize,
    open_parens: isize,
}

impl<'a> Feed<'a> {
    pub fn new(tokens: &'a [Token], words: &'a Words, mut index: usize) -> Self {
        while tokens[index].kind == Kind::Skipped {
            index += 1;
        }
        Feed {
            tokens,
            words,
            index,
            open_braces: 0,
            open_parens: 0,
        }
    }

    /// The terminal for the token or the plain run at `start`, and where it ends.
    fn take(&mut self, start: usize) -> (Terminal, usize) {
        match self.tokens[start].kind {
            Kind::LeftBrace => self.open_braces += 1,
            Kind::RightBrace => self.open_braces -= 1,
            Kind::LeftParen => self.open_parens += 1,
            Kind::RightParen => self.open_parens -= 1,
            Kind::Identifier
            | Kind::BuiltinType
            | Kind::TypeName
            | Kind::Keyword
            | Kind::Number => {
                if self.starts_statement(start)
                    && let Some(end) = plain::end_of_statement(self.tokens, start, self.words)
                {
                    return (Terminal::Semicolon, end);
                }
                if let Some(end) = plain::end_of_run(self.tokens, start) {
                    return (OPERAND, end);
                }
            }
            _ => {}
        }
        (self.terminal(start), start + 1)
    }

    /// Or a member, which no plain statement can be mistaken for.
    fn starts_statement(&self, index: usize) -> bool {
        self.open_braces > 0
            && self.open_parens == 0
            && matches!(
                self.tokens[index - 1].kind,
                Kind::Semicolon | Kind::LeftBrace
            )
    }

    fn terminal(&self, index: usize) -> Terminal {
        const NAMELESS: SmolStr = SmolStr::new_inline("");
        let token = &self.tokens[index];
        match token.kind {
            Kind::Identifier => Terminal::Identifier(NAMELESS),
            Kind::Number | Kind::WordLiteral => OPERAND,
            // The grammar has `f(void)` for this token alone.
            Kind::BuiltinType
                if matches!(self.words[token.symbol], Some(Word::Type(Type::Void))) =>
            {
                Terminal::Void
            }
            Kind::BuiltinType | Kind::TypeName | Kind::Requalified => Terminal::Float,
            // The grammar takes this one in any position, and after `precision`.
            Kind::Qualifier => Terminal::HighPrecision,
            Kind::Keyword => keyword(self.words[token.symbol]),
            kind => punctuation(kind),
        }
    }
}

impl Iterator for Feed<'_> {
    type Item = Result<(LexerPosition, Terminal, LexerPosition), Never>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.index;
        if self.tokens[start].kind == Kind::End {
            return None;
        }
        let terminal;
        (terminal, self.index) = self.take(start);
        while self.tokens[self.index].kind == Kind::Skipped {
            self.index += 1;
        }
        Some(Ok((position(start), terminal, position(self.index))))
    }
}

#[inline(always)]
fn position(index: usize) -> LexerPosition {
    LexerPosition {
        source_id: FileId::new(0),
        offset: TextSize::new(index as u32),
    }
}

fn keyword(word: Option<Word>) -> Terminal {
    match word {
        Some(Word::Layout) => Terminal::Layout,
        Some(Word::Subroutine) => Terminal::Subroutine,
        Some(Word::Precision) => Terminal::Precision,
        Some(Word::Struct) => Terminal::Struct,
        Some(Word::If) => Terminal::If,
        Some(Word::Else) => Terminal::Else,
        Some(Word::Switch) => Terminal::Switch,
        Some(Word::Case) => Terminal::Case,
        Some(Word::Default) => Terminal::Default,
        Some(Word::While) => Terminal::While,
        Some(Word::Do) => Terminal::Do,
        Some(Word::For) => Terminal::For,
        Some(Word::Break) => Terminal::Break,
        Some(Word::Continue) => Terminal::Continue,
        Some(Word::Discard) => Terminal::Discard,
        Some(Word::Return) => Terminal::Return,
        other => unreachable!("{other:?} is not classified as a keyword"),
    }
}

fn punctuation(kind: Kind) -> Terminal {
    match kind {
        Kind::LeftParen => Terminal::LeftParen,
        Kind::RightParen => Terminal::RightParen,
        Kind::LeftBracket => Terminal::LeftBracket,
        Kind::RightBracket => Terminal::RightBracket,
        Kind::LeftBrace => Terminal::LeftBrace,
        Kind::RightBrace => Terminal::RightBrace,
        Kind::Dot => Terminal::Dot,
        Kind::Comma => Terminal::Comma,
        Kind::Colon => Terminal::Colon,
        Kind::Semicolon => Terminal::Semicolon,
        Kind::Question => Terminal::Question,
        Kind::Plus => Terminal::Plus,
        Kind::Minus => Terminal::Dash,
        Kind::Star => Terminal::Star,
        Kind::Slash => Terminal::Slash,
        Kind::Percent => Terminal::Percent,
        Kind::Bang => Terminal::Bang,
        Kind::Tilde => Terminal::Tilde,
        Kind::Increment => Terminal::IncOp,
        Kind::Decrement => Terminal::DecOp,
        Kind::ShiftLeft => Terminal::LeftOp,
        Kind::ShiftRight => Terminal::RightOp,
        Kind::Less => Terminal::LeftAngle,
        Kind::Greater => Terminal::RightAngle,
        Kind::LessEqual => Terminal::LeOp,
        Kind::GreaterEqual => Terminal::GeOp,
        Kind::Equal => Terminal::EqOp,
        Kind::NotEqual => Terminal::NeOp,
        Kind::Ampersand => Terminal::Ampersand,
        Kind::Caret => Terminal::Caret,
        Kind::Bar => Terminal::VerticalBar,
        Kind::And => Terminal::AndOp,
        Kind::Xor => Terminal::XorOp,
        Kind::Or => Terminal::OrOp,
        Kind::Assign => Terminal::Equal,
        Kind::PlusAssign => Terminal::AddAssign,
        Kind::MinusAssign => Terminal::SubAssign,
        Kind::StarAssign => Terminal::MulAssign,
        Kind::SlashAssign => Terminal::DivAssign,
        Kind::PercentAssign => Terminal::ModAssign,
        Kind::ShiftLeftAssign => Terminal::LeftAssign,
        Kind::ShiftRightAssign => Terminal::RightAssign,
        Kind::AmpersandAssign => Terminal::AndAssign,
        Kind::CaretAssign => Terminal::XorAssign,
        Kind::BarAssign => Terminal::OrAssign,
        other => unreachable!("{other:?} does not leave the preprocessor"),
    }
}

/// The tokens were all read before parsing began, so feeding them cannot fail.
#[derive(Debug)]
pub enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl LexicalError for Never {
    fn location(&self) -> (LexerPosition, TextSize) {
        match *self {}
    }
}

impl HasLexerError for Feed<'_> {
    type Error = Never;
}
