//! Operands that the parser is given as one token.
//!
//! Each operand costs the LALR parser a reduction for every level of precedence, and most operands
//! are arguments as plain as those of `vec4(light.color, -1.0)`. Such a run has no precedence to
//! resolve, so it is passed whole and taken apart here:
//!
//! ```text
//! operand  = (name | literal | (name | type) "(" [argument {"," argument}] ")") {"." name}
//! argument = ["-"] operand
//! ```

use super::convert::Converter;
use crate::language::Word;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::{At, BaseType, Expr, ExprKind, Ident, TypeSpec, UnaryOp};

/// The end of the operand at `start`, if one of several tokens starts there.
pub fn end_of_run(tokens: &[Token], start: usize) -> Option<usize> {
    if !matches!(tokens[start + 1].kind, Kind::Dot | Kind::LeftParen) {
        return None;
    }
    // After these, a name is that of a field or of a function that is being declared.
    let previous = if start > 0 {
        tokens[start - 1].kind
    } else {
        Kind::End
    };
    match previous {
        Kind::Dot
        | Kind::BuiltinType
        | Kind::TypeName
        | Kind::Skipped
        | Kind::RightBracket
        | Kind::RightBrace => None,
        _ => match end_of_operand(tokens, start) {
            Some(end) if end > start + 1 => Some(end),
            _ => None,
        },
    }
}

fn end_of_operand(tokens: &[Token], start: usize) -> Option<usize> {
    let mut end = match tokens[start].kind {
        Kind::Identifier | Kind::BuiltinType if tokens[start + 1].kind == Kind::LeftParen => {
            end_of_arguments(tokens, start + 2)?
        }
        Kind::Identifier | Kind::Number | Kind::WordLiteral => start + 1,
        _ => return None,
    };
    while tokens[end].kind == Kind::Dot
        && tokens[end + 1].kind == Kind::Identifier
        && tokens[end + 2].kind != Kind::LeftParen
    {
        end += 2;
    }
    Some(end)
}

fn end_of_arguments(tokens: &[Token], mut at: usize) -> Option<usize> {
    if tokens[at].kind == Kind::RightParen {
        return Some(at + 1);
    }
    loop {
        at = end_of_operand(tokens, at + (tokens[at].kind == Kind::Minus) as usize)?;
        match tokens[at].kind {
            Kind::Comma => at += 1,
            Kind::RightParen => return Some(at + 1),
            _ => return None,
        }
    }
}

impl Converter<'_> {
    /// The operand that starts at `first` and ends at `limit` or before.
    pub(super) fn plain_operand(&mut self, first: u32, limit: u32) -> Expr {
        let mut at = At {
            first,
            end: first + 1,
        };
        let kind = match self.tokens[first as usize].kind {
            Kind::Minus => {
                let operand = self.plain_operand(first + 1, limit);
                at.end = operand.at.end;
                ExprKind::Unary(UnaryOp::Minus, Box::new(operand))
            }
            _ if at.end < limit && self.tokens[at.end as usize].kind == Kind::LeftParen => {
                self.plain_call(&mut at, limit)
            }
            _ => self.leaf(at),
        };
        let mut expr = Expr { kind, at };
        while at.end < limit && self.tokens[at.end as usize].kind == Kind::Dot {
            let name = Ident {
                symbol: self.tokens[at.end as usize + 1].symbol,
                at: At::token(at.end as usize + 1),
            };
            at.end += 2;
            expr = Expr {
                kind: ExprKind::Field(Box::new(expr), name),
                at,
            };
        }
        expr
    }

    /// `at` grows from the name of the callee to the whole call.
    fn plain_call(&mut self, at: &mut At, limit: u32) -> ExprKind {
        let (callee, mut arguments) = (*at, Vec::with_capacity(4));
        let mut separator = at.end;
        while self.tokens[separator as usize].kind != Kind::RightParen {
            separator += 1;
            if self.tokens[separator as usize].kind != Kind::RightParen {
                let argument = self.plain_operand(separator, limit);
                separator = argument.at.end;
                arguments.push(argument);
            }
        }
        at.end = separator + 1;
        match self.word(callee) {
            Some(Word::Type(ty)) => {
                let spec = TypeSpec {
                    base: BaseType::Builtin(ty),
                    sizes: Vec::new(),
                    at: callee,
                };
                ExprKind::Construct(Box::new(spec), arguments)
            }
            _ => ExprKind::Call(
                Ident {
                    symbol: self.tokens[callee.first as usize].symbol,
                    at: callee,
                },
                arguments,
            ),
        }
    }
}
