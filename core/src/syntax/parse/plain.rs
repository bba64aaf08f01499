//! Plain operands and statements, which the parser is given as one token.
//!
//! Each operand costs the LALR parser a reduction for every level of precedence, and most are as
//! plain as those of `color = vec4(light.color, -1.0);`. Such a run has no precedence to resolve,
//! so it is passed whole, as a number or as a semicolon, and taken apart here:
//!
//! ```text
//! operand   = (name | literal | (name | type) "(" [signed {"," signed}] ")") {"." name}
//! signed    = ["-"] operand
//! statement = (operand "=" | type name "=" | "return") signed ";"
//! ```

use super::Words;
use super::convert::Converter;
use crate::language::Word;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::*;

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

/// The end of the plain statement at `start`, where a statement may begin.
pub fn end_of_statement(tokens: &[Token], start: usize, words: &Words) -> Option<usize> {
    let before_value = match tokens[start].kind {
        Kind::Keyword if matches!(words[tokens[start].symbol], Some(Word::Return)) => start,
        Kind::BuiltinType | Kind::TypeName if tokens[start + 1].kind == Kind::Identifier => {
            start + 2
        }
        Kind::Identifier => end_of_operand(tokens, start)?,
        _ => return None,
    };
    if before_value > start && tokens[before_value].kind != Kind::Assign {
        return None;
    }
    let end = end_of_signed(tokens, before_value + 1)?;
    (tokens[end].kind == Kind::Semicolon).then_some(end + 1)
}

fn end_of_signed(tokens: &[Token], start: usize) -> Option<usize> {
    end_of_operand(tokens, start + (tokens[start].kind == Kind::Minus) as usize)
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
        at = end_of_signed(tokens, at)?;
        match tokens[at].kind {
            Kind::Comma => at += 1,
            Kind::RightParen => return Some(at + 1),
            _ => return None,
        }
    }
}

impl Converter<'_> {
    /// What the parser took for an empty statement.
    pub(super) fn plain_statement(&mut self, at: At) -> StmtKind {
        let (first, limit) = (at.first, at.end - 1);
        match self.tokens[first as usize].kind {
            Kind::Semicolon => StmtKind::Empty,
            Kind::Keyword => StmtKind::Return(Some(self.plain_operand(first + 1, limit))),
            Kind::Identifier => {
                let target = self.plain_operand(first, limit);
                let value = self.plain_operand(target.at.end + 1, limit);
                let at = target.at.to(value.at);
                StmtKind::Expr(Expr {
                    kind: ExprKind::Assign(None, Box::new(target), Box::new(value)),
                    at,
                })
            }
            _ => {
                let initializer = Some(self.plain_operand(first + 3, limit));
                let declarator = Declarator {
                    name: self.name(first + 1),
                    sizes: Vec::new(),
                    initializer,
                };
                let variables = Variables {
                    qualifiers: Vec::new(),
                    ty: self.plain_type(first),
                    declarators: vec![declarator],
                };
                StmtKind::Declaration(Box::new(Declaration::Variables(variables)))
            }
        }
    }

    fn plain_type(&self, index: u32) -> TypeSpec {
        let name = self.name(index);
        let base = match self.word(name.at) {
            Some(Word::Type(ty)) => BaseType::Builtin(ty),
            _ => BaseType::Named(name),
        };
        TypeSpec {
            base,
            sizes: Vec::new(),
            at: name.at,
        }
    }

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
            let name = self.name(at.end + 1);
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
        let (callee, mut arguments) = (at.first, Vec::with_capacity(4));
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
        match self.tokens[callee as usize].kind {
            Kind::BuiltinType => ExprKind::Construct(Box::new(self.plain_type(callee)), arguments),
            _ => ExprKind::Call(self.name(callee), arguments),
        }
    }
}
