//! Copies glsl-lang's tree into ours, and refuses what its grammar wrongly takes.

use glsl_lang::ast;
use lang_util::position::NodeSpan;

use super::Words;
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::language::{Math, QualifierWord, Scalar, Word};
use crate::limits;
use crate::syntax::preprocess::Text;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::*;
use crate::syntax::{Symbol, number};

pub fn run(
    unit: &ast::TranslationUnit,
    text: &Text,
    words: &Words,
) -> Result<Vec<Declaration>, Vec<Problem>> {
    let mut converter = Converter {
        text,
        tokens: &text.tokens,
        words,
        numbers: Table::default(),
        problems: Vec::new(),
    };
    let declarations = converter.each(&unit.0, Converter::external);
    match converter.problems.is_empty() {
        true => Ok(declarations),
        false => Err(converter.problems),
    }
}

pub(super) struct Converter<'a> {
    text: &'a Text,
    pub tokens: &'a [Token],
    words: &'a Words,
    numbers: Table<Symbol, Option<Literal>>,
    problems: Vec<Problem>,
}

fn at(span: &Option<NodeSpan>) -> At {
    let Some(span) = span else {
        unreachable!("the parser gives every node a span")
    };
    let range = span.range();
    At {
        first: range.start().into(),
        end: range.end().into(),
    }
}

impl Converter<'_> {
    fn each<T, U>(&mut self, items: &[T], convert: fn(&mut Self, &T) -> U) -> Vec<U> {
        let mut converted = Vec::with_capacity(items.len());
        let mut index = 0;
        while index < items.len() {
            converted.push(convert(self, &items[index]));
            index += 1;
        }
        converted
    }

    fn refuse(&mut self, message: impl Into<String>, token: u32) {
        if self.problems.len() < limits::ERRORS {
            self.problems
                .push(Problem::error(message).at(self.tokens[token as usize].span));
        }
    }

    fn ident(&self, span: &Option<NodeSpan>) -> Ident {
        let first = at(span).first as usize;
        Ident {
            symbol: self.tokens[first].symbol,
            at: At::token(first),
        }
    }

    pub fn word(&self, at: At) -> Option<Word> {
        self.words[self.tokens[at.first as usize].symbol]
    }

    fn external(&mut self, external: &ast::ExternalDeclaration) -> Declaration {
        match &external.content {
            ast::ExternalDeclarationData::Declaration(declaration) => self.declaration(declaration),
            ast::ExternalDeclarationData::FunctionDefinition(definition) => {
                let body = self.each(&definition.statement.statement_list, Self::statement);
                self.function(&definition.prototype, Some(body))
            }
            ast::ExternalDeclarationData::Preprocessor(_) => {
                unreachable!("the parser is fed no directives")
            }
        }
    }

    fn declaration(&mut self, declaration: &ast::Declaration) -> Declaration {
        match &declaration.content {
            ast::DeclarationData::InitDeclaratorList(list) => self.declarator_list(&list.content),
            ast::DeclarationData::FunctionPrototype(prototype) => self.function(prototype, None),
            ast::DeclarationData::Precision(qualifier, ty) => {
                let (at, ty) = (at(&qualifier.span), self.type_spec(ty));
                let Some(Word::Qualifier(QualifierWord::Precision(precision))) = self.word(at)
                else {
                    self.refuse("expected `lowp`, `mediump` or `highp`", at.first);
                    return Declaration::Defaults(Vec::new());
                };
                Declaration::Precision(precision, ty)
            }
            ast::DeclarationData::Block(block) => Declaration::Block(Box::new(Block {
                qualifiers: self.each(&block.qualifier.qualifiers, Self::qualifier),
                name: self.ident(&block.name.span),
                members: self.members(&block.fields, at(&block.span)),
                instance: block.identifier.as_ref().map(|name| self.declarator(name)),
            })),
            ast::DeclarationData::TypeOnly(qualifier) => {
                Declaration::Defaults(self.each(&qualifier.qualifiers, Self::qualifier))
            }
            ast::DeclarationData::Invariant(_) => {
                unreachable!("`invariant` is fed as any other qualifier")
            }
        }
    }

    fn declarator_list(&mut self, list: &ast::InitDeclaratorListData) -> Declaration {
        let head = &list.head.content;
        let qualifiers = self.qualifiers(&head.ty.content.qualifier);
        let ty = self.type_spec(&head.ty.content.ty);
        let mut declarators = Vec::with_capacity(1 + list.tail.len());
        if let Some(name) = &head.name {
            declarators.push(Declarator {
                name: self.ident(&name.span),
                sizes: self.sizes(&head.array_specifier),
                initializer: head
                    .initializer
                    .as_ref()
                    .map(|value| self.initializer(value)),
            });
        }
        for item in &list.tail {
            let initializer = item
                .initializer
                .as_ref()
                .map(|value| self.initializer(value));
            declarators.push(Declarator {
                initializer,
                ..self.declarator(&item.ident)
            });
        }
        match ty.base {
            BaseType::Named(first)
                if self.tokens[first.at.first as usize].kind == Kind::Requalified =>
            {
                let mut names = vec![first];
                for declarator in declarators {
                    if declarator.initializer.is_some() || !declarator.sizes.is_empty() {
                        self.refuse("expected `,` or `;`", declarator.name.at.end);
                    }
                    names.push(declarator.name);
                }
                Declaration::Requalify(qualifiers, names)
            }
            _ => Declaration::Variables(Variables {
                qualifiers,
                ty,
                declarators,
            }),
        }
    }

    fn declarator(&mut self, name: &ast::ArrayedIdentifier) -> Declarator {
        let name = &name.content;
        Declarator {
            name: self.ident(&name.ident.span),
            sizes: self.sizes(&name.array_spec),
            initializer: None,
        }
    }

    fn initializer(&mut self, initializer: &ast::Initializer) -> Expr {
        match &initializer.content {
            ast::InitializerData::Simple(value) => self.expr(value),
            ast::InitializerData::List(items) => {
                let at = at(&initializer.span);
                if items.is_empty() {
                    self.refuse("an initializer list cannot be empty", at.first);
                }
                Expr {
                    kind: ExprKind::List(self.each(items, Self::initializer)),
                    at,
                }
            }
        }
    }

    fn members(&mut self, fields: &[ast::StructFieldSpecifier], owner: At) -> Vec<Variables> {
        if fields.is_empty() {
            self.refuse("a struct or block needs at least one member", owner.first);
        }
        self.each(fields, |this, field| {
            let ty = this.type_spec(&field.ty);
            if this.tokens[ty.at.end as usize].kind != Kind::Identifier {
                this.refuse("expected the name of a member", ty.at.end);
            }
            let declarators = this.each(&field.identifiers, Self::declarator);
            Variables {
                qualifiers: this.qualifiers(&field.qualifier),
                ty,
                declarators,
            }
        })
    }

    fn function(
        &mut self,
        prototype: &ast::FunctionPrototypeData,
        body: Option<Vec<Stmt>>,
    ) -> Declaration {
        Declaration::Function(Box::new(Function {
            qualifiers: self.qualifiers(&prototype.ty.content.qualifier),
            result: self.type_spec(&prototype.ty.content.ty),
            name: self.ident(&prototype.name.span),
            parameters: self.each(&prototype.parameters, Self::parameter),
            body,
        }))
    }

    fn parameter(&mut self, parameter: &ast::FunctionParameterDeclaration) -> Parameter {
        let (qualifier, ty, declarator) = match &parameter.content {
            ast::FunctionParameterDeclarationData::Named(qualifier, named) => (
                qualifier,
                &named.content.ty,
                Some(self.declarator(&named.content.ident)),
            ),
            ast::FunctionParameterDeclarationData::Unnamed(qualifier, ty) => (qualifier, ty, None),
        };
        Parameter {
            qualifiers: self.qualifiers(qualifier),
            ty: self.type_spec(ty),
            declarator,
        }
    }

    fn qualifiers(&mut self, qualifier: &Option<ast::TypeQualifier>) -> Vec<Qualifier> {
        match qualifier {
            Some(qualifier) => self.each(&qualifier.qualifiers, Self::qualifier),
            None => Vec::new(),
        }
    }

    fn qualifier(&mut self, qualifier: &ast::TypeQualifierSpec) -> Qualifier {
        let at = at(&qualifier.span);
        if at.end == at.first + 3 && self.tokens[at.end as usize - 1].kind == Kind::RightParen {
            self.refuse("expected a name", at.end - 1);
        }
        let kind = match (&qualifier.content, self.word(at)) {
            (_, Some(Word::Qualifier(word))) => QualifierKind::Word(word),
            (ast::TypeQualifierSpecData::Layout(layout), _) => {
                QualifierKind::Layout(self.each(&layout.ids, Self::layout_item))
            }
            (ast::TypeQualifierSpecData::Storage(storage), _) => match &storage.content {
                ast::StorageQualifierData::Subroutine(types) => {
                    QualifierKind::Subroutine(self.each(types, |this, ty| this.ident(&ty.span)))
                }
                _ => unreachable!("no other storage qualifier is fed"),
            },
            _ => unreachable!("no other qualifier is fed"),
        };
        Qualifier { kind, at }
    }

    fn layout_item(&mut self, item: &ast::LayoutQualifierSpec) -> (Ident, Option<Expr>) {
        let value = match &item.content {
            ast::LayoutQualifierSpecData::Identifier(_, Some(value)) => Some(self.expr(value)),
            _ => None,
        };
        (self.ident(&item.span), value)
    }

    fn type_spec(&mut self, spec: &ast::TypeSpecifier) -> TypeSpec {
        let at = at(&spec.span);
        let base = match (&spec.content.ty.content, self.word(at)) {
            (_, Some(Word::Type(ty))) => BaseType::Builtin(ty),
            (ast::TypeSpecifierNonArrayData::Struct(definition), _) => {
                let name = definition.name.as_ref().map(|name| self.ident(&name.span));
                BaseType::Struct(name, self.members(&definition.fields, at))
            }
            _ => BaseType::Named(self.ident(&spec.span)),
        };
        TypeSpec {
            base,
            sizes: self.sizes(&spec.content.array_specifier),
            at,
        }
    }

    fn sizes(&mut self, specifier: &Option<ast::ArraySpecifier>) -> Vec<ArraySize> {
        let Some(specifier) = specifier else {
            return Vec::new();
        };
        self.each(&specifier.dimensions, |this, dimension| {
            let size = match &dimension.content {
                ast::ArraySpecifierDimensionData::ExplicitlySized(size) => Some(this.expr(size)),
                ast::ArraySpecifierDimensionData::Unsized => None,
            };
            ArraySize {
                size,
                at: at(&dimension.span),
            }
        })
    }

    fn statement(&mut self, statement: &ast::Statement) -> Stmt {
        let kind = match &statement.content {
            ast::StatementData::Declaration(declaration) => {
                StmtKind::Declaration(Box::new(self.declaration(declaration)))
            }
            ast::StatementData::Expression(statement) => self.expr_statement(&statement.content.0),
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

    fn operand(&mut self, expr: &ast::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    fn expr(&mut self, expr: &ast::Expr) -> Expr {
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
            _ => return self.plain_operand(at.first, at.end),
        };
        Expr { kind, at }
    }

    pub fn leaf(&mut self, at: At) -> ExprKind {
        let Token { kind, symbol, .. } = self.tokens[at.first as usize];
        if kind == Kind::Identifier {
            return ExprKind::Name(symbol);
        }
        ExprKind::Literal(match (self.words[symbol], self.numbers[symbol]) {
            (_, Some(literal)) => literal,
            (Some(Word::Bool(value)), _) => Literal {
                scalar: Scalar::Bool,
                bits: value.into(),
            },
            (Some(Word::YuvStandard(value)), _) => Literal {
                scalar: Scalar::YuvStandard,
                bits: value.into(),
            },
            _ => {
                let read =
                    number::literal(self.text.symbols.text(symbol), &self.text.header.target);
                let literal = read.unwrap_or_else(|message| {
                    self.refuse(message, at.first);
                    Literal {
                        scalar: Scalar::Int,
                        bits: 0,
                    }
                });
                self.numbers[symbol] = Some(literal);
                literal
            }
        })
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
