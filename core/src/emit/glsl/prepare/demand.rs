//! Finds the precisions at which the users of each value compute.

use crate::arena::Table;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{Edge, Exit, Module, Op, Stmt, Value};
use crate::language::{Math, Precision};

#[derive(Clone, Copy, Default)]
pub struct Demand {
    /// The highest precision at which anything uses the value.
    pub most: Precision,
    /// The lowest precision at which arithmetic uses it, if any does.
    pub least: Option<Precision>,
}

impl Demand {
    fn add(&mut self, other: Demand) {
        self.most = self.most.max(other.most);
        self.least = match (self.least, other.least) {
            (Some(a), Some(b)) => Some(a.min(b)),
            (a, b) => a.or(b),
        };
    }

    fn kept_at(most: Precision) -> Demand {
        Demand { most, least: None }
    }
}

/// Whether an operation's result is one of its operands, or is made of their components.
pub fn only_picks(op: Op) -> bool {
    matches!(
        op,
        Op::Select | Op::Construct | Op::Swizzle(_) | Op::Resize | Op::Math(Math::Choose)
    )
}

/// Lists every value, users before their operands, with the demand on each.
pub fn demands(module: &Module, best: Precision) -> (Vec<Value>, Table<Value, Demand>) {
    let (mut values, mut demands) = (Vec::new(), Table::default());
    for function in module.reachable_functions() {
        let function = &module[function];
        each_block(&function.body, &mut |block| match block.exit {
            Exit::Jump(edge) => add_edge(module, edge, &mut demands),
            Exit::Return(Some(result)) => demands[result].add(Demand::kept_at(function.precision)),
            _ => {}
        });
        each_stmt(&function.body, &mut |stmt| {
            match stmt {
                Stmt::Inst(value) => return values.push(*value),
                Stmt::Loop(repeat) => add_edge(module, repeat.entry, &mut demands),
                _ => {}
            }
            values.extend(module.params_of(stmt));
        });
    }
    values.reverse();
    for &value in &values {
        let demand = match (module.op(value), module[value].precision) {
            (Op::Store(_), _) => Demand::kept_at(module[module.operand(value, 0)].precision),
            (Op::Intrinsic(_) | Op::Call(_), _) => Demand::kept_at(best),
            (op, precision) if only_picks(op) || precision == Precision::None => demands[value],
            (_, precision) => Demand {
                most: precision,
                least: Some(precision),
            },
        };
        for &operand in module.operands(value) {
            demands[operand].add(demand);
        }
    }
    (values, demands)
}

fn add_edge(module: &Module, edge: Edge, demands: &mut Table<Value, Demand>) {
    for (&param, &arg) in module.passed_by(edge) {
        demands[arg].add(Demand::kept_at(module[param].precision));
    }
}
