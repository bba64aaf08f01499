//! The abstract values of the analysis: which parts of a value are uninitialized, and why.

use std::rc::Rc;

use super::{Kind, Origin, UninitializedUse};
use crate::ir::{Bits, Module};
use crate::language::{Name, Type, Types};
use crate::source::Span;

/// The elements of a longer array are not tracked one by one. It counts as initialized once any of
/// them is written.
const MOST_PARTS: u32 = 64;

/// The uninitialized parts of a value.
#[derive(Clone, Default, PartialEq)]
pub enum Uninitialized {
    #[default]
    None,
    /// No part, and the value is this scalar. Only the state of a variable can be this.
    Constant(Bits),
    All(Rc<Cause>),
    /// One entry for each field, element, column or component. At least one entry is not `None`.
    Parts(Rc<[Uninitialized]>),
}

/// Why one part of a value is uninitialized.
#[derive(Clone, PartialEq)]
pub struct Cause {
    pub usage: UninitializedUse,
    /// Whether this is the result of arithmetic on an uninitialized value. A plain copy is more
    /// likely to be harmless, as when a struct is copied with only some of its fields written.
    pub is_computed: bool,
    /// Set if the value is uninitialized on only some of the paths that lead here.
    pub maybe: Option<MaybeUninitialized>,
}

/// The point at which a path that writes a value joined one that does not. A read is reported only
/// if it is nested in no more tests than this point, and lies in the same region. Otherwise, a test
/// or an early exit may have ruled out the path that does not write the value.
#[derive(Clone, Copy, PartialEq)]
pub struct MaybeUninitialized {
    pub depth: u32,
    pub region: Region,
}

/// Identifies a run of code that no `break`, `continue`, `return` or `discard` interrupts.
#[derive(Clone, Copy, PartialEq)]
pub struct Region(pub u32);

impl Region {
    pub const FIRST: Region = Region(0);
}

/// The state of a part that is not divided further. `None` means that it is initialized.
pub type Leaf<'a> = Option<&'a Rc<Cause>>;

impl Uninitialized {
    /// The value of a variable that has not been written at all.
    pub fn fresh(module: &Module, kind: Kind, name: &Name, span: Span) -> Uninitialized {
        let (name, main) = (name.clone(), module[module.main()].span);
        let origin = Origin {
            kind,
            name,
            span,
            main,
        };
        let usage = UninitializedUse {
            origin: Rc::new(origin),
            part: None,
            read: None,
            split_at: None,
        };
        Uninitialized::All(Rc::new(Cause {
            usage,
            is_computed: false,
            maybe: None,
        }))
    }

    pub fn of_parts(parts: Vec<Uninitialized>) -> Uninitialized {
        if parts.iter().all(Uninitialized::is_none) {
            return Uninitialized::None;
        }
        Uninitialized::Parts(parts.into())
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        matches!(self, Uninitialized::None)
    }

    /// The state of one part. An `index` of `None` is unknown, and is assumed to pick an
    /// initialized part if there can be one.
    pub fn part(&self, index: Option<u32>) -> Uninitialized {
        match self {
            Uninitialized::Parts(parts) => {
                let part = index.and_then(|index| parts.get(index as usize));
                part.cloned().unwrap_or_default()
            }
            whole => whole.clone(),
        }
    }

    /// Splits the state of a value of type `ty` into one for each part, so that one part can be
    /// written.
    pub fn parts(&self, types: &Types, ty: Type) -> Option<Vec<Uninitialized>> {
        let count = types.part_count(ty).filter(|&count| count <= MOST_PARTS)?;
        let part = |index| match self {
            Uninitialized::All(cause) if cause.usage.read.is_none() => {
                let mut cause = Cause::clone(cause);
                cause.usage.part = Some(part_name(types, ty, index));
                Uninitialized::All(Rc::new(cause))
            }
            _ => self.part(Some(index)),
        };
        Some((0..count).map(part).collect())
    }

    pub fn each_cause<'a>(&'a self, visit: &mut dyn FnMut(&'a Rc<Cause>)) {
        match self {
            Uninitialized::None | Uninitialized::Constant(_) => {}
            Uninitialized::All(cause) => visit(cause),
            Uninitialized::Parts(parts) => parts.iter().for_each(|part| part.each_cause(visit)),
        }
    }

    /// Edits the cause of each uninitialized part. A part for which `edit` gives `None` is
    /// initialized.
    pub fn map(&self, edit: &dyn Fn(Cause) -> Option<Cause>) -> Uninitialized {
        self.zip(&Uninitialized::None, &|cause, _| {
            edit(Cause::clone(cause?)).map(Rc::new)
        })
    }

    /// Combines two values part by part. A scalar stands for every component.
    pub fn zip(
        &self,
        other: &Uninitialized,
        combine: &dyn Fn(Leaf, Leaf) -> Option<Rc<Cause>>,
    ) -> Uninitialized {
        match (self, other) {
            (Uninitialized::None, Uninitialized::None) => Uninitialized::None,
            (Uninitialized::Parts(parts), _) | (_, Uninitialized::Parts(parts)) => {
                let part = |index| {
                    self.part(Some(index))
                        .zip(&other.part(Some(index)), combine)
                };
                Uninitialized::of_parts((0..parts.len() as u32).map(part).collect())
            }
            _ => combine(self.leaf(), other.leaf()).map_or(Uninitialized::None, Uninitialized::All),
        }
    }

    /// The parts that are uninitialized in both.
    pub fn common(&self, other: &Uninitialized) -> Uninitialized {
        self.zip(other, &|cause, other| other.and(cause).cloned())
    }

    /// A quick test for equality, which holds if one is an unchanged copy of the other.
    pub fn is_same(&self, other: &Uninitialized) -> bool {
        match (self, other) {
            (Uninitialized::Constant(a), Uninitialized::Constant(b)) => a == b,
            (Uninitialized::All(a), Uninitialized::All(b)) => Rc::ptr_eq(a, b),
            (Uninitialized::Parts(a), Uninitialized::Parts(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn leaf(&self) -> Leaf<'_> {
        match self {
            Uninitialized::All(cause) => Some(cause),
            _ => None,
        }
    }
}

/// The name of a field or a component. An element or a column has an empty name.
fn part_name(types: &Types, whole: Type, index: u32) -> Name {
    match types.fields(whole).get(index as usize) {
        Some(field) => field.name.clone(),
        None if whole.is_vector() => Name::new_static(["x", "y", "z", "w"][index as usize]),
        None => Name::default(),
    }
}
