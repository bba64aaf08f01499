//! The IR as text, for people.

use super::{Block, Edge, Exactness, Exit, Label, Mask, Module, Op, Stmt, Value, VariableId, fold};
use crate::arena::{Handle, Table};
use crate::language::{Interpolation, Keyword, Precision, Qualifiers, Sampling};

impl Module {
    /// The interface, and the functions that can run.
    #[cfg(any(test, feature = "testing"))]
    pub fn dump(&self) -> String {
        self.dump_with_remarks(&[])
    }

    /// Each remark stands beside the instruction that defines its value.
    pub fn dump_with_remarks(&self, remarks: &[(Value, String)]) -> String {
        let mut dump = Dump {
            module: self,
            remarks,
            numbers: self.numbers(),
            text: String::new(),
        };
        if self.origin.is_some() {
            dump.line(0, &format!("target {}", self.target.version));
            self.directives.iter().for_each(|it| dump.line(0, &it.line));
        }
        for (_, constant) in self.specialization_constants.iter() {
            let (name, id) = (&constant.name, constant.constant_id);
            let ty = self.types.name(self.ty(constant.default));
            let value = dump.value(constant.value());
            let line = format!("specialization {ty} {name} constant_id={id} = {value}");
            dump.line(0, &line);
        }
        for variable in self.interface() {
            dump.declaration(variable);
        }
        for function in self.reachable_functions() {
            let function = &self[function];
            let params = function.params.iter().map(|&param| dump.variable(param));
            let params = params.collect::<Vec<_>>().join(", ");
            let result = self.types.name(function.result);
            dump.line(0, &format!("{result} {}({params})", function.name));
            dump.block(1, &function.body);
        }
        dump.text
    }

    /// Values count from 1 in the order of the text, so that two dumps are easy to compare.
    fn numbers(&self) -> Table<Value, usize> {
        let mut values = Vec::new();
        for function in self.reachable_functions() {
            self.list_definitions(&self[function].body, &mut values);
        }
        let mut numbers = Table::default();
        for (number, value) in (1..).zip(values) {
            numbers[value] = number;
        }
        numbers
    }
}

struct Dump<'a> {
    module: &'a Module,
    remarks: &'a [(Value, String)],
    numbers: Table<Value, usize>,
    text: String,
}

impl Dump<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(depth));
    }

    fn declaration(&mut self, id: VariableId) {
        let variable = &self.module[id];
        let storage = format!("{:?}", variable.storage).to_lowercase();
        let ty = self.module.types.name(variable.ty);
        let mut line = format!("{storage} {ty} {}", self.variable(id));
        line += &self.words(&variable.qualifiers);
        line += if variable.keep { " keep" } else { "" };
        for field in self.module.types.members(variable.ty) {
            line += &format!(" .{}{}", field.name, self.words(&field.qualifiers));
        }
        self.line(0, &line);
    }

    fn words(&self, qualifiers: &Qualifiers) -> String {
        let keywords = [
            (qualifiers.keyword == Keyword::Legacy).then_some("legacy"),
            qualifiers.invariant.then_some("invariant"),
            qualifiers.interpolation.map(Interpolation::keyword),
            qualifiers.sampling.map(Sampling::keyword),
            self.precision(qualifiers.precision),
        ];
        let mut text = String::new();
        for word in keywords.into_iter().flatten() {
            text += &format!(" {word}");
        }
        for item in &qualifiers.layout.0 {
            text += &format!(" {}", item.name);
            text.extend(item.value.map(|value| format!("={value}")));
        }
        text
    }

    /// Outside ES, `highp` is the rule and is not shown.
    fn precision(&self, precision: Precision) -> Option<&'static str> {
        precision
            .keyword()
            .filter(|_| precision.is_reduced() || self.module.target.version.is_es())
    }

    fn block(&mut self, depth: usize, block: &Block) {
        for stmt in &block.stmts {
            self.stmt(depth, stmt);
        }
        let exit = match block.exit {
            Exit::Jump(edge) => self.edge(edge),
            Exit::Return(result) => format!("return({})", self.values(result.as_slice())),
            other => format!("{other:?}").to_lowercase(),
        };
        self.line(depth, &exit);
    }

    fn stmt(&mut self, depth: usize, stmt: &Stmt) {
        match stmt {
            Stmt::Inst(value) => self.inst(depth, *value),
            Stmt::If(branch) => {
                self.line(depth, &format!("if {}", self.value(branch.condition)));
                self.block(depth + 1, &branch.then);
                self.line(depth, "else");
                self.block(depth + 1, &branch.otherwise);
            }
            Stmt::Loop(repeat) => {
                let describe = |count| format!(" (at most {count})");
                let bound = repeat.max_iterations.map_or(String::new(), describe);
                self.line(depth, &format!("loop{bound} {}", self.edge(repeat.entry)));
                self.label(depth, repeat.header);
                self.block(depth + 1, &repeat.body);
                self.label(depth, repeat.next);
                self.block(depth + 1, &repeat.continuing);
            }
            Stmt::Switch(switch) => {
                self.line(depth, &format!("switch {}", self.value(switch.selector)));
                for case in &switch.cases {
                    let default = if case.is_default { " default" } else { "" };
                    self.line(depth, &format!("case {:?}{default}", case.values));
                    self.block(depth + 1, &case.body);
                }
            }
        }
        if let Some(merge) = stmt.merge() {
            self.label(depth, merge);
        }
    }

    fn inst(&mut self, depth: usize, value: Value) {
        let mut line = format!("{} = {}", self.definition(value), self.operation(value));
        for (_, remark) in self.remarks.iter().filter(|(at, _)| *at == value) {
            line += &format!("    <-- {remark}");
        }
        self.line(depth, &line);
    }

    fn label(&mut self, depth: usize, label: Label) {
        let params = self.module[label].params.iter();
        let params: Vec<_> = params.map(|&param| self.definition(param)).collect();
        let line = format!("L{}({}):", label.index(), params.join(", "));
        self.line(depth, &line);
    }

    fn edge(&self, edge: Edge) -> String {
        let edge = &self.module[edge];
        format!("-> L{}({})", edge.target.index(), self.values(&edge.args))
    }

    fn definition(&self, value: Value) -> String {
        let inst = &self.module[value];
        let (name, ty) = (self.value(value), self.module.types.name(inst.ty));

        let exactness = match inst.exactness {
            Exactness::Loose => None,
            Exactness::Exact => Some("exact"),
            Exactness::Invariant => Some("invariant"),
        };
        let words = [exactness, self.precision(inst.precision)];
        let words: Vec<&str> = words.into_iter().flatten().chain([&*ty, &*name]).collect();
        words.join(" ")
    }

    fn operation(&self, value: Value) -> String {
        let name = match self.module.op(value) {
            Op::Math(math) => format!("{math:?}"),
            Op::Intrinsic(intrinsic) => intrinsic.name().to_owned(),
            Op::Call(function) => format!("Call {}", self.module[function].name),
            Op::Argument(param) => format!("Argument {}", self.variable(param)),
            Op::Swizzle(swizzle) => format!("Swizzle.{}", swizzle.letters()),
            Op::Store(Mask::ALL) => "Store".to_owned(),
            Op::Store(mask) => format!("Store.{}", mask.swizzle().letters()),
            other => format!("{other:?}"),
        };
        format!("{name}({})", self.values(self.module.operands(value)))
    }

    fn values(&self, values: &[Value]) -> String {
        let values: Vec<_> = values.iter().map(|&value| self.value(value)).collect();
        values.join(", ")
    }

    fn value(&self, value: Value) -> String {
        let (module, inst) = (self.module, &self.module[value]);
        match (inst.op, module.constant(value), inst.ty.scalar()) {
            (Op::Variable(variable), ..) => self.variable(variable),
            (Op::Specialization(id), ..) => module[id].name.to_string(),
            (Op::Limit(limit), ..) => limit.to_string(),
            (_, Some(bits), Some(scalar)) => {
                let numbers = bits.iter().map(|&bits| fold::number(scalar, bits));
                format!("{:?}", numbers.collect::<Vec<_>>())
            }
            (_, Some(bits), None) => format!("{}{bits:x?}", module.types.name(inst.ty)),
            _ if module.is_floating(value) => self.operation(value),
            _ => {
                let name = inst.name.map_or("", |variable| &module[variable].name);
                format!("{name}%{}", self.numbers[value])
            }
        }
    }

    fn variable(&self, variable: VariableId) -> String {
        format!("{}@{}", self.module[variable].name, variable.index())
    }
}
