//! Our tokens, as glsl-lang's parser wants them.

use std::fmt;

use glsl_lang::lexer::{HasLexerError, Token as Terminal};
use lang_util::error::LexicalError;
use lang_util::position::LexerPosition;
use lang_util::{FileId, SmolStr, TextSize};

use super::Words;
use super::plain::Read;
use crate::language::{Type, Word};
use crate::syntax::token::{Kind, Token};

pub struct Feed<'a> {
    tokens: &'a [Token],
    words: &'a Words,
    /// What the parser need not see.
    read: &'a Read,
    index: usize,
}

impl<'a> Feed<'a> {
    pub fn new(tokens: &'a [Token], words: &'a Words, read: &'a Read, index: usize) -> Self {
        Feed {
            tokens,
            words,
            read,
            index,
        }
    }

    fn skip_hidden(&mut self) {
        while self.tokens[self.index].kind == Kind::Skipped {
            self.index += 1;
        }
    }

    fn terminal(&self, index: usize) -> Terminal {
        const NAMELESS: SmolStr = SmolStr::new_inline("");
        let token = &self.tokens[index];
        match token.kind {
            Kind::Identifier => Terminal::Identifier(NAMELESS),
            Kind::Number | Kind::WordLiteral => Terminal::IntConstant(0),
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
        loop {
            self.skip_hidden();
            match self.read.get(&self.index) {
                Some((_, at)) => self.index = at.end as usize,
                None => break,
            }
        }
        let start = self.index;
        if self.tokens[start].kind == Kind::End {
            return None;
        }
        let terminal = self.terminal(start);
        self.index += 1;
        self.skip_hidden();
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
