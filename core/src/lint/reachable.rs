//! Lists the computations of a stage that can run in some configuration.
//!
//! An `#if` can set a constant that an `if` then tests. The IR has the code for each value of that
//! constant inside the `if`, although no configuration runs the combinations that the test rules out:
//!
//! ```text
//! #ifdef SOFT
//! const float soft = 0.1;
//! #else
//! const float soft = 0.0;
//! #endif
//! if (soft > 0.0) x /= soft;      the IR has `x / 0.0`, which never runs
//! ```

use crate::arena::Table;
use crate::conditions::Configuration;
use crate::ir::{Block, Exit, FunctionId, Module, Op, Stmt, Value};
use crate::language::Math;

/// The instructions that run in one of `configurations`, and the constant expressions that they use
/// and that we did not fold. An expression with an undefined result, such as `1 / 0`, is never folded.
pub fn computations(module: &Module, configurations: &[Configuration]) -> Vec<Value> {
    let (mut found, mut is_found) = (Vec::new(), Table::default());
    for configuration in configurations {
        let mut search = Search {
            module,
            configuration,
            known: Table::default(),
            is_called: Table::default(),
            found: &mut found,
            is_found: &mut is_found,
        };
        // Callers come first. A function that no instruction calls is `main`, or called from outside.
        let mut has_caller: Table<FunctionId, bool> = Table::default();
        for function in module.reachable_functions().into_iter().rev() {
            if search.is_called[function] || !has_caller[function] {
                search.block(&module[function].body);
            }
            for &value in module.instructions_of(function) {
                if let Op::Call(callee) = module.op(value) {
                    has_caller[callee] = true;
                }
            }
        }
    }
    found
}

struct Search<'a> {
    module: &'a Module,
    configuration: &'a Configuration,
    /// The booleans that the configuration decides.
    known: Table<Value, Option<bool>>,
    is_called: Table<FunctionId, bool>,
    found: &'a mut Vec<Value>,
    is_found: &'a mut Table<Value, bool>,
}

impl Search<'_> {
    fn truth(&self, value: Value) -> Option<bool> {
        match self.module.op(value) {
            Op::Open(test) => Some(self.configuration.is_in(test)),
            _ => self.known[value].or(self.module.constant_bool(value)),
        }
    }

    /// Says whether control can reach the end of the block.
    fn block(&mut self, block: &Block) -> bool {
        for stmt in &block.stmts {
            self.add_unfolded(self.module.direct_uses(stmt));
            if !self.stmt(stmt) {
                return false;
            }
        }
        self.add_unfolded(self.module.exit_values(&block.exit));
        true
    }

    /// Says whether control can go on after the statement.
    fn stmt(&mut self, stmt: &Stmt) -> bool {
        let module = self.module;
        match (stmt, stmt.tested().and_then(|test| self.truth(test))) {
            (Stmt::If(branch), Some(taken)) => {
                let arm = branch.arm(taken);
                let goes_on = self.block(arm) && module.jump_target(arm.exit) == Some(branch.merge);
                if let (true, Exit::Jump(edge)) = (goes_on, arm.exit) {
                    for (&param, &arg) in module[branch.merge].params.iter().zip(&module[edge].args)
                    {
                        self.known[param] = self.truth(arg);
                    }
                }
                return goes_on;
            }
            (&Stmt::Inst(value), _) => self.inst(value),
            _ => stmt.blocks().for_each(|inner| _ = self.block(inner)),
        }
        true
    }

    fn inst(&mut self, value: Value) {
        self.add(value);
        let is_any = |wanted| {
            let mut operands = self.module.operands(value).iter();
            operands.any(|&operand| self.truth(operand) == Some(wanted))
        };
        match self.module.op(value) {
            Op::Call(callee) => self.is_called[callee] = true,
            Op::Math(Math::And) if is_any(false) => self.known[value] = Some(false),
            Op::Math(Math::Or) if is_any(true) => self.known[value] = Some(true),
            Op::Math(Math::Not) if is_any(true) || is_any(false) => {
                self.known[value] = Some(is_any(false));
            }
            _ => {}
        }
    }

    fn add(&mut self, value: Value) {
        if !std::mem::replace(&mut self.is_found[value], true) {
            self.found.push(value);
        }
    }

    fn add_unfolded(&mut self, values: &[Value]) {
        for &value in values {
            if self.module.is_floating(value) && self.module.operand_count(value) > 0 {
                self.add(value);
                self.add_unfolded(self.module.operands(value));
            }
        }
    }
}
