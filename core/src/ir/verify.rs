//! Checks the rules that every pass relies on.

use super::{Block, Edge, Exit, FunctionId, Label, Mask, Module, Op, Stmt, Value};
use crate::arena::{Handle, SparseTable, Table};
use crate::language::Type;

impl Module {
    /// On failure, the dump with each complaint beside its instruction.
    pub fn verify(&self) -> Result<(), String> {
        let mut verifier = Verifier {
            module: self,
            function: self.main(),
            visible: Table::default(),
            defined: Table::default(),
            arrivals: SparseTable::default(),
            remarks: Vec::new(),
            faults: String::new(),
        };
        for function in self.reachable_functions() {
            verifier.function = function;
            verifier.block(&self[function].body, Targets::default());
        }
        let is_fresh = !self.has_stale_analyses();
        verifier.require(is_fresh, None, "the code changed, but its analyses stayed");
        if verifier.remarks.is_empty() && verifier.faults.is_empty() {
            return Ok(());
        }
        Err(verifier.faults + &self.dump_with_remarks(&verifier.remarks))
    }
}

/// The labels that a block may jump to.
#[derive(Clone, Copy, Default)]
struct Targets {
    /// For an arm of an `if`, the label after the `if`. For a continuing block, the loop's header.
    on_end: Option<Label>,
    on_break: Option<Label>,
    on_continue: Option<Label>,
    may_fall_through: bool,
}

struct Verifier<'a> {
    module: &'a Module,
    function: FunctionId,
    visible: Table<Value, bool>,
    defined: Table<Value, bool>,
    arrivals: SparseTable<Label, Vec<Edge>>,
    remarks: Vec<(Value, String)>,
    /// The complaints about control flow. They belong to no instruction, so they are listed apart.
    faults: String,
}

impl Verifier<'_> {
    fn require(&mut self, holds: bool, label: Option<Label>, complaint: &str) {
        if !holds {
            let function = &self.module[self.function].name;
            let label = label.map(|label| format!(" at L{}", label.index()));
            self.faults += &format!("{function}{}: {complaint}\n", label.unwrap_or_default());
        }
    }

    fn is_visible(&self, value: Value) -> bool {
        self.visible[value] || self.module.is_floating(value)
    }

    fn define(&mut self, value: Value, scope: &mut Vec<Value>) {
        if std::mem::replace(&mut self.defined[value], true) {
            self.remarks.push((value, "defined twice".to_owned()));
        }
        if self.module[value].span.is_none() {
            self.remarks.push((value, "it has no span".to_owned()));
        }
        self.visible[value] = true;
        scope.push(value);
    }

    fn leave(&mut self, scope: Vec<Value>) {
        for value in scope {
            self.visible[value] = false;
        }
    }

    fn block(&mut self, block: &Block, targets: Targets) {
        let mut scope = Vec::new();
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) => {
                    self.inst(*value);
                    self.define(*value, &mut scope);
                }
                _ => self.construct(stmt, targets),
            }
            if let Some(merge) = stmt.merge() {
                self.check_edge_list(merge);
                self.define_params(merge, &mut scope);
            }
        }
        self.exit(block.exit, targets);
        self.leave(scope);
    }

    fn define_params(&mut self, label: Label, scope: &mut Vec<Value>) {
        for &param in &self.module[label].params {
            self.define(param, scope);
        }
    }

    fn check_edge_list(&mut self, label: Label) {
        let mut listed = self.module[label].edges.clone();
        listed.sort();
        self.arrivals[label].sort();
        let agree = listed == self.arrivals[label];
        self.require(agree, Some(label), "the list of edges is stale");
    }

    fn construct(&mut self, stmt: &Stmt, outer: Targets) {
        let visible = stmt.tested().is_none_or(|value| self.is_visible(value));
        self.require(visible, stmt.merge(), "the tested value is not visible");
        let mut inner = Targets {
            on_end: None,
            may_fall_through: false,
            ..outer
        };
        match stmt {
            Stmt::Inst(_) => {}
            Stmt::If(branch) => {
                let is_bool = self.module.ty(branch.condition) == Type::BOOL;
                self.require(is_bool, stmt.merge(), "the condition is no boolean");
                inner.on_end = stmt.merge();
                self.block(&branch.then, inner);
                self.block(&branch.otherwise, inner);
            }
            Stmt::Switch(switch) => {
                let defaults = switch.cases.iter().filter(|case| case.is_default).count();
                self.require(defaults == 1, stmt.merge(), "not exactly one default");
                inner.on_break = stmt.merge();
                for (index, case) in switch.cases.iter().enumerate() {
                    inner.may_fall_through = index + 1 < switch.cases.len();
                    self.block(&case.body, inner);
                }
            }
            Stmt::Loop(repeat) => {
                let mut scope = Vec::new();
                self.edge(repeat.entry);
                self.define_params(repeat.header, &mut scope);
                (inner.on_break, inner.on_continue) = (stmt.merge(), Some(repeat.next));
                self.block(&repeat.body, inner);
                self.define_params(repeat.next, &mut scope);
                (inner.on_end, inner.on_continue) = (Some(repeat.header), None);
                self.block(&repeat.continuing, inner);
                self.check_edge_list(repeat.next);
                self.check_edge_list(repeat.header);
                self.leave(scope);
            }
        }
    }

    fn exit(&mut self, exit: Exit, targets: Targets) {
        match exit {
            Exit::Jump(edge) => {
                let target = Some(self.module[edge].target);
                let allowed = [targets.on_end, targets.on_break, targets.on_continue];
                self.require(allowed.contains(&target), target, "GLSL has no such jump");
                self.edge(edge);
            }
            Exit::Return(result) => {
                let ty = result.map_or(Type::Void, |value| self.module.ty(value));
                let fits = ty == self.module[self.function].result;
                let visible = result.is_none_or(|value| self.is_visible(value));
                self.require(fits && visible, None, "a bad result");
            }
            Exit::FallThrough => self.require(targets.may_fall_through, None, "no case follows"),
            Exit::Discard | Exit::Unreachable => {}
        }
    }

    fn edge(&mut self, edge: Edge) {
        let module = self.module;
        let (label, args) = (module[edge].target, &module[edge].args);
        let params = module[label].params.iter().map(|&param| module.ty(param));
        let fit = params.eq(args.iter().map(|&arg| module.ty(arg)));
        self.require(fit, Some(label), "arguments do not fit the parameters");
        let visible = args.iter().all(|&arg| self.is_visible(arg));
        self.require(visible, Some(label), "an argument is not visible");
        self.arrivals[label].push(edge);
    }

    fn inst(&mut self, value: Value) {
        let operands = self.module.operands(value);
        let complaint = match () {
            _ if self.module.is_floating(value) => "a floating value stands in a block",
            _ if !operands.iter().all(|&operand| self.is_visible(operand)) => {
                "an operand is not visible"
            }
            _ if !is_well_typed(self.module, value) => "the types do not fit",
            _ => return,
        };
        self.remarks.push((value, complaint.to_owned()));
    }
}

fn is_well_typed(module: &Module, value: Value) -> bool {
    let (op, ty, operands) = (module.op(value), module.ty(value), module.operands(value));
    let types: Vec<Type> = operands.iter().map(|&operand| module.ty(operand)).collect();
    let is_place = |index: usize| module.op(operands[index]).is_place();
    let takes_values = !(0..operands.len()).any(is_place);
    match op {
        Op::Load => is_place(0) && types[0] == ty,
        Op::Store(Mask::ALL) => is_place(0) && !is_place(1) && types[0] == types[1],
        Op::Store(mask) => is_place(0) && types[0].with_width(mask.count()) == types[1],
        Op::FieldPlace(index) => is_place(0) && module.types.part(types[0], index) == ty,
        Op::ElementPlace => is_place(0) && module.types.element(types[0]) == Some(ty),
        Op::Field(index) => takes_values && module.types.part(types[0], index) == ty,
        Op::Element => takes_values && module.types.element(types[0]) == Some(ty),
        Op::Swizzle(swizzle) => {
            Mask::first(module.width(operands[0])).covers(swizzle.mask())
                && types[0].with_width(swizzle.width()) == ty
        }
        Op::Construct => takes_values && parts_fit(module, ty, &types),
        Op::Select => takes_values && types == [Type::BOOL, ty, ty],
        Op::Math(math) => {
            let fits = |other: &Type| other.is_scalar() || other.width() == ty.width();
            let shapes_agree = !math.is_componentwise() || types.iter().all(fits);
            takes_values && shapes_agree && math.result_type(&types) == ty
        }
        Op::Call(function) => {
            let params = module[function].params.iter();
            params.map(|&param| module[param].ty).eq(types)
        }
        Op::CombineSampler => is_place(0) && is_place(1),
        Op::Merge => false,
        _ => true,
    }
}

fn parts_fit(module: &Module, ty: Type, parts: &[Type]) -> bool {
    let Some(width) = ty.width() else {
        let expected = 0..module.types.part_count(ty).unwrap_or(parts.len() as u32);
        let expected = expected.map(|index| module.types.part(ty, index));
        return expected.eq(parts.iter().copied());
    };
    let total: Option<u8> = parts.iter().map(|part| part.width()).sum();
    parts.iter().all(|part| part.scalar() == ty.scalar()) && [Some(1), Some(width)].contains(&total)
}
