//! What names mean, and the default precisions, scope by scope.

use super::operand::Operand;
use crate::arena::Table;
use crate::conditions::{Condition, ConfigurationSet, Path};
use crate::ir::VariableId;
use crate::language::{Dimension, OpaqueClass, Precision, Stage, Target, Type};
use crate::syntax::Symbol;
use crate::syntax::tree::{At, Ident};

#[derive(Clone, Copy)]
pub enum Binding {
    Variable(VariableId),
    Constant(Operand),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Type(Type),
    Function,
    Block,
    /// Its declaration had an error, so its uses report nothing more.
    Poisoned,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub binding: Binding,
    pub at: At,
    depth: usize,
    /// The configurations in which the name has this meaning. In the others, it keeps its earlier
    /// one.
    when: Condition,
    /// The position of that earlier meaning among the shadowed entries.
    before: Option<usize>,
}

pub struct Scopes {
    pub path: Path,
    entries: Table<Symbol, Option<Entry>>,
    /// What the names of the open scopes meant before.
    shadowed: Vec<(Symbol, Option<Entry>)>,
    precisions: Vec<(Type, Precision)>,
    /// Outside ES, a type without a `precision` statement is `highp`.
    is_es: bool,
    /// For each open scope: the lengths of `shadowed` and `precisions`, and the depth, when it was
    /// opened.
    marks: Vec<(usize, usize, usize)>,
    depth: usize,
}

impl Scopes {
    pub fn new(target: &Target, configurations: &ConfigurationSet) -> Scopes {
        let precisions = match target.stage {
            _ if !target.version.is_es() => Vec::new(),
            Stage::Fragment => vec![(Type::INT, Precision::Medium)],
            _ => vec![(Type::INT, Precision::High), (Type::FLOAT, Precision::High)],
        };
        Scopes {
            path: Path::new(configurations),
            entries: Table::default(),
            shadowed: Vec::new(),
            precisions,
            is_es: target.version.is_es(),
            marks: Vec::new(),
            depth: 0,
        }
    }

    pub fn enter(&mut self) {
        self.extend();
        self.depth += 1;
    }

    /// Opens a scope whose names may not hide those of the current one.
    pub fn extend(&mut self) {
        self.marks
            .push((self.shadowed.len(), self.precisions.len(), self.depth));
    }

    pub fn leave(&mut self) {
        let (names, precisions, depth) = self.marks.pop().expect("a scope is open");
        self.depth = depth;
        self.precisions.truncate(precisions);
        while self.shadowed.len() > names
            && let Some((symbol, entry)) = self.shadowed.pop()
        {
            self.entries[symbol] = entry;
        }
    }

    pub fn is_global(&self) -> bool {
        self.depth == 0
    }

    pub fn get(&self, symbol: Symbol) -> Option<Binding> {
        Some(self.find(symbol, 0)?.binding)
    }

    /// The meaning of a name, if the innermost scope gave it.
    pub fn innermost(&self, symbol: Symbol) -> Option<Entry> {
        self.find(symbol, self.depth)
    }

    fn find(&self, symbol: Symbol, least_depth: usize) -> Option<Entry> {
        let mut entry = self.entries[symbol]?;
        while entry.depth >= least_depth {
            if matches!(entry.when, Condition::ALWAYS) || !self.is_absent(entry) {
                return Some(entry);
            }
            entry = self.shadowed[entry.before?].1?;
        }
        None
    }

    /// Whether an entry does not apply here. The test is negated so that a
    /// [fork](crate::conditions) compiles the earlier arms first, in the order of the source.
    fn is_absent(&self, entry: Entry) -> bool {
        self.path
            .decide_or_fork(self.path.conditions.not(entry.when))
    }

    /// If a name is a constant in only some of the current configurations, the condition under
    /// which it is one. Of several such constants this takes the first in the source, so that the
    /// output's arms are in the same order.
    pub fn constant_for_some(&self, symbol: Symbol) -> Option<Condition> {
        let mut first = None;
        for entry in self.all(symbol) {
            match (self.path.decide(entry.when), entry.binding) {
                (None, Binding::Constant(_)) => first = Some(entry.when),
                (None | Some(true), _) => break,
                (Some(false), _) => {}
            }
        }
        first
    }

    /// Every meaning of a name, in whatever scope and open arm, the latest first.
    fn all(&self, symbol: Symbol) -> impl Iterator<Item = Entry> {
        let before = |entry: &Entry| self.shadowed[entry.before?].1;
        std::iter::successors(self.entries[symbol], before)
    }

    /// Every meaning that the innermost scope gave a name, in whatever open arm, the latest first.
    pub fn all_innermost(&self, symbol: Symbol) -> impl Iterator<Item = Binding> {
        let entries = self.all(symbol);
        entries.map_while(|entry| (entry.depth == self.depth).then_some(entry.binding))
    }

    pub fn bind(&mut self, name: Ident, binding: Binding) {
        self.bind_if(name, binding, self.path.condition);
    }

    pub fn bind_if(&mut self, name: Ident, binding: Binding, when: Condition) {
        let entry = Entry {
            binding,
            at: name.at,
            depth: self.depth,
            when,
            before: Some(self.shadowed.len()),
        };
        let before = self.entries[name.symbol].replace(entry);
        self.shadowed.push((name.symbol, before));
    }

    /// Binds a name in the global scope. No open scope may have bound it.
    pub fn bind_global(&mut self, name: Ident, binding: Binding) {
        self.entries[name.symbol] = Some(Entry {
            binding,
            at: name.at,
            depth: 0,
            when: Condition::ALWAYS,
            before: None,
        });
    }

    pub fn set_precision(&mut self, ty: Type, precision: Precision) {
        self.precisions.push((ty, precision));
    }

    /// Sets a default precision that stays when the open scopes end.
    pub fn assume_precision(&mut self, ty: Type, precision: Precision) {
        self.precisions.insert(0, (ty, precision));
        self.marks.iter_mut().for_each(|mark| mark.1 += 1);
    }

    /// The default for `float`, `int` or an opaque type.
    pub fn precision(&self, ty: Type) -> Option<Precision> {
        let mut index = self.precisions.len();
        while index > 0 {
            index -= 1;
            if self.precisions[index].0 == ty {
                return Some(self.precisions[index].1);
            }
        }
        let Type::Opaque(opaque) = ty else {
            return (!self.is_es).then_some(Precision::High);
        };
        use {Dimension::*, OpaqueClass::*};
        let is_plain = opaque.is_plain_sampler();
        match (opaque.class, opaque.dimension) {
            _ if !self.is_es => Some(Precision::High),
            (AtomicCounter | Texture | SamplerState, _) => Some(Precision::High),
            (_, D2 | Cube | External | ExternalYuv | Rect) if is_plain => Some(Precision::Low),
            _ => None,
        }
    }
}
