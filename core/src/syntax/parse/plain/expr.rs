//! Expressions, by precedence climbing.

use super::Reader;
use crate::language::Math;
use crate::syntax::token::Kind;
use crate::syntax::tree::{BinaryOp, Expr, ExprKind, Fixity, UnaryOp};

impl Reader<'_> {
    pub fn expr(&mut self) -> Option<Expr> {
        let first = self.next;
        let mut expr = self.assignment()?;
        while self.skip(Kind::Comma) {
            let right = Box::new(self.assignment()?);
            expr = self.node(first, ExprKind::Binary(BinaryOp::Comma, expr.into(), right));
        }
        Some(expr)
    }

    pub fn assignment(&mut self) -> Option<Expr> {
        let first = self.next;
        let left = self.unary()?;
        let operator = match self.peek() {
            Kind::Comma | Kind::RightParen | Kind::Semicolon => return Some(left),
            Kind::Assign => None,
            kind if let Some(math) = compound_assignment(kind) => Some(math),
            _ => return self.conditional(first, left),
        };
        self.next += 1;
        let value = Box::new(self.assignment()?);
        Some(self.node(first, ExprKind::Assign(operator, left.into(), value)))
    }

    /// What the grammar calls a constant expression: one with no assignment at its top.
    pub fn constant_expr(&mut self) -> Option<Expr> {
        let (first, left) = (self.next, self.unary()?);
        self.conditional(first, left)
    }

    /// What goes on from `left`, an operand that starts at `first`.
    fn conditional(&mut self, first: usize, left: Expr) -> Option<Expr> {
        let test = self.binary(first, left, 0)?;
        if !self.skip(Kind::Question) {
            return Some(test);
        }
        let then = Box::new(self.expr()?);
        self.expect(Kind::Colon)?;
        let otherwise = Box::new(self.assignment()?);
        Some(self.node(first, ExprKind::Conditional(test.into(), then, otherwise)))
    }

    /// Takes in the operators that bind tighter than `floor`.
    fn binary(&mut self, first: usize, mut left: Expr, floor: u8) -> Option<Expr> {
        while let Some((operator, precedence)) = binary_operator(self.peek())
            && precedence > floor
        {
            self.next += 1;
            let (second, operand) = (self.next, self.unary()?);
            let right = Box::new(self.binary(second, operand, precedence)?);
            left = self.node(first, ExprKind::Binary(operator, left.into(), right));
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        let first = self.next;
        let apply: fn(Box<Expr>) -> ExprKind = match self.peek() {
            Kind::Plus => |operand| ExprKind::Unary(UnaryOp::Plus, operand),
            Kind::Minus => |operand| ExprKind::Unary(UnaryOp::Minus, operand),
            Kind::Bang => |operand| ExprKind::Unary(UnaryOp::Not, operand),
            Kind::Tilde => |operand| ExprKind::Unary(UnaryOp::Complement, operand),
            Kind::Increment => |operand| ExprKind::Step(Math::Add, Fixity::Prefix, operand),
            Kind::Decrement => |operand| ExprKind::Step(Math::Sub, Fixity::Prefix, operand),
            _ => return self.postfix(),
        };
        self.next += 1;
        let operand = Box::new(self.unary()?);
        Some(self.node(first, apply(operand)))
    }

    fn postfix(&mut self) -> Option<Expr> {
        let first = self.next;
        let mut expr = self.primary()?;
        loop {
            let kind = if self.skip(Kind::Dot) {
                ExprKind::Field(expr.into(), self.name()?)
            } else if self.skip(Kind::LeftBracket) {
                let index = Box::new(self.expr()?);
                self.expect(Kind::RightBracket)?;
                ExprKind::Index(expr.into(), index)
            } else if self.skip(Kind::Increment) {
                ExprKind::Step(Math::Add, Fixity::Postfix, expr.into())
            } else if self.skip(Kind::Decrement) {
                ExprKind::Step(Math::Sub, Fixity::Postfix, expr.into())
            } else {
                return Some(expr);
            };
            expr = self.node(first, kind);
        }
    }

    fn primary(&mut self) -> Option<Expr> {
        let first = self.next;
        let kind = match self.peek() {
            Kind::Identifier => match (self.take(), self.peek()) {
                (name, Kind::LeftParen) => ExprKind::Call(name, self.list(Self::assignment)?),
                (name, _) => ExprKind::Name(name.symbol),
            },
            Kind::Number | Kind::WordLiteral => {
                let symbol = self.take().symbol;
                ExprKind::Literal(self.literals.read(symbol).ok()?)
            }
            Kind::LeftParen => return self.parenthesized(),
            _ => ExprKind::Construct(Box::new(self.type_spec()?), self.list(Self::assignment)?),
        };
        Some(self.node(first, kind))
    }

    pub fn parenthesized(&mut self) -> Option<Expr> {
        self.expect(Kind::LeftParen)?;
        let expr = self.expr()?;
        self.expect(Kind::RightParen)?;
        Some(expr)
    }

    #[inline(always)]
    fn node(&self, first: usize, kind: ExprKind) -> Expr {
        Expr {
            kind,
            at: self.since(first),
        }
    }
}

/// The operator and its precedence, which is higher where it binds tighter.
fn binary_operator(kind: Kind) -> Option<(BinaryOp, u8)> {
    let (math, precedence) = match kind {
        Kind::Or => return Some((BinaryOp::Or, 1)),
        Kind::Xor => return Some((BinaryOp::Xor, 2)),
        Kind::And => return Some((BinaryOp::And, 3)),
        Kind::Bar => (Math::BitOr, 4),
        Kind::Caret => (Math::BitXor, 5),
        Kind::Ampersand => (Math::BitAnd, 6),
        Kind::Equal => (Math::Equal, 7),
        Kind::NotEqual => (Math::NotEqual, 7),
        Kind::Less => (Math::Less, 8),
        Kind::Greater => (Math::Greater, 8),
        Kind::LessEqual => (Math::LessEqual, 8),
        Kind::GreaterEqual => (Math::GreaterEqual, 8),
        Kind::ShiftLeft => (Math::Shl, 9),
        Kind::ShiftRight => (Math::Shr, 9),
        Kind::Plus => (Math::Add, 10),
        Kind::Minus => (Math::Sub, 10),
        Kind::Star => (Math::Mul, 11),
        Kind::Slash => (Math::Div, 11),
        Kind::Percent => (Math::Rem, 11),
        _ => return None,
    };
    Some((BinaryOp::Math(math), precedence))
}

fn compound_assignment(kind: Kind) -> Option<Math> {
    Some(match kind {
        Kind::PlusAssign => Math::Add,
        Kind::MinusAssign => Math::Sub,
        Kind::StarAssign => Math::Mul,
        Kind::SlashAssign => Math::Div,
        Kind::PercentAssign => Math::Rem,
        Kind::ShiftLeftAssign => Math::Shl,
        Kind::ShiftRightAssign => Math::Shr,
        Kind::AmpersandAssign => Math::BitAnd,
        Kind::CaretAssign => Math::BitXor,
        Kind::BarAssign => Math::BitOr,
        _ => return None,
    })
}
