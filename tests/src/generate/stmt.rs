//! Statements. Each is on its own line, so that a failure can be shrunk by removing lines.

use super::types::{Access, Kind, Type};
use super::{Api, Writer};

const MAX_DEPTH: usize = 5;
const MAX_LOOPS: usize = 2;

impl Writer {
    pub(super) fn statements(&mut self, most: usize) {
        for _ in 0..=self.random.below(most) {
            let may_nest = self.depth < MAX_DEPTH;
            if may_nest && self.opens(6) {
                self.open_statement();
                continue;
            }
            match self.random.below(20) {
                0..=3 => self.local(),
                4..=7 if may_nest => self.branch(),
                8 | 9 if may_nest && self.context.loops < MAX_LOOPS => self.repeat(&[]),
                10 if may_nest && !self.is_old() => self.switch(),
                11 | 12 => self.call_statement(),
                13 => self.guard(),
                14 if self.context.loops > 0 => self.swap(),
                15 if self.random.one_in(3) => self.swap(),
                16 if self.random.one_in(3) && !self.is_old() => self.stale_read(),
                _ => self.assignment(),
            }
        }
    }

    /// An expression that may also change one local variable.
    fn full_expr(&mut self, ty: &Type, other_text: &str) -> String {
        let mut candidates = self.writable();
        candidates.retain(|v| {
            let is_number = matches!(v.ty, Type::Vector(kind, 1) if kind != Kind::Bool);
            is_number && v.access == Access::Write && !other_text.contains(&*v.name)
        });
        self.reserved = self.choose(&candidates).filter(|_| self.random.one_in(5));
        self.owes_effect = self.reserved.is_some();
        let depth = self.random.pick(&[0, 1, 1, 2, 2, 3]);
        let text = self.expr(ty, depth);
        (self.reserved, self.owes_effect) = (None, false);
        if self.opens(24) {
            self.open_value(text, ty)
        } else {
            text
        }
    }

    pub(super) fn condition(&mut self) -> String {
        if self.random.one_in(2) {
            self.full_expr(&Type::BOOL, "")
        } else {
            self.expr(&Type::BOOL, 2)
        }
    }

    /// A name that is not declared in this scope. It often hides one in an outer scope.
    pub(super) fn local_name(&mut self) -> String {
        let name = format!("v{}_", self.random.below(8));
        if self.variables[self.scope..].iter().any(|v| *v.name == name) {
            format!("w{}_", self.variables.len())
        } else {
            name
        }
    }

    fn local(&mut self) {
        let (ty, name) = (self.any_type(), self.local_name());
        let has_precise =
            self.recipe.version == "450" && !self.is_plain() && self.recipe.api != Api::WebGpu;
        let is_precise = has_precise && ty == Type::FLOAT && self.random.one_in(8);
        let qualifier = if is_precise {
            "precise "
        } else {
            self.precision(&ty)
        };
        if self.is_value(&ty) && !self.random.one_in(8) {
            let value = self.full_expr(&ty, &name);
            self.line(format!("{qualifier}{} = {value};", ty.declare(&name)));
        } else {
            // The new variable hides an outer one at once, but must not be read yet.
            self.add(&name, Type::Struct(usize::MAX), Access::Read);
            self.reserved = self.variables.last().cloned();
            let assignments = self.fill_in(&name, &ty);
            self.line(format!("{qualifier}{}; {assignments}", ty.declare(&name)));
            self.reserved = None;
            self.variables.pop();
        }
        self.add(name, ty, Access::Write);
    }

    /// Statements that give every part of a variable a value.
    pub(super) fn fill_in(&mut self, name: &str, ty: &Type) -> String {
        match ty {
            Type::Array(element, length) => {
                let parts =
                    (0..*length).map(|index| self.fill_in(&format!("{name}[{index}]"), element));
                parts.collect::<Vec<_>>().join(" ")
            }
            _ => format!("{name} = {};", self.expr(ty, 2)),
        }
    }

    fn assignment(&mut self) {
        let Some((target, ty)) = self.target() else {
            return self.local();
        };
        let operator = match ty {
            Type::Vector(Kind::Bool, _) | Type::Struct(_) | Type::Array(..) => "=",
            Type::Matrix(columns, rows) if columns != rows => self.random.pick(&["=", "+=", "-="]),
            _ => self.random.pick(&["=", "=", "+=", "+=", "-=", "*="]),
        };
        let value = self.full_expr(&ty, &target);
        self.line(format!("{target} {operator} {value};"));
    }

    /// Swaps two variables. In a loop, that makes the copies at the back edge depend on each other.
    fn swap(&mut self) {
        let Some((first, ty)) = self.target() else {
            return self.local();
        };
        let Some(second) = self.part_of_type(&self.writable(), &ty) else {
            return self.assignment();
        };
        let held = ty.declare("held");
        self.line(format!(
            "{{ {held} = {first}; {first} = {second}; {second} = held; }}"
        ));
    }

    /// Reads an element, and uses that value only in a branch or a loop, after the array changed.
    fn stale_read(&mut self) {
        let is_number = |ty: &Type| matches!(ty, Type::Vector(kind, _) if *kind != Kind::Bool);
        let Some((sum, ty)) = self.target().filter(|(_, ty)| is_number(ty)) else {
            return self.assignment();
        };
        let row = Type::Array(Box::new(ty.clone()), 2);
        let (first, second) = (self.expr(&ty, 0), self.expr(&ty, 1));
        let (index, step) = (self.expr(&Type::INT, 1), self.expr(&ty, 1));
        let change = format!("row[{}] += {step};", self.masked(&index, 1));
        let read = format!("{sum} += old;");
        self.line("{");
        self.scoped(|writer| {
            writer.line(format!(
                "{} = {}({first}, {second});",
                row.declare("row"),
                row.name()
            ));
            writer.line(format!("{} = row[0];", ty.declare("old")));
            if writer.context.loops < MAX_LOOPS && writer.random.one_in(2) {
                writer.repeat(&[read, change]);
            } else {
                let condition = writer.expr(&Type::BOOL, 1);
                writer.line(change);
                writer.line(format!("if ({condition}) {read} else {sum} -= row[1];"));
            }
        });
        self.line("}");
    }

    fn call_statement(&mut self) {
        let mut functions = self.callable();
        functions.retain(|function| function.is_pure || !self.context.is_pure);
        let Some(function) = self.choose(&functions) else {
            return self.assignment();
        };
        let Some(call) = self.call(&function, 1) else {
            return self.local();
        };
        match function.result {
            Some(Type::BOOL) => {
                let (test, operator) = (self.expr(&Type::BOOL, 1), self.random.pick(&["&&", "||"]));
                self.block(&format!("if ({test} {operator} {call}) {{"), 2);
                self.line("}");
            }
            Some(ty) if !self.random.one_in(6) => {
                let name = self.local_name();
                self.line(format!("{} = {call};", ty.declare(&name)));
                self.add(name, ty, Access::Write);
            }
            _ => self.line(format!("{call};")),
        }
    }

    pub(super) fn block(&mut self, opening: &str, most: usize) {
        self.line(opening);
        self.scoped(|writer| {
            writer.statements(most);
            if writer.random.one_in(5)
                && let Some(jump) = writer.jump()
            {
                writer.line(jump);
            }
        });
    }

    pub(super) fn jump(&mut self) -> Option<String> {
        let context = self.context.clone();
        Some(match self.random.below(8) {
            0..=2 if context.may_break => "break;".to_owned(),
            3 | 4 if context.may_continue => "continue;".to_owned(),
            5 if context.may_discard && !context.is_pure && self.random.one_in(3) => {
                "discard;".to_owned()
            }
            0 | 6 | 7 if context.may_return => self.leave(),
            _ => return None,
        })
    }

    pub(super) fn leave(&mut self) -> String {
        match self.context.result.clone() {
            Some(ty) => format!("return {};", self.full_expr(&ty, "")),
            None => "return;".to_owned(),
        }
    }

    fn guard(&mut self) {
        let condition = self.condition();
        match self.jump() {
            Some(jump) => self.line(format!("if ({condition}) {jump}")),
            None => self.assignment(),
        }
    }

    fn branch(&mut self) {
        let condition = self.condition();
        let most = self.random.pick(&[1, 1, 3]);
        self.block(&format!("if ({condition}) {{"), most);
        if self.random.one_in(4) {
            let condition = self.condition();
            self.block(&format!("}} else if ({condition}) {{"), most);
        }
        if self.random.one_in(2) {
            self.block("} else {", most);
        }
        self.line("}");
    }

    /// A loop whose body starts with `first_lines`.
    fn repeat(&mut self, first_lines: &[String]) {
        let counter = format!("i{}_", self.text.len());
        let bound = self.random.pick(&[1, 2, 2, 3, 4, 4, 7]);
        let mut closing = "}".to_owned();
        let opening = match self.random.below(8) {
            _ if self.is_old() => {
                format!("for (int {counter} = 0; {counter} < {bound}; {counter}++) {{")
            }
            0 => format!("int {counter} = -1; while (++{counter} < {bound}) {{"),
            1 => {
                closing = format!(
                    "}} while (++{counter} < {bound} && {});",
                    self.expr(&Type::BOOL, 1)
                );
                format!("int {counter} = 0; do {{")
            }
            form @ (2 | 3) => {
                let limit = match form {
                    2 => format!("< {bound}"),
                    _ => format!("<= {}", bound - 1),
                };
                let test = self.expr(&Type::BOOL, 1);
                format!("for (int {counter} = 0; {counter} {limit} && {test}; {counter}++) {{")
            }
            4 => format!(
                "for (int {counter} = {}; {counter} >= 0; {counter} -= 1) {{",
                bound - 1
            ),
            _ => format!("for (int {counter} = 0; {counter} < {bound}; {counter}++) {{"),
        };
        self.line(opening);
        self.scoped(|writer| {
            writer.add(counter, Type::INT, Access::Counter(bound));
            (writer.context.may_break, writer.context.may_continue) = (true, true);
            writer.context.loops += 1;
            writer.context.is_in_switch = false;
            first_lines.iter().for_each(|line| writer.line(line));
            writer.statements(4);
            if writer.random.one_in(10)
                && let Some(jump) = writer.jump()
            {
                writer.line(jump);
            }
        });
        self.line(closing);
    }

    fn switch(&mut self) {
        let selector = self.full_expr(&Type::INT, "");
        self.line(format!("switch ({}) {{", self.masked(&selector, 3)));
        let mut labels = vec!["case 0:", "case 1:", "case 2: case 7:", "default:"];
        let outer = self.context.clone();
        // Mesa 22 miscompiles a `continue` that leaves two `switch` statements.
        self.context.may_continue &= !(outer.is_in_switch && self.recipe.is_drawn);
        (self.context.may_break, self.context.is_in_switch) = (true, true);
        for _ in 0..=self.random.below(labels.len()) {
            let label = labels.remove(self.random.below(labels.len()));
            self.block(&format!("{label} {{"), 2);
            let falls_through = self.random.one_in(5);
            self.line(if falls_through { "}" } else { "} break;" });
        }
        self.context = outer;
        self.line("}");
    }
}
