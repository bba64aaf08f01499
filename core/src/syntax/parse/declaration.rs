//! Declarations, qualifiers and types.

use super::{Parsed, Parser};
use crate::language::{QualifierWord, Type, Word};
use crate::syntax::token::Kind;
use crate::syntax::tree::*;

impl Parser<'_> {
    pub(super) fn globals(&mut self) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        while !self.is_at_end() {
            self.add_global(&mut declarations);
        }
        declarations
    }

    fn add_global(&mut self, declarations: &mut Vec<Declaration>) {
        if self.peek() == Kind::OpenIf {
            let open = self.open_conditional(Self::add_global);
            declarations.extend(open.map(Declaration::Open));
        } else if !self.skip(Kind::Semicolon) {
            declarations.extend(self.recovering(Self::global));
        }
    }

    fn global(&mut self) -> Parsed<Declaration> {
        self.attributes()?;
        if self.peek() == Kind::RightBrace {
            return self.give_up("this `}` closes nothing");
        }
        let mut declaration = self.declaration()?;
        if let Declaration::Function(function) = &mut declaration {
            self.attributes()?;
            match self.peek() {
                Kind::LeftBrace => function.body = Some(self.block()?),
                _ => self.expect(Kind::Semicolon, "`{` or `;`")?,
            }
        }
        Ok(declaration)
    }

    pub(super) fn local(&mut self) -> Parsed<Declaration> {
        let declaration = self.declaration()?;
        if let Declaration::Function(_) = declaration {
            if self.peek() == Kind::LeftBrace {
                return self.fail(self.problem("a function cannot be defined inside another"));
            }
            self.semicolon("`;`")?;
        }
        Ok(declaration)
    }

    /// A function is read up to its `)`, and anything else up to its `;`.
    fn declaration(&mut self) -> Parsed<Declaration> {
        if self.skip_word(Word::Precision) {
            return self.default_precision();
        }
        let qualifiers = self.qualifiers()?;
        match self.peek() {
            Kind::Identifier | Kind::BuiltinType if qualifiers.is_empty() => {}
            Kind::Keyword if self.word() == Some(Word::Struct) => {}
            _ if qualifiers.is_empty() => return self.expected("a declaration"),
            Kind::Semicolon => {
                self.next += 1;
                return Ok(Declaration::Defaults(qualifiers));
            }
            Kind::Identifier => match self.peek_second() {
                Kind::LeftBrace => return self.interface_block(qualifiers),
                Kind::Comma | Kind::Semicolon => {
                    let names = self.separated(Self::name)?;
                    self.semicolon("`,` or `;`")?;
                    return Ok(Declaration::Requalify(qualifiers, names));
                }
                _ => {}
            },
            _ => {}
        }
        let ty = self.type_spec()?;
        if self.peek() == Kind::Identifier && self.peek_second() == Kind::LeftParen {
            return self.prototype(qualifiers, ty);
        }
        Ok(Declaration::Variables(Variables {
            qualifiers,
            ty,
            declarators: self.declarators()?,
        }))
    }

    fn default_precision(&mut self) -> Parsed<Declaration> {
        let Some(Word::Qualifier(QualifierWord::Precision(precision))) = self.word() else {
            return self.expected("`lowp`, `mediump` or `highp`");
        };
        self.next += 1;
        let ty = self.type_spec()?;
        self.semicolon("`;`")?;
        Ok(Declaration::Precision(precision, ty))
    }

    fn interface_block(&mut self, qualifiers: Vec<Qualifier>) -> Parsed<Declaration> {
        let block = Block {
            qualifiers,
            name: self.take(),
            members: self.members()?,
            instance: self.optional_name()?,
        };
        self.semicolon("`;`")?;
        Ok(Declaration::Block(Box::new(block)))
    }

    fn prototype(&mut self, qualifiers: Vec<Qualifier>, result: TypeSpec) -> Parsed<Declaration> {
        Ok(Declaration::Function(Box::new(Function {
            qualifiers,
            result,
            name: self.take(),
            parameters: self.list_or_void(Self::parameter)?,
            body: None,
        })))
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        Ok(Parameter {
            qualifiers: self.qualifiers()?,
            ty: self.type_spec()?,
            declarator: self.optional_name()?,
        })
    }

    /// Parses the declarators and the `;`. The grammar allows the first to be missing, as in
    /// `float;` and `float, a;`.
    fn declarators(&mut self) -> Parsed<Vec<Declarator>> {
        if !self.skip(Kind::Comma) && self.peek() != Kind::Identifier {
            // A struct definition often has no variable name, but after any other type the name was
            // probably forgotten.
            match self.tokens[self.next - 1].kind {
                Kind::RightBrace => self.semicolon("a name or `;`")?,
                _ => self.expect(Kind::Semicolon, "a name")?,
            }
            return Ok(Vec::new());
        }
        let declarators = self.separated(Self::declarator)?;
        self.semicolon(match declarators[declarators.len() - 1].initializer {
            Some(_) => "an operator or `;`",
            None => "`=`, `,` or `;`",
        })?;
        Ok(declarators)
    }

    fn declarator(&mut self) -> Parsed<Declarator> {
        let mut declarator = self.sized_name()?;
        if self.skip(Kind::Assign) {
            declarator.initializer = Some(self.initializer()?);
        }
        Ok(declarator)
    }

    fn optional_name(&mut self) -> Parsed<Option<Declarator>> {
        match self.peek() {
            Kind::Identifier => self.sized_name().map(Some),
            _ => Ok(None),
        }
    }

    fn sized_name(&mut self) -> Parsed<Declarator> {
        Ok(Declarator {
            name: self.name()?,
            sizes: self.sizes()?,
            initializer: None,
        })
    }

    pub(super) fn initializer(&mut self) -> Parsed<Expr> {
        if self.peek() != Kind::LeftBrace {
            return self.argument();
        }
        let first = self.next;
        if self.peek_second() == Kind::RightBrace {
            self.report(self.problem("an initializer list cannot be empty"));
        }
        self.open(Kind::LeftBrace, "`{`")?;
        let mut items = Vec::new();
        while self.peek() != Kind::RightBrace {
            items.push(self.initializer()?);
            if !self.skip(Kind::Comma) {
                break;
            }
        }
        self.close(Kind::RightBrace, "`,` or `}`")?;
        Ok(self.node(first, ExprKind::List(items)))
    }

    fn members(&mut self) -> Parsed<Vec<Variables>> {
        self.open(Kind::LeftBrace, "`{`")?;
        if self.peek() == Kind::RightBrace {
            self.report(self.problem("a struct or block needs at least one member"));
        }
        let mut members = Vec::new();
        while self.peek() != Kind::RightBrace && !self.is_at_end() {
            members.extend(self.recovering(Self::member));
        }
        self.close(Kind::RightBrace, "a member or `}`")?;
        Ok(members)
    }

    fn member(&mut self) -> Parsed<Variables> {
        let qualifiers = self.qualifiers()?;
        let ty = self.type_spec()?;
        if self.peek() != Kind::Identifier {
            return self.expected("the name of a member");
        }
        let declarators = self.separated(Self::sized_name)?;
        if self.peek() == Kind::Assign {
            return self.fail(self.problem("a member cannot have an initializer"));
        }
        self.semicolon("`,` or `;`")?;
        Ok(Variables {
            qualifiers,
            ty,
            declarators,
        })
    }

    pub(super) fn qualifiers(&mut self) -> Parsed<Vec<Qualifier>> {
        let mut qualifiers = Vec::new();
        while self.peek() == Kind::Qualifier {
            let first = self.next;
            let word = self.word();
            self.next += 1;
            let kind = match word {
                Some(Word::Qualifier(word)) => QualifierKind::Word(word),
                Some(Word::Layout) => QualifierKind::Layout(self.list(Self::layout_item)?),
                _ if self.peek() == Kind::LeftParen => {
                    QualifierKind::Subroutine(self.list(Self::name)?)
                }
                _ => QualifierKind::Subroutine(Vec::new()),
            };
            let at = self.since(first);
            qualifiers.push(Qualifier { kind, at });
        }
        Ok(qualifiers)
    }

    /// The name of a layout item may be any word, even a keyword such as `shared` or `packed`.
    fn layout_item(&mut self) -> Parsed<(Ident, Option<Expr>)> {
        if !self.peek().is_word() {
            return self.expected("a name");
        }
        let name = self.take();
        if !self.skip(Kind::Assign) {
            return Ok((name, None));
        }
        Ok((name, Some(self.constant_expr()?)))
    }

    pub(super) fn type_spec(&mut self) -> Parsed<TypeSpec> {
        let first = self.next;
        Ok(TypeSpec {
            base: self.base_type()?,
            sizes: self.sizes()?,
            at: self.since(first),
        })
    }

    fn base_type(&mut self) -> Parsed<BaseType> {
        match self.word() {
            None if self.peek() == Kind::Identifier => Ok(BaseType::Named(self.take())),
            Some(Word::Type(ty)) => {
                self.next += 1;
                Ok(BaseType::Builtin(ty))
            }
            Some(Word::Unsigned) => {
                self.next += 1;
                if !self.skip_word(Word::Type(Type::INT)) {
                    return self.expected("`int`");
                }
                Ok(BaseType::Builtin(Type::UINT))
            }
            Some(Word::Struct) => {
                self.next += 1;
                let name = self.unless(Kind::LeftBrace, Self::name)?;
                Ok(BaseType::Struct(name, self.members()?))
            }
            _ => self.expected("a type"),
        }
    }

    fn sizes(&mut self) -> Parsed<Vec<ArraySize>> {
        let mut sizes = Vec::new();
        while self.peek() == Kind::LeftBracket {
            let first = self.next;
            self.open(Kind::LeftBracket, "`[`")?;
            let size = self.unless(Kind::RightBracket, Self::constant_expr)?;
            self.close(Kind::RightBracket, "an operator or `]`")?;
            let at = self.since(first);
            sizes.push(ArraySize { size, at });
        }
        Ok(sizes)
    }
}
