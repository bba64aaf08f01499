//! Trims the functions that stay, which with `minify` are many: a parameter goes if nothing reads
//! it or if every call passes the same constant, and the result goes if no call uses it.
//!
//! It is legal where all calls of a function are known.

use super::Settings;
use super::inline::is_copied_back;
use crate::arena::{SparseTable, Table};
use crate::ir::visit::each_block_mut;
use crate::ir::{Action, Exit, FunctionId, FunctionKind, Module, Op, Rewriter, Value, VariableId};
use crate::language::Type;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let functions = module.reachable_functions();
    if functions.len() == 1 || module.has_external_calls() {
        return false;
    }
    let survey = Survey::of(module);
    let mut plan = Plan::default();
    for &function in &functions {
        if module[function].kind == FunctionKind::Defined && function != module.main() {
            plan.trim(module, &survey, function);
        }
    }
    plan.is_worthwhile && module.rewrite(&mut |r: &mut Rewriter, value| plan.adapt(r, value))
}

#[derive(Default)]
struct Survey {
    calls: SparseTable<FunctionId, Vec<Value>>,
    is_read: Table<VariableId, bool>,
}

impl Survey {
    fn of(module: &Module) -> Survey {
        let mut survey = Survey::default();
        for &value in module.instructions() {
            match module.op(value) {
                Op::Call(callee) => survey.calls[callee].push(value),
                Op::Argument(param) => survey.is_read[param] = true,
                _ => {}
            }
        }
        survey
    }
}

#[derive(Default)]
struct Plan {
    /// For each function that changes, which of its parameters stay.
    kept: SparseTable<FunctionId, Option<Vec<bool>>>,
    constants: Table<VariableId, Option<Value>>,
    is_worthwhile: bool,
}

impl Plan {
    fn trim(&mut self, module: &mut Module, survey: &Survey, function: FunctionId) {
        let calls = &survey.calls[function];
        let mut kept = Vec::new();
        for (position, &param) in module[function].params.iter().enumerate() {
            let first = module.operand(calls[0], position);
            let is_constant = module.constant(first).is_some()
                && calls
                    .iter()
                    .all(|&call| module.operand(call, position) == first);
            let copies_back =
                |&call: &Value| is_copied_back(module, param, module.operand(call, position));
            let stays = module.is_used(param)
                || (survey.is_read[param] && !is_constant)
                || calls.iter().any(copies_back);
            self.constants[param] = (is_constant && !stays).then_some(first);
            kept.push(stays);
        }
        let drops_result = module[function].result != Type::Void
            && calls.iter().all(|&call| module.use_counts()[call] == 0);
        if drops_result {
            module[function].result = Type::Void;
            module[function].precise = false;
            each_block_mut(&mut module[function].body, &mut |block| {
                if let Exit::Return(result) = &mut block.exit {
                    *result = None;
                }
            });
        }
        if drops_result || kept.contains(&false) {
            let mut stays = kept.iter();
            module[function]
                .params
                .retain(|_| stays.next() == Some(&true));
            self.kept[function] = Some(kept);
            self.is_worthwhile = true;
        }
    }

    fn adapt(&self, r: &mut Rewriter, value: Value) -> Action {
        match r.op(value) {
            Op::Argument(param) => self.constants[param].map_or(Action::Keep, Action::Replace),
            Op::Call(callee) => {
                let Some(kept) = &self.kept[callee] else {
                    return Action::Keep;
                };
                let arguments = r
                    .operands(value)
                    .iter()
                    .zip(kept)
                    .filter(|(_, stays)| **stays);
                let arguments: Vec<Value> = arguments.map(|(&argument, _)| argument).collect();
                Action::Replace(r.call(callee, &arguments))
            }
            _ => Action::Keep,
        }
    }
}
