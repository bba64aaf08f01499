//! Statements.

use glsl_lang::ast;

use super::{Converter, at};
use crate::syntax::tree::*;

impl Converter<'_> {
    pub fn statement(&mut self, statement: &ast::Statement) -> Stmt {
        let kind = match &statement.content {
            ast::StatementData::Declaration(declaration) => {
                StmtKind::Declaration(Box::new(self.declaration(declaration)))
            }
            ast::StatementData::Expression(inner) => self.expr_statement(&inner.content.0),
            ast::StatementData::Compound(block) => {
                StmtKind::Compound(self.each(&block.statement_list, Self::statement))
            }
            ast::StatementData::Selection(selection) => {
                let condition = self.expr(&selection.cond);
                match &selection.rest.content {
                    ast::SelectionRestStatementData::Statement(then) => {
                        StmtKind::If(condition, self.body(then), None)
                    }
                    ast::SelectionRestStatementData::Else(then, otherwise) => {
                        StmtKind::If(condition, self.body(then), Some(self.body(otherwise)))
                    }
                }
            }
            ast::StatementData::Switch(switch) => StmtKind::Switch(
                self.expr(&switch.head),
                self.each(&switch.body, Self::statement),
            ),
            ast::StatementData::CaseLabel(label) => match &label.content {
                ast::CaseLabelData::Case(value) => StmtKind::Case(Some(self.expr(value))),
                ast::CaseLabelData::Def => StmtKind::Case(None),
            },
            ast::StatementData::Iteration(iteration) => self.iteration(&iteration.content),
            ast::StatementData::Jump(jump) => match &jump.content {
                ast::JumpStatementData::Continue => StmtKind::Continue,
                ast::JumpStatementData::Break => StmtKind::Break,
                ast::JumpStatementData::Discard => StmtKind::Discard,
                ast::JumpStatementData::Return(value) => {
                    StmtKind::Return(value.as_ref().map(|value| self.expr(value)))
                }
            },
        };
        Stmt {
            kind,
            at: at(&statement.span),
        }
    }

    fn body(&mut self, statement: &ast::Statement) -> Box<Stmt> {
        Box::new(self.statement(statement))
    }

    fn expr_statement(&mut self, expr: &Option<ast::Expr>) -> StmtKind {
        match expr {
            Some(expr) => StmtKind::Expr(self.expr(expr)),
            None => StmtKind::Empty,
        }
    }

    fn iteration(&mut self, iteration: &ast::IterationStatementData) -> StmtKind {
        let (initializer, condition, step, body) = match iteration {
            ast::IterationStatementData::DoWhile(body, test) => {
                return StmtKind::DoWhile(self.body(body), self.expr(test));
            }
            ast::IterationStatementData::While(condition, body) => {
                (None, Some(condition), None, body)
            }
            ast::IterationStatementData::For(initializer, rest, body) => {
                let kind = match &initializer.content {
                    ast::ForInitStatementData::Expression(expr) => self.expr_statement(expr),
                    ast::ForInitStatementData::Declaration(declaration) => {
                        StmtKind::Declaration(Box::new(self.declaration(declaration)))
                    }
                };
                (
                    Some(Stmt {
                        kind,
                        at: at(&initializer.span),
                    }),
                    rest.condition.as_ref(),
                    rest.post_expr.as_ref(),
                    body,
                )
            }
        };
        StmtKind::Loop(Box::new(Loop {
            initializer,
            condition: condition.map(|condition| self.condition(condition)),
            step: step.map(|step| self.expr(step)),
            body: self.statement(body),
        }))
    }

    fn condition(&mut self, condition: &ast::Condition) -> Condition {
        match &condition.content {
            ast::ConditionData::Expr(test) => Condition {
                declaration: None,
                test: self.expr(test),
            },
            ast::ConditionData::Assignment(ty, name, value) => {
                let name = self.ident(&name.span);
                let declarator = Declarator {
                    name,
                    sizes: Vec::new(),
                    initializer: Some(self.initializer(value)),
                };
                let variables = Variables {
                    qualifiers: self.qualifiers(&ty.qualifier),
                    ty: self.type_spec(&ty.ty),
                    declarators: vec![declarator],
                };
                Condition {
                    declaration: Some(variables),
                    test: Expr {
                        kind: ExprKind::Name(name.symbol),
                        at: name.at,
                    },
                }
            }
        }
    }
}
