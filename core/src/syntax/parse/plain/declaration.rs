//! Variables, structs and functions.

use super::Reader;
use crate::language::Word;
use crate::syntax::token::Kind;
use crate::syntax::tree::*;

impl Reader<'_> {
    pub fn global(&mut self) -> Option<Declaration> {
        let qualifiers = self.qualifiers();
        let (ty, declarators) = match self.word() {
            Some(Word::Struct) => (self.structure()?, Vec::new()),
            _ => {
                let ty = self.type_spec()?;
                if self.tokens.get(self.next + 1)?.kind == Kind::LeftParen {
                    return self.function(qualifiers, ty);
                }
                (ty, self.declarators()?)
            }
        };
        self.expect(Kind::Semicolon)?;
        Some(Declaration::Variables(Variables {
            qualifiers,
            ty,
            declarators,
        }))
    }

    fn function(&mut self, qualifiers: Vec<Qualifier>, result: TypeSpec) -> Option<Declaration> {
        let (name, parameters) = (self.name()?, self.list(Self::parameter)?);
        let body = match self.skip(Kind::Semicolon) {
            true => None,
            false => Some(self.block()?),
        };
        Some(Declaration::Function(Box::new(Function {
            qualifiers,
            result,
            name,
            parameters,
            body,
        })))
    }

    fn parameter(&mut self) -> Option<Parameter> {
        let (qualifiers, ty, name) = (self.qualifiers(), self.type_spec()?, self.name()?);
        let declarator = Declarator {
            name,
            sizes: self.sizes()?,
            initializer: None,
        };
        Some(Parameter {
            qualifiers,
            ty,
            declarator: Some(declarator),
        })
    }

    fn structure(&mut self) -> Option<TypeSpec> {
        let first = self.next;
        self.next += 1;
        let (name, mut members) = (self.name()?, Vec::new());
        self.expect(Kind::LeftBrace)?;
        while members.is_empty() || !self.skip(Kind::RightBrace) {
            let member = self.variables()?;
            if (member.declarators.iter()).any(|one| one.initializer.is_some()) {
                return None;
            }
            self.expect(Kind::Semicolon)?;
            members.push(member);
        }
        Some(TypeSpec {
            base: BaseType::Struct(Some(name), members),
            sizes: Vec::new(),
            at: self.since(first),
        })
    }

    pub fn variables(&mut self) -> Option<Variables> {
        Some(Variables {
            qualifiers: self.qualifiers(),
            ty: self.type_spec()?,
            declarators: self.declarators()?,
        })
    }

    fn qualifiers(&mut self) -> Vec<Qualifier> {
        let mut qualifiers = Vec::new();
        while let Some(Word::Qualifier(word)) = self.word() {
            qualifiers.push(Qualifier {
                kind: QualifierKind::Word(word),
                at: self.take().at,
            });
        }
        qualifiers
    }

    fn declarators(&mut self) -> Option<Vec<Declarator>> {
        let mut declarators = vec![self.declarator()?];
        while self.skip(Kind::Comma) {
            declarators.push(self.declarator()?);
        }
        Some(declarators)
    }

    fn declarator(&mut self) -> Option<Declarator> {
        let (name, sizes) = (self.name()?, self.sizes()?);
        let initializer = match self.skip(Kind::Assign) {
            true => Some(self.assignment()?),
            false => None,
        };
        Some(Declarator {
            name,
            sizes,
            initializer,
        })
    }

    pub fn type_spec(&mut self) -> Option<TypeSpec> {
        let first = self.next;
        let base = match (self.peek(), self.word(), self.take()) {
            (Kind::BuiltinType, Some(Word::Type(ty)), _) => BaseType::Builtin(ty),
            (Kind::TypeName, _, name) => BaseType::Named(name),
            _ => return None,
        };
        Some(TypeSpec {
            base,
            sizes: self.sizes()?,
            at: self.since(first),
        })
    }

    fn sizes(&mut self) -> Option<Vec<ArraySize>> {
        let mut sizes = Vec::new();
        while self.skip(Kind::LeftBracket) {
            let first = self.next - 1;
            let size = match self.peek() {
                Kind::RightBracket => None,
                _ => Some(self.constant_expr()?),
            };
            self.expect(Kind::RightBracket)?;
            let at = self.since(first);
            sizes.push(ArraySize { size, at });
        }
        Some(sizes)
    }
}
