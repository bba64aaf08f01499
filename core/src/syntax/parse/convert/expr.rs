//! Expressions.

use glsl_lang::ast;

use super::{Converter, at};
use crate::language::Math;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::*;

impl Converter<'_> {
    fn operand(&mut self, expr: &ast::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    pub fn expr(&mut self, expr: &ast::Expr) -> Expr {
        use ast::ExprData as Data;
        let at = at(&expr.span);
        let kind = match &expr.content {
            Data::Unary(op, operand) => unary(&op.content, self.operand(operand)),
            Data::Binary(op, left, right) => {
                ExprKind::Binary(binary(&op.content), self.operand(left), self.operand(right))
            }
            Data::Comma(left, right) => {
                ExprKind::Binary(BinaryOp::Comma, self.operand(left), self.operand(right))
            }
            Data::Assignment(left, op, right) => ExprKind::Assign(
                assignment(&op.content),
                self.operand(left),
                self.operand(right),
            ),
            Data::Ternary(test, then, otherwise) => ExprKind::Conditional(
                self.operand(test),
                self.operand(then),
                self.operand(otherwise),
            ),
            Data::Bracket(base, index) => ExprKind::Index(self.operand(base), self.operand(index)),
            Data::Dot(base, name) => ExprKind::Field(self.operand(base), self.ident(&name.span)),
            Data::PostInc(operand) => {
                ExprKind::Step(Math::Add, Fixity::Postfix, self.operand(operand))
            }
            Data::PostDec(operand) => {
                ExprKind::Step(Math::Sub, Fixity::Postfix, self.operand(operand))
            }
            Data::FunCall(callee, arguments) => self.call(&callee.content, arguments),
            _ => self.leaf(at),
        };
        Expr { kind, at }
    }

    fn leaf(&mut self, at: At) -> ExprKind {
        let Token { kind, symbol, .. } = self.tokens[at.first as usize];
        if kind == Kind::Identifier {
            return ExprKind::Name(symbol);
        }
        match self.literals.read(symbol) {
            Ok(literal) => ExprKind::Literal(literal),
            Err(message) => {
                self.refuse(message, at.first);
                ExprKind::Name(symbol)
            }
        }
    }

    fn call(&mut self, callee: &ast::FunIdentifierData, arguments: &[ast::Expr]) -> ExprKind {
        let callee = match callee {
            ast::FunIdentifierData::Expr(callee) => self.expr(callee),
            ast::FunIdentifierData::TypeSpecifier(ty) => {
                return ExprKind::Construct(
                    Box::new(self.type_spec(ty)),
                    self.each(arguments, Self::expr),
                );
            }
        };
        let is_bare = self.tokens[callee.at.end as usize].kind == Kind::LeftParen;
        match callee.kind {
            ExprKind::Name(symbol) if is_bare => ExprKind::Call(
                Ident {
                    symbol,
                    at: callee.at,
                },
                self.each(arguments, Self::expr),
            ),
            ExprKind::Field(base, name) if is_bare && arguments.is_empty() => {
                ExprKind::Method(base, name)
            }
            other => {
                self.refuse(
                    "only the name of a function or a type can be called",
                    callee.at.first,
                );
                other
            }
        }
    }
}

fn unary(op: &ast::UnaryOpData, operand: Box<Expr>) -> ExprKind {
    match op {
        ast::UnaryOpData::Inc => ExprKind::Step(Math::Add, Fixity::Prefix, operand),
        ast::UnaryOpData::Dec => ExprKind::Step(Math::Sub, Fixity::Prefix, operand),
        ast::UnaryOpData::Add => ExprKind::Unary(UnaryOp::Plus, operand),
        ast::UnaryOpData::Minus => ExprKind::Unary(UnaryOp::Minus, operand),
        ast::UnaryOpData::Not => ExprKind::Unary(UnaryOp::Not, operand),
        ast::UnaryOpData::Complement => ExprKind::Unary(UnaryOp::Complement, operand),
    }
}

fn binary(op: &ast::BinaryOpData) -> BinaryOp {
    use ast::BinaryOpData as Op;
    BinaryOp::Math(match op {
        Op::Or => return BinaryOp::Or,
        Op::Xor => return BinaryOp::Xor,
        Op::And => return BinaryOp::And,
        Op::BitOr => Math::BitOr,
        Op::BitXor => Math::BitXor,
        Op::BitAnd => Math::BitAnd,
        Op::Equal => Math::Equal,
        Op::NonEqual => Math::NotEqual,
        Op::Lt => Math::Less,
        Op::Gt => Math::Greater,
        Op::Lte => Math::LessEqual,
        Op::Gte => Math::GreaterEqual,
        Op::LShift => Math::Shl,
        Op::RShift => Math::Shr,
        Op::Add => Math::Add,
        Op::Sub => Math::Sub,
        Op::Mult => Math::Mul,
        Op::Div => Math::Div,
        Op::Mod => Math::Rem,
    })
}

fn assignment(op: &ast::AssignmentOpData) -> Option<Math> {
    use ast::AssignmentOpData as Op;
    Some(match op {
        Op::Equal => return None,
        Op::Mult => Math::Mul,
        Op::Div => Math::Div,
        Op::Mod => Math::Rem,
        Op::Add => Math::Add,
        Op::Sub => Math::Sub,
        Op::LShift => Math::Shl,
        Op::RShift => Math::Shr,
        Op::And => Math::BitAnd,
        Op::Xor => Math::BitXor,
        Op::Or => Math::BitOr,
    })
}
