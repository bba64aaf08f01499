//! The functions that `main` may call.

use std::cell::OnceCell;

use shaderopt_core::Stage;

use super::types::{Access, Function, Type};
use super::{Context, Writer};

impl Writer {
    pub(super) fn functions(&mut self, stage: Stage) {
        if self.random.one_in(4) {
            self.bump();
        }
        for _ in 0..self.random.below(4) {
            let (mut function, header) = (self.signature(), OnceCell::new());
            let mut define = |writer: &mut Self| {
                let header = header.get_or_init(|| writer.header(&function));
                writer.line(format!("{header} {{"));
                writer.scoped(|writer| writer.body(stage, &function));
                writer.line("}");
                function.arms.clone_from(&writer.arms);
            };
            if self.opens(4) {
                self.in_both_arms(&mut define);
                function.arms.clear();
            } else {
                self.perhaps_open(&mut define);
            }
            self.functions.push(function);
        }
    }

    /// Defines the overloads of `bump`, which let an expression change a variable through a call.
    fn bump(&mut self) {
        let body = "{ x += by; if (x > by + by) return by; return x * by; }";
        for ty in ["float", "int", "uint"] {
            if ty != "uint" || !self.is_plain() {
                self.line(format!("{ty} bump(inout {ty} x, {ty} by) {body}"));
            }
        }
        self.has_bump = true;
    }

    /// A function reuses an earlier name whenever its parameters make it a valid overload.
    fn signature(&mut self) -> Function {
        let is_pure = self.random.one_in(2);
        let mut params = Vec::new();
        for _ in 0..self.random.below(4) {
            let direction = if is_pure {
                "in"
            } else {
                self.random.pick(&["in", "out", "inout"])
            };
            params.push((direction, self.passed_type()));
        }
        let is_taken = |other: &Function| {
            let types = other.params.iter().map(|(_, ty)| ty);
            types.eq(params.iter().map(|(_, ty)| ty))
        };
        let name = if self.functions.iter().any(is_taken) {
            format!("act{}", self.functions.len())
        } else {
            "act".to_owned()
        };
        let result = match self.random.below(5) {
            0 if !is_pure => None,
            1 => Some(Type::BOOL),
            _ => Some(self.passed_type()).filter(|ty| self.is_value(ty)),
        };
        Function {
            name,
            params,
            result,
            is_pure,
            arms: self.arms.clone(),
        }
    }

    /// The type of a parameter. It is usually a common type, so that callers have a variable of it,
    /// and sometimes pass the same variable twice.
    fn passed_type(&mut self) -> Type {
        if self.random.one_in(2) {
            Type::Vector(self.number_kind(), 1)
        } else {
            self.any_type()
        }
    }

    fn header(&mut self, function: &Function) -> String {
        let mut params = Vec::new();
        for (index, (direction, ty)) in function.params.iter().enumerate() {
            let declaration = ty.declare(&format!("v{index}_"));
            params.push(format!("{direction} {}{declaration}", self.precision(ty)));
        }
        let result = match &function.result {
            Some(ty) => self.precision(ty).to_owned() + &ty.name(),
            None => "void".to_owned(),
        };
        format!("{result} {}({})", function.name, params.join(", "))
    }

    fn body(&mut self, stage: Stage, function: &Function) {
        self.context = Context {
            result: function.result.clone(),
            is_pure: function.is_pure,
            may_return: true,
            ..Context::of(stage)
        };
        for (index, (direction, ty)) in function.params.iter().enumerate() {
            let name = format!("v{index}_");
            if *direction == "out" {
                let assignments = self.fill_in(&name, ty);
                self.needed_line(assignments);
            }
            self.add(name, ty.clone(), Access::Write);
        }
        self.statements(4);
        let last = self.leave();
        self.needed_line(last);
    }
}
