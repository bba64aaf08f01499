//! Replaces each specialization constant by its value, in code and in the lengths of arrays.
//!
//! It is legal because an OpenGL application has no way to override one.
//!
//! In Vulkan, the offsets in a block follow the *default* length of its arrays. So an array that has
//! members behind it keeps at least that length here, and cannot grow.

use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Plain, Rewriter};
use crate::language::{ArrayId, Length, Storage, Type, Types};
use crate::link::{ModuleId, Modules};
use crate::source::Span;

pub fn run(modules: &mut Modules) -> Vec<(ModuleId, Problem)> {
    let mut refusals = Vec::new();
    for id in modules.handles() {
        if modules[id].specialization_constants.len() > 0 {
            refusals.extend(fix_lengths(&mut modules[id]).map(|problem| (id, problem)));
            fix_values(&mut modules[id]);
        }
    }
    refusals
}

fn fix_values(module: &mut Module) {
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
}

/// Equal types have equal handles, so `float[N]` is replaced by the one `float[4]` wherever it stands.
/// The error is for an array that would grow over what follows it.
fn fix_lengths(module: &mut Module) -> Option<Problem> {
    let (mut pinned, mut problem) = (Table::default(), None);
    for id in module.interface() {
        if matches!(module[id].storage, Storage::Uniform | Storage::Buffer)
            && let Some(block) = module.types.block(module[id].ty)
        {
            for (position, field) in block.fields.iter().enumerate() {
                let is_last = position + 1 == block.fields.len();
                pin(
                    &module.types,
                    field.ty,
                    is_last,
                    module[id].span,
                    &mut pinned,
                );
            }
        }
    }
    let mut fixed: Table<ArrayId, Option<Type>> = Table::default();
    let fix = |ty, fixed: &Table<ArrayId, Option<Type>>| match ty {
        Type::Array(array) => fixed[array].unwrap_or(ty),
        _ => ty,
    };
    for id in module.types.arrays.handles() {
        let array = module.types.arrays[id].clone();
        let length = match (array.length, pinned[id]) {
            (
                Length::Specialized {
                    expression,
                    count,
                    default,
                },
                Some(block),
            ) if count > default => {
                let message = format!(
                    "an array of length `{expression}` cannot grow from {default} to {count} in this block"
                );
                let note = "the data behind it keeps the offset that the default length gives it";
                problem = Some(
                    Problem::error(message)
                        .at(block)
                        .note(note)
                        .help("raise the default in the source"),
                );
                Length::Known(count)
            }
            (Length::Specialized { default, .. }, Some(_)) => Length::Known(default),
            (Length::Specialized { count, .. }, None) => Length::Known(count),
            (length, _) => length,
        };
        fixed[id] = Some(module.types.array(fix(array.element, &fixed), length));
    }
    module.map_types(&|ty| fix(ty, &fixed));
    problem
}

/// Marks the arrays in a member's type whose length decides the offset of something else.
fn pin(
    types: &Types,
    ty: Type,
    is_last: bool,
    block: Span,
    pinned: &mut Table<ArrayId, Option<Span>>,
) {
    if let Type::Array(array) = ty {
        pinned[array] = pinned[array].or((!is_last).then_some(block));
        pin(types, types.part(ty, 0), false, block, pinned);
    }
    let fields = types.fields(ty);
    for (position, field) in fields.iter().enumerate() {
        pin(
            types,
            field.ty,
            is_last && position + 1 == fields.len(),
            block,
            pinned,
        );
    }
}
