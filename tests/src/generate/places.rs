//! Variables and their parts, to read or to assign.

use super::Writer;
use super::types::{Access, Kind, Type, Variable};

impl Writer {
    pub(super) fn visible(&self) -> Vec<Variable> {
        self.visible_where(|_| true)
    }

    /// The variables that pass `test` and that no other hides, newest first.
    pub(super) fn visible_where(&self, test: impl Fn(&Variable) -> bool) -> Vec<Variable> {
        let is_wanted = |&(position, variable): &(usize, &Variable)| {
            let mut hiding = self.variables[position + 1..].iter().chain(&self.reserved);
            test(variable)
                && self.is_inside(&variable.arms)
                && hiding.all(|other| other.name != variable.name)
        };
        let wanted = self.variables.iter().enumerate().rev().filter(is_wanted);
        wanted.map(|(_, variable)| variable.clone()).collect()
    }

    pub(super) fn writable(&self) -> Vec<Variable> {
        self.visible_where(|variable| match variable.access {
            Access::Write => true,
            Access::Shared => !self.context.is_pure,
            Access::Read | Access::Counter(_) => false,
        })
    }

    /// A part of one of `variables` that has type `wanted`. Newer variables are likelier.
    pub(super) fn part_of_type(&mut self, variables: &[Variable], wanted: &Type) -> Option<String> {
        for attempt in 0..12.min(4 * variables.len()) {
            let variable = &variables[self.random.below(variables.len().min(4 + 3 * attempt))];
            let (mut text, mut ty) = (variable.name.to_string(), variable.ty.clone());
            while ty != *wanted {
                let width = match (&ty, wanted) {
                    (Type::Vector(a, _), Type::Vector(b, width)) if a == b => Some(*width),
                    _ => None,
                };
                match self.step(&ty, width) {
                    Some((suffix, part)) => (text, ty) = (text + &suffix, part),
                    None => break,
                }
            }
            if ty == *wanted {
                return Some(text);
            }
        }
        None
    }

    /// Something to assign, and its type.
    pub(super) fn target(&mut self) -> Option<(String, Type)> {
        let variable = self.choose(&self.writable())?;
        let (mut text, mut ty) = (variable.name.to_string(), variable.ty);
        while (!self.is_value(&ty) || self.random.one_in(2))
            && let Some((suffix, part)) = self.step(&ty, None)
        {
            let is_swizzle = matches!(ty, Type::Vector(..));
            (text, ty) = (text + &suffix, part);
            if is_swizzle {
                break;
            }
        }
        Some((text, ty))
    }

    /// Selects a part of a value: a field, an element, a column, or a swizzle without repeated
    /// components.
    fn step(&mut self, ty: &Type, width: Option<usize>) -> Option<(String, Type)> {
        Some(match *ty {
            Type::Struct(index) => {
                let field = self.random.below(self.structs[index].len());
                (format!(".f{field}"), self.structs[index][field].clone())
            }
            Type::Array(ref element, length) => (self.index(length), (**element).clone()),
            Type::Matrix(columns, rows) => (self.index(columns), Type::Vector(Kind::Float, rows)),
            Type::Vector(_, 1) => return None,
            Type::Vector(kind, size) => {
                let width = width.unwrap_or_else(|| 1 + self.random.below(size));
                if width == 1 && self.random.one_in(8) {
                    return Some((self.index(size), Type::Vector(kind, 1)));
                }
                let mut letters: Vec<char> = "xyzw".chars().take(size).collect();
                let mut take = |_| letters.remove(self.random.below(letters.len()));
                let swizzle: String = (0..(width <= size).then_some(width)?)
                    .map(&mut take)
                    .collect();
                (format!(".{swizzle}"), Type::Vector(kind, width))
            }
        })
    }

    fn index(&mut self, length: usize) -> String {
        let is_counter = |v: &Variable| matches!(v.access, Access::Counter(end) if end <= length);
        let counters = self.visible_where(is_counter);
        if let Some(counter) = self.choose(&counters).filter(|_| !self.random.one_in(3)) {
            return format!("[{}]", counter.name);
        }
        let integers = self.visible_where(|variable| variable.ty == Type::INT);
        match self.choose(&integers) {
            Some(integer) if !self.is_old() && self.random.one_in(4) => {
                let mask = if length == 4 { 3 } else { 1 };
                format!("[{}]", self.masked(&integer.name, mask))
            }
            _ => format!("[{}]", self.random.below(length)),
        }
    }
}
