//! Prints everything at module scope.

use super::Printer;
use super::stmt::reaches_end;
use crate::emit::text::Print;
use crate::emit::tree::{Expr, Function, Stmt, Structs, Symbol};
use crate::ir::{SpecializationId, Value, Variable, VariableId};
use crate::language::wgsl::{self, BuiltInValue, Enable};
use crate::language::{
    BuiltIn, Interpolation, LayoutName, Qualifiers, Sampling, Scalar, Stage, Storage, StructId,
    Type,
};

impl Printer<'_> {
    pub(super) fn unit(&mut self) {
        let Structs { in_order, .. } = self.structs;
        for &id in in_order {
            if !self.module.types.structs[id].is_builtin {
                self.structure(id);
            }
        }
        let start = self.text.written.len();
        self.overrides();
        // wgpu 31 cannot create a pipeline if an initializer is the first to use some type, and comes
        // after an array whose length is an override. So those arrays are declared last.
        let module = self.module;
        let has_override_length = |&id: &VariableId| {
            module.types.part_count(module[id].ty) != module.types.specialized_count(module[id].ty)
        };
        let (last, first): (Vec<_>, Vec<_>) = module
            .interface()
            .into_iter()
            .partition(has_override_length);
        self.shared_variables(&first);
        for global in &self.unit.globals {
            self.token(if self.is_constant[global.symbol] {
                "const"
            } else {
                "var<private>"
            });
            self.space();
            match &global.initializer {
                Some(value) => {
                    self.token(&self.unit.symbols[global.symbol].name);
                    self.spaced("=");
                    self.expr(value);
                }
                None => self.typed_name(global.symbol),
            }
            self.end_statement();
        }
        self.shared_variables(&last);
        for function in &self.unit.functions {
            if self.text.written.len() > start {
                self.newline();
            }
            self.function(function);
        }
    }

    fn shared_variables(&mut self, variables: &[VariableId]) {
        for &id in variables {
            if let Some(symbol) = self.unit.variables[id] {
                self.shared_variable(&self.module[id], symbol);
            }
        }
    }

    fn attribute(&mut self, name: &str, arguments: &[&str]) {
        self.token(&format!("@{name}"));
        if !arguments.is_empty() {
            self.token(&format!(
                "({})",
                arguments.join(if self.minify { "," } else { ", " })
            ));
        }
        self.space();
    }

    fn structure(&mut self, id: StructId) {
        let (types, module) = (&self.module.types, self.module);
        let fields = &types.structs[id].fields;
        let is_output = module[module.main()].result == Type::Struct(id);
        let is_placed = fields.iter().any(|field| field.is_placed());
        let places = if is_placed {
            wgsl::members(types, fields)
        } else {
            Vec::new()
        };
        self.token("struct");
        self.token(&self.structs.names[id]);
        self.braces(&mut |printer| {
            for (index, field) in fields.iter().enumerate() {
                if is_output {
                    printer.stage_attributes(field.builtin(), Storage::Output, &field.qualifiers);
                } else if let Some([this, next, ..]) = places.get(index..)
                    && next.offset != this.end().next_multiple_of(next.extent.alignment)
                {
                    printer.attribute("size", &[&(next.offset - this.offset).to_string()]);
                }
                printer.labelled(&field.name);
                printer.ty(field.ty);
                if !printer.minify || index + 1 < fields.len() {
                    printer.token(",");
                }
                printer.newline();
            }
        });
        self.newline();
        self.newline();
    }

    /// The attributes of an input or an output of the stage.
    fn stage_attributes(
        &mut self,
        builtin: Option<BuiltIn>,
        storage: Storage,
        qualifiers: &Qualifiers,
    ) {
        if let Some(value) = builtin.and_then(|name| BuiltInValue::of(name, storage)) {
            value
                .enable
                .into_iter()
                .for_each(|enable| self.enable(enable));
            self.attribute("builtin", &[value.name]);
            if qualifiers.invariant && builtin == Some(BuiltIn::Position) {
                self.attribute("invariant", &[]);
            }
            return;
        }
        let number = |name| qualifiers.layout.value(name).map(|it| it.to_string());
        self.attribute(
            "location",
            &[&number(LayoutName::Location).expect("each has a location")],
        );
        if let Some(index) = number(LayoutName::Index) {
            self.enable(Enable::DUAL_SOURCE);
            self.attribute("blend_src", &[&index]);
        }
        let kind = match qualifiers.interpolation {
            Some(Interpolation::Flat) => return self.attribute("interpolate", &["flat"]),
            Some(Interpolation::NoPerspective) => "linear",
            _ => "perspective",
        };
        match qualifiers.sampling {
            Some(sampling @ (Sampling::Centroid | Sampling::Sample)) => {
                self.attribute("interpolate", &[kind, sampling.keyword()])
            }
            _ if kind != "perspective" => self.attribute("interpolate", &[kind]),
            _ => {}
        }
    }

    fn overrides(&mut self) {
        let constants = &self.module.specialization_constants;
        for (id, constant) in constants.iter() {
            let Some(symbol) = self.unit.overrides[id] else {
                continue;
            };
            // Only one override can have an id. `local_size_x_id` may share that of a named constant, and then follows it.
            let sharers = constants
                .iter()
                .filter(|(_, other)| other.constant_id == constant.constant_id);
            let (leader, _) = sharers
                .min_by_key(|(_, other)| LayoutName::named(&other.name).is_some())
                .unwrap_or((id, constant));
            let value = if leader == id {
                self.attribute("id", &[&constant.constant_id.to_string()]);
                self.scalar_constant(constant.default)
            } else {
                Expr::Construct(
                    self.module.ty(constant.default),
                    vec![self.specialized(leader)],
                )
            };
            self.token("override");
            self.typed_name(symbol);
            self.spaced("=");
            self.expr(&value);
            self.end_statement();
        }
    }

    /// A specialization constant, or its value if it is no longer one.
    pub(super) fn specialized(&self, id: SpecializationId) -> Expr {
        self.unit.overrides[id].map_or_else(
            || self.scalar_constant(self.module[id].value()),
            Expr::Symbol,
        )
    }

    fn scalar_constant(&self, value: Value) -> Expr {
        let bits = self
            .module
            .evaluate_constant(value)
            .expect("the pass `overrides` has checked it");
        Expr::Literal(self.module.scalar(value), bits[0])
    }

    /// A resource, or a variable in workgroup memory.
    fn shared_variable(&mut self, variable: &Variable, symbol: Symbol) {
        if let Some(binding) = variable.layout_value(LayoutName::Binding) {
            self.attribute(
                "group",
                &[&variable
                    .layout_value(LayoutName::Set)
                    .unwrap_or(0)
                    .to_string()],
            );
            self.attribute("binding", &[&binding.to_string()]);
        }
        match (variable.storage, variable.ty) {
            (Storage::Shared, _) => self.token("var<workgroup>"),
            (_, Type::Opaque(_)) => self.token("var"),
            (Storage::Uniform, _) => self.token("var<uniform>"),
            _ => {
                self.token("var<storage");
                self.comma();
                self.token(if variable.qualifiers.memory.readonly {
                    "read>"
                } else {
                    "read_write>"
                });
            }
        }
        self.space();
        self.labelled(&self.unit.symbols[symbol].name);
        self.type_of(variable);
        self.end_statement();
    }

    fn function(&mut self, function: &Function) {
        let (source, is_main) = (&self.module[function.id], function.id == self.module.main());
        if is_main {
            self.stage();
        }
        self.token("fn");
        self.token(&self.unit.symbols[function.symbol].name);
        self.token("(");
        if is_main && function.params.len() > 1 {
            self.newline();
            self.indented(&mut |printer| printer.parameters(function, true));
            self.newline();
        } else {
            self.parameters(function, false);
        }
        self.token(")");
        let mut last = None;
        if source.result != Type::Void {
            self.spaced("->");
            self.ty(source.result);
            last = reaches_end(&function.body)
                .then(|| Stmt::Return(Some(Expr::Construct(source.result, Vec::new()))));
        }
        self.braces(&mut |printer| {
            printer.block(&function.body);
            printer.block(last.as_slice());
        });
        self.newline();
    }

    fn parameters(&mut self, function: &Function, has_line_each: bool) {
        let pairs = function.params.iter().zip(&self.module[function.id].params);
        for (position, (&symbol, &id)) in pairs.enumerate() {
            match position {
                0 => {}
                _ if has_line_each => {
                    self.token(",");
                    self.newline();
                }
                _ => self.comma(),
            }
            let variable = &self.module[id];
            if function.id == self.module.main() {
                self.stage_attributes(variable.builtin, Storage::Input, &variable.qualifiers);
            }
            self.labelled(&self.unit.symbols[symbol].name);
            if self.is_pointer[symbol] {
                self.token("ptr<function");
                self.comma();
                self.ty(variable.ty);
                self.token(">");
            } else {
                self.type_of(variable);
            }
        }
    }

    /// The attributes of the entry point.
    fn stage(&mut self) {
        match self.module.target.stage {
            Stage::Vertex => self.token("@vertex"),
            Stage::Fragment => self.token("@fragment"),
            _ => {
                self.attribute("compute", &[]);
                self.token("@workgroup_size");
                self.arguments(&self.work_group_size());
            }
        }
        self.newline();
    }

    fn work_group_size(&self) -> [Expr; 3] {
        if let Some(lengths) = &self.unit.work_group_size {
            return lengths.clone();
        }
        let layout = self.module.stage_layout(Storage::Input);
        LayoutName::LOCAL_SIZE
            .map(|name| Expr::Literal(Scalar::Int, layout.value(name).unwrap_or(1) as u64))
    }
}
