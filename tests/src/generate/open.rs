//! Conditions on open macros: around statements, declarations and functions, and inside statements.

use super::Writer;
use super::types::{Access, Arms, Function, Type};

/// The flags that leave the macros of [`TESTS`] open.
pub const FLAGS: &str = "--open OPEN_A\n--open OPEN_B\n--open OPEN_C\n--open MODE=0,1,5";

const TESTS: &[&str] = &[
    "defined(OPEN_A)",
    "!defined(OPEN_B)",
    "defined(OPEN_C) && OPEN_C",
    "defined(OPEN_A) && defined(OPEN_B)",
    "MODE == 1",
    "MODE > 0 || defined(OPEN_B)",
    "defined(DERIVED)",
];
const DERIVED: &str = "#if defined(OPEN_A) != (MODE == 5)\n#define DERIVED\n#endif";
const ONE: [&str; 2] = ["#define ONE 1.0", "#define ONE (0.5 + 0.25)"];
const ONE_AS_CONSTANT: [&str; 2] = [
    "const highp float ONE = 1.0;",
    "const highp float ONE = 0.75;",
];
const TWICE: [&str; 2] = ["#define TWICE(x) ((x) + (x))", "#define TWICE(x) (x)"];

impl Writer {
    /// Decides at random whether to write an `#if` here. If the program has no open macros, this
    /// uses up no random number.
    pub(super) fn opens(&mut self, rarity: usize) -> bool {
        self.recipe.is_open && self.arms.len() < 3 && self.random.one_in(rarity)
    }

    pub(super) fn test(&mut self) -> &'static str {
        self.random.pick(TESTS)
    }

    pub(super) fn is_inside(&self, arms: &Arms) -> bool {
        arms.iter().all(|arm| self.arms.contains(arm))
    }

    pub(super) fn callable(&self) -> Vec<Function> {
        let functions = self.functions.iter();
        functions
            .filter(|variable| self.is_inside(&variable.arms))
            .cloned()
            .collect()
    }

    /// The combinations of `#if` arms in which some variable is declared.
    pub(super) fn arms_of_variables(&self) -> Vec<Arms> {
        let mut all: Vec<Arms> = self
            .variables
            .iter()
            .map(|variable| variable.arms.clone())
            .collect();
        all.retain(|arms| !arms.is_empty());
        all.sort();
        all.dedup();
        all
    }

    /// Defines `ONE` and `TWICE`. Their definitions may differ between configurations.
    pub(super) fn define_macros(&mut self) {
        if self.recipe.is_open {
            self.needed_line(DERIVED);
        }
        let is_constant = self.opens(3);
        self.define(if is_constant { ONE_AS_CONSTANT } else { ONE });
        self.define(TWICE);
    }

    fn define(&mut self, forms: [&str; 2]) {
        if !self.opens(2) {
            return self.line(forms[0]);
        }
        let mut forms = forms.into_iter();
        self.in_both_arms(&mut |writer| writer.line(forms.next().unwrap_or("")));
    }

    fn arm(&mut self, arm: (&'static str, bool), write: &mut dyn FnMut(&mut Self)) {
        let recent = self.recent.clone();
        self.arms.push(arm);
        write(self);
        self.arms.pop();
        // Forget the expressions that the arm has invalidated by declaring one of their names
        // again.
        self.recent.retain(|entry| recent.contains(entry));
    }

    pub(super) fn inside(
        &mut self,
        arms: &[(&'static str, bool)],
        write: &mut dyn FnMut(&mut Self),
    ) {
        let Some((&(test, holds), inner)) = arms.split_first() else {
            return write(self);
        };
        self.needed_line(if holds {
            format!("#if {test}")
        } else {
            format!("#if !({test})")
        });
        self.arm((test, holds), &mut |writer| writer.inside(inner, write));
        self.needed_line("#endif");
    }

    pub(super) fn perhaps_open(&mut self, write: &mut dyn FnMut(&mut Self)) {
        let arms = Vec::from_iter(self.opens(3).then(|| (self.test(), true)));
        self.inside(&arms, write);
    }

    pub(super) fn in_both_arms(&mut self, write: &mut dyn FnMut(&mut Self)) {
        let test = self.test();
        self.needed_line(format!("#if {test}"));
        self.arm((test, true), write);
        self.needed_line("#else");
        self.arm((test, false), write);
        self.needed_line("#endif");
    }

    /// `value`, or an `#if` that chooses between it and another value. Neither reads a variable
    /// that is being declared.
    pub(super) fn open_value(&mut self, value: String, ty: &Type) -> String {
        let (test, other) = (self.test(), self.literal(ty));
        format!("(\n#if {test}\n{value}\n#else\n{other}\n#endif\n)")
    }

    pub(super) fn open_statement(&mut self) {
        let mut statements = |writer: &mut Self| {
            writer.statements(2);
            if writer.random.one_in(6)
                && let Some(jump) = writer.jump()
            {
                writer.line(jump);
            }
        };
        match self.random.below(12) {
            0..=2 => self.in_both_arms(&mut statements),
            3 => self.chain(&mut statements),
            4 | 5 => self.twin_locals(),
            6 => self.split_branch(),
            _ => {
                let arm = (self.test(), !self.random.one_in(4));
                self.inside(&[arm], &mut statements);
            }
        }
    }

    fn chain(&mut self, write: &mut dyn FnMut(&mut Self)) {
        let (first, second) = (self.test(), self.test());
        self.needed_line(format!("#if {first}"));
        self.arm((first, true), write);
        self.needed_line(format!("#elif {second}"));
        self.arm((first, false), &mut |writer| {
            writer.arm((second, true), write)
        });
        self.needed_line("#endif");
    }

    /// Declares the same name in both arms of an `#if`, so that it can be used after them.
    fn twin_locals(&mut self) {
        let (ty, name) = (self.basic_type(), self.local_name());
        self.in_both_arms(&mut |writer| {
            let (precision, value) = (writer.precision(&ty), writer.expr(&ty, 2));
            writer.line(format!("{precision}{} = {value};", ty.declare(&name)));
        });
        self.add(name, ty, Access::Write);
    }

    /// Writes an `#if` in which each arm opens a brace that is closed after the `#endif`.
    fn split_branch(&mut self) {
        self.in_both_arms(&mut |writer| {
            let condition = writer.condition();
            writer.needed_line(format!("if ({condition}) {{"));
        });
        self.block("", 2);
        self.needed_line("}");
    }
}
