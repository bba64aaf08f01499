//! Finds the `#if` condition under which the output must declare each function and interface
//! variable. It is the declaration's condition in the source, widened to cover any use that a pass
//! has added.

use crate::arena::Table;
use crate::conditions::Condition;
use crate::ir::{FunctionId, Module, Op, Stmt, VariableId};

pub struct Presence<'a> {
    module: &'a Module,
    variables: Table<VariableId, Option<Condition>>,
    functions: Table<FunctionId, Option<Condition>>,
}

impl<'a> Presence<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut presence = Presence {
            module,
            variables: Table::default(),
            functions: Table::default(),
        };
        if !module.has_open_arms {
            return presence;
        }
        for function in module.reachable_functions().into_iter().rev() {
            let start = presence.function(function);
            module.each_stmt_with_path(&module[function].body, start, &mut |stmt, path| {
                presence.note(stmt, path);
            });
        }
        presence
    }

    pub fn variable(&self, id: VariableId) -> Condition {
        self.variables[id].unwrap_or(self.module[id].declared_if)
    }

    pub fn function(&self, id: FunctionId) -> Condition {
        self.functions[id].unwrap_or(self.module[id].declared_if)
    }

    fn note(&mut self, stmt: &Stmt, path: Condition) {
        let conditions = &self.module.configurations.conditions;
        let &Stmt::Inst(value) = stmt else {
            return;
        };
        if let Op::Call(callee) = self.module.op(value) {
            self.functions[callee] = Some(conditions.or(self.function(callee), path));
        }
        for &operand in self.module.operands(value) {
            if let Op::Variable(variable) = self.module.op(operand) {
                self.variables[variable] = Some(conditions.or(self.variable(variable), path));
            }
        }
    }
}
