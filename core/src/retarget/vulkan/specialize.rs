//! Replaces each specialization constant by its value, in code and in the lengths of arrays.
//!
//! It is legal because an OpenGL application has no way to override one.

use crate::arena::Table;
use crate::ir::{Module, Op, Plain, Rewriter};
use crate::language::{ArrayId, Length, Type};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    if module.specialization_constants.len() == 0 {
        return false;
    }
    fix_lengths(module);
    let (functions, floating) = (
        module.reachable_functions(),
        Vec::from_iter(module.floating_values()),
    );
    let mut r = Rewriter::new(module);
    // The rewriter visits no floating expression, so these are folded here, operands first.
    for value in floating {
        let (inst, old) = (r[value], r.operands(value));
        let operands: Vec<_> = old.iter().map(|&operand| r.resolve(operand)).collect();
        let fixed = match inst.op {
            Op::Specialization(id) => r[id].value(),
            op if operands != old => r.build(op, inst.ty, inst.precision, &operands),
            _ => value,
        };
        r.replace(value, fixed);
    }
    for id in r.variables.handles() {
        r[id].initializer = r[id].initializer.map(|value| r.resolve(value));
    }
    r.run(&mut Plain, &functions);
    true
}

/// Equal types have equal handles, so `float[N]` is replaced by the one `float[4]` wherever it stands.
fn fix_lengths(module: &mut Module) {
    let mut fixed: Table<ArrayId, Option<Type>> = Table::default();
    let fix = |ty, fixed: &Table<ArrayId, Option<Type>>| match ty {
        Type::Array(array) => fixed[array].unwrap_or(ty),
        _ => ty,
    };
    for id in module.types.arrays.handles() {
        let array = module.types.arrays[id].clone();
        let length = match array.length {
            Length::Specialized(_, count) => Length::Known(count),
            length => length,
        };
        fixed[id] = Some(module.types.array(fix(array.element, &fixed), length));
    }
    module.map_types(&|ty| fix(ty, &fixed));
}
