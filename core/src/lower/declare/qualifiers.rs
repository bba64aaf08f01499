//! Reads a list of qualifiers, whatever it is attached to.

use crate::language::{Direction, Feature, Keyword, QualifierWord, Qualifiers};
use crate::limits;
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, Ident, Qualifier, QualifierKind};

/// The qualifiers of one declaration.
#[derive(Default)]
pub struct Written<'t> {
    list: &'t [Qualifier],
    pub is_const: bool,
    /// `in`, `uniform` and the like. Of `varying out`, the direction.
    pub storage: Option<QualifierWord>,
    pub qualifiers: Qualifiers,
    /// Where each item of the layout stands.
    pub layout_at: Vec<At>,
    pub subroutine: Option<&'t [Ident]>,
}

/// The kinds of qualifier, in the order that early versions insist on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Precise,
    Invariant,
    Interpolation,
    Layout,
    Sampling,
    Const,
    Storage,
    Precision,
    Memory,
    Subroutine,
}

impl Class {
    fn of(qualifier: &Qualifier) -> Class {
        use QualifierWord::*;
        match qualifier.kind {
            QualifierKind::Layout(_) => Class::Layout,
            QualifierKind::Subroutine(_) => Class::Subroutine,
            QualifierKind::Word(word) => match word {
                Const => Class::Const,
                Direction(_) | Attribute | Varying | Uniform | Buffer | Shared => Class::Storage,
                Interpolation(_) => Class::Interpolation,
                Sampling(_) => Class::Sampling,
                Precision(_) => Class::Precision,
                Invariant => Class::Invariant,
                Precise => Class::Precise,
                Coherent | Volatile | Restrict | ReadOnly | WriteOnly => Class::Memory,
            },
        }
    }
}

impl Written<'_> {
    /// Where the first qualifier of a class stands.
    pub fn find(&self, class: Class) -> Option<At> {
        self.list
            .iter()
            .find(|qualifier| Class::of(qualifier) == class)
            .map(|qualifier| qualifier.at)
    }

    pub fn direction(&self) -> Option<Direction> {
        match self.storage {
            Some(QualifierWord::Direction(direction)) => Some(direction),
            _ => None,
        }
    }

    fn add(&mut self, word: QualifierWord) {
        let qualifiers = &mut self.qualifiers;
        match word {
            QualifierWord::Const => self.is_const = true,
            QualifierWord::Interpolation(interpolation) => {
                qualifiers.interpolation = Some(interpolation)
            }
            QualifierWord::Sampling(sampling) => qualifiers.sampling = Some(sampling),
            QualifierWord::Precision(precision) => qualifiers.precision = precision,
            QualifierWord::Invariant => qualifiers.invariant = true,
            QualifierWord::Precise => qualifiers.precise = true,
            QualifierWord::Coherent => qualifiers.memory.coherent = true,
            QualifierWord::Volatile => qualifiers.memory.volatile = true,
            QualifierWord::Restrict => qualifiers.memory.restrict = true,
            QualifierWord::ReadOnly => qualifiers.memory.readonly = true,
            QualifierWord::WriteOnly => qualifiers.memory.writeonly = true,
            QualifierWord::Attribute | QualifierWord::Varying => {
                (self.storage, qualifiers.keyword) = (Some(word), Keyword::Legacy)
            }
            _ => {
                if self.storage.replace(word).is_some() {
                    qualifiers.keyword = Keyword::LegacyWithDirection;
                }
            }
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn written<'t>(&mut self, list: &'t [Qualifier]) -> Checked<Written<'t>> {
        let mut written = Written {
            list,
            ..Written::default()
        };
        for (index, qualifier) in list.iter().enumerate() {
            let items = match &qualifier.kind {
                QualifierKind::Layout(items) => items.len(),
                _ => 0,
            };
            if index.max(written.layout_at.len() + items) > limits::LIST_ITEMS {
                return self.error(
                    qualifier.at,
                    format!(
                        "this is over the limit of {} qualifiers",
                        limits::LIST_ITEMS
                    ),
                );
            }
            for earlier in &list[..index] {
                self.check_pair(earlier, qualifier)?;
            }
            match &qualifier.kind {
                QualifierKind::Word(word) => written.add(*word),
                QualifierKind::Subroutine(types) => written.subroutine = Some(types),
                QualifierKind::Layout(items) => {
                    for (name, value) in items {
                        written
                            .qualifiers
                            .layout
                            .0
                            .push(self.layout_item(*name, value.as_ref())?);
                        written.layout_at.push(name.at);
                    }
                }
            }
        }
        Ok(written)
    }

    /// Whether `later` may follow `earlier`.
    fn check_pair(&mut self, earlier: &Qualifier, later: &Qualifier) -> Checked<()> {
        use QualifierKind::Word;
        match (Class::of(earlier), Class::of(later)) {
            (Class::Layout, Class::Layout) => self.require(Feature::RepeatedLayouts, later.at),
            (Class::Subroutine, Class::Subroutine) => {
                self.error(later.at, "`subroutine` is repeated")
            }
            (Class::Memory | Class::Subroutine, _) | (_, Class::Memory | Class::Subroutine) => {
                Ok(())
            }
            (Class::Layout, Class::Precise | Class::Invariant | Class::Interpolation) => Ok(()),
            (Class::Storage, Class::Storage)
                if matches!(
                    (&earlier.kind, &later.kind),
                    (
                        Word(QualifierWord::Varying),
                        Word(QualifierWord::Direction(_))
                    )
                ) =>
            {
                self.require(Feature::DirectedVaryings, later.at)
            }
            (first, second) if first == second => {
                let problem = self.problem(
                    later.at,
                    "a declaration takes only one qualifier of this kind",
                );
                self.report(problem.label(self.span(earlier.at), "the other one"))
            }
            (first, second) if first > second => {
                self.require(Feature::AnyQualifierOrder, earlier.at.to(later.at))
            }
            _ => Ok(()),
        }
    }

    /// Refuses any qualifier of another class. `what` is the thing declared.
    pub(super) fn allow_only(
        &mut self,
        written: &Written,
        classes: &[Class],
        what: &str,
    ) -> Checked<()> {
        for qualifier in written.list {
            if !classes.contains(&Class::of(qualifier)) {
                return self.refuse_qualifier(qualifier.at, what);
            }
        }
        Ok(())
    }

    pub(super) fn forbid(&mut self, written: &Written, class: Class, what: &str) -> Checked<()> {
        match written.find(class) {
            Some(at) => self.refuse_qualifier(at, what),
            None => Ok(()),
        }
    }

    fn refuse_qualifier(&mut self, at: At, what: &str) -> Checked<()> {
        self.error(
            at,
            format!("`{}` is not allowed on {what}", self.unit.first_word(at)),
        )
    }
}
