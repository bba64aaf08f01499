//! Statements.

use super::Reader;
use crate::language::Word;
use crate::syntax::token::Kind;
use crate::syntax::tree::*;

impl Reader<'_> {
    pub fn block(&mut self) -> Option<Vec<Stmt>> {
        self.expect(Kind::LeftBrace)?;
        let mut statements = Vec::new();
        while !self.skip(Kind::RightBrace) {
            statements.push(self.statement()?);
        }
        Some(statements)
    }

    fn statement(&mut self) -> Option<Stmt> {
        let first = self.next;
        let kind = match self.peek() {
            Kind::LeftBrace => StmtKind::Compound(self.block()?),
            Kind::Keyword => self.control()?,
            _ => return self.simple_statement(),
        };
        let at = self.since(first);
        Some(Stmt { kind, at })
    }

    fn simple_statement(&mut self) -> Option<Stmt> {
        let first = self.next;
        let kind = match self.peek() {
            Kind::Semicolon => StmtKind::Empty,
            Kind::Qualifier | Kind::BuiltinType | Kind::TypeName => {
                StmtKind::Declaration(Box::new(Declaration::Variables(self.variables()?)))
            }
            _ => StmtKind::Expr(self.expr()?),
        };
        self.expect(Kind::Semicolon)?;
        let at = self.since(first);
        Some(Stmt { kind, at })
    }

    /// A statement that starts with a keyword.
    fn control(&mut self) -> Option<StmtKind> {
        let keyword = self.word()?;
        self.next += 1;
        let (kind, last) = match keyword {
            Word::If => return self.selection(),
            Word::For => return self.for_loop(),
            Word::Switch => return Some(StmtKind::Switch(self.parenthesized()?, self.block()?)),
            Word::While => {
                let test = self.parenthesized()?;
                return self.loop_body(None, Some(test), None);
            }
            Word::Case => (StmtKind::Case(Some(self.expr()?)), Kind::Colon),
            Word::Default => (StmtKind::Case(None), Kind::Colon),
            Word::Break => (StmtKind::Break, Kind::Semicolon),
            Word::Continue => (StmtKind::Continue, Kind::Semicolon),
            Word::Discard => (StmtKind::Discard, Kind::Semicolon),
            Word::Return => return Some(StmtKind::Return(self.expr_up_to(Kind::Semicolon)?)),
            _ => return None,
        };
        self.expect(last)?;
        Some(kind)
    }

    fn selection(&mut self) -> Option<StmtKind> {
        let (test, then) = (self.parenthesized()?, Box::new(self.statement()?));
        let mut otherwise = None;
        if matches!(self.word(), Some(Word::Else)) {
            self.next += 1;
            otherwise = Some(Box::new(self.statement()?));
        }
        Some(StmtKind::If(test, then, otherwise))
    }

    fn for_loop(&mut self) -> Option<StmtKind> {
        self.expect(Kind::LeftParen)?;
        let initializer = self.simple_statement()?;
        let test = self.expr_up_to(Kind::Semicolon)?;
        let step = self.expr_up_to(Kind::RightParen)?;
        self.loop_body(Some(initializer), test, step)
    }

    fn loop_body(
        &mut self,
        initializer: Option<Stmt>,
        test: Option<Expr>,
        step: Option<Expr>,
    ) -> Option<StmtKind> {
        let condition = test.map(|test| Condition {
            declaration: None,
            test,
        });
        Some(StmtKind::Loop(Box::new(Loop {
            initializer,
            condition,
            step,
            body: self.statement()?,
        })))
    }

    /// An expression that may be left out, and the token that ends it.
    fn expr_up_to(&mut self, last: Kind) -> Option<Option<Expr>> {
        if self.skip(last) {
            return Some(None);
        }
        let expr = self.expr()?;
        self.expect(last)?;
        Some(Some(expr))
    }
}
