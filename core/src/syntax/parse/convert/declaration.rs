//! Declarations, qualifiers and types.

use glsl_lang::ast;

use super::{Converter, at};
use crate::language::{QualifierWord, Word};
use crate::syntax::token::Kind;
use crate::syntax::tree::*;

impl Converter<'_> {
    pub fn external(&mut self, external: &ast::ExternalDeclaration) -> Declaration {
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

    pub fn declaration(&mut self, declaration: &ast::Declaration) -> Declaration {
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

    pub fn initializer(&mut self, initializer: &ast::Initializer) -> Expr {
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

    pub fn qualifiers(&mut self, qualifier: &Option<ast::TypeQualifier>) -> Vec<Qualifier> {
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

    pub fn type_spec(&mut self, spec: &ast::TypeSpecifier) -> TypeSpec {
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
}
