//! Replaces each specialization constant by its value, in code and in the lengths of arrays.
//!
//! It is legal because an OpenGL application has no way to override one.
//!
//! In Vulkan, the offsets in a block follow the *default* length of its arrays. So a member that has
//! data behind it cannot grow, and keeps its default length if it shrinks. If the code uses it as a
//! whole, it needs its true length, and the offsets of the members are stated instead.

use super::blocks::state_offsets;
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Plain, Rewriter, SpecializationConstant, Value, VariableId};
use crate::language::{ArrayId, ConstExpr, Length, Storage, StructId, Type};
use crate::link::{ModuleId, Modules};
use crate::source::Span;

pub fn run(modules: &mut Modules) -> Vec<(ModuleId, Problem)> {
    let mut refusals = Vec::new();
    for id in modules.handles() {
        if modules[id].specialization_constants.len() > 0 {
            refusals.extend(fix_lengths(&mut modules[id], &|_| true).map(|problem| (id, problem)));
            fix_values(&mut modules[id], |constant| Some(constant.value()));
        }
    }
    refusals
}

/// Replaces each specialization constant for which `value_of` gives a value, in the code only.
pub fn fix_values(module: &mut Module, value_of: fn(&SpecializationConstant) -> Option<Value>) {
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
            Op::Specialization(id) => value_of(&r[id]).unwrap_or(value),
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

/// Fixes the lengths that `is_fixed` accepts, which must include all in blocks. The error is for an
/// array that cannot have its new length without moving what follows it.
pub fn fix_lengths(module: &mut Module, is_fixed: &dyn Fn(&ConstExpr) -> bool) -> Option<Problem> {
    let (mut blocks, mut room) = (Vec::new(), Room::default());
    for block in module.interface() {
        if is_in_memory(module, block)
            && let Type::Struct(definition) = module.types.innermost(module[block].ty)
        {
            let fields = &module.types.structs[definition].fields;
            let places = module.block_layout(block).place(&module.types, fields);
            let offsets = Vec::from_iter(places.iter().map(|placed| placed.offset));
            room.keep_in_block(module, definition, &offsets, module[block].span);
            blocks.push((block, definition, offsets));
        }
    }
    retype_places(module);
    let problem = room.problem(module);
    replace_lengths(module, is_fixed);
    for (block, definition, offsets) in blocks {
        let mut fields = module.types.structs[definition].fields.clone();
        state_offsets(
            &module.types,
            module.block_layout(block),
            &mut fields,
            &offsets,
        );
        module.types.structs[definition].fields = fields;
    }
    problem
}

/// Equal types have equal handles, so `float[N]` is replaced by the one `float[4]` wherever it stands.
fn replace_lengths(module: &mut Module, is_fixed: &dyn Fn(&ConstExpr) -> bool) {
    let mut fixed: Table<ArrayId, Option<Type>> = Table::default();
    let fix = |ty, fixed: &Table<ArrayId, Option<Type>>| match ty {
        Type::Array(array) => fixed[array].unwrap_or(ty),
        _ => ty,
    };
    for id in module.types.arrays.handles() {
        let array = module.types.arrays[id].clone();
        let length = match array.length {
            Length::Specialized {
                count, expression, ..
            } if is_fixed(&expression) => Length::Known(count),
            length => length,
        };
        fixed[id] = Some(module.types.array(fix(array.element, &fixed), length));
    }
    module.map_types(&|ty| fix(ty, &fixed));
}

/// What follows an array in a block.
#[derive(Clone, Copy, PartialEq)]
enum Behind {
    Nothing,
    /// Only members of the block, whose offsets can be stated.
    StatedOffsets,
    /// Data whose offset follows from the array's length.
    Data,
}

/// Gives arrays in blocks the room of their default length.
#[derive(Default)]
struct Room {
    /// The types of the arrays that stay longer than the source says, each with its block. No other
    /// array has such a type.
    padded: Vec<(Type, Span)>,
    overlap: Option<Problem>,
}

impl Room {
    /// `offsets` are those of the members, which Vulkan takes in any order.
    fn keep_in_block(
        &mut self,
        module: &mut Module,
        definition: StructId,
        offsets: &[u64],
        block: Span,
    ) {
        let last = offsets.iter().max();
        for (position, offset) in offsets.iter().enumerate() {
            let ty = module.types.structs[definition].fields[position].ty;
            let behind = if Some(offset) == last {
                Behind::Nothing
            } else if is_used_whole(module, ty) {
                Behind::StatedOffsets
            } else {
                Behind::Data
            };
            module.types.structs[definition].fields[position].ty =
                self.keep(module, ty, behind, block);
        }
    }

    /// The type that a member has in place of `ty`.
    fn keep(&mut self, module: &mut Module, ty: Type, behind: Behind, block: Span) -> Type {
        if let Type::Struct(id) = ty {
            let count = module.types.structs[id].fields.len();
            for position in 0..count {
                let behind = if position + 1 == count {
                    behind
                } else {
                    Behind::Data
                };
                let old = module.types.structs[id].fields[position].ty;
                module.types.structs[id].fields[position].ty =
                    self.keep(module, old, behind, block);
            }
        }
        let Type::Array(array) = ty else { return ty };
        let mut length = module.types.arrays[array].length.clone();
        let element = self.keep(module, module.types.part(ty, 0), Behind::Data, block);
        let mut is_padded = false;
        if let Length::Specialized {
            expression,
            count,
            default,
        } = &mut length
        {
            if count > default && behind != Behind::Nothing {
                let problem = Problem::error(format!(
                    "an array of length `{expression}` cannot grow from {default} to {count} in this block"
                ));
                let problem = problem.at(block).note(KEEPS_OFFSET);
                self.overlap = Some(problem.help("raise the default in the source"));
            } else if count < default && behind == Behind::Data {
                (*count, is_padded) = (*default, true);
            }
        }
        let ty = module.types.array(element, length);
        self.padded.extend(is_padded.then_some((ty, block)));
        ty
    }

    fn problem(self, module: &Module) -> Option<Problem> {
        let is_seen = |&&(ty, _): &&(Type, Span)| {
            let holds_it = |id: VariableId| {
                !is_in_memory(module, id) && module.types.contains(module[id].ty, &|it| it == ty)
            };
            is_used_whole(module, ty) || module.interface().into_iter().any(holds_it)
        };
        let Some(&(ty, block)) = self.padded.iter().find(is_seen) else {
            return self.overlap;
        };
        let problem = Problem::error(format!(
            "`{}` cannot shrink in this block, as it is also used as a whole",
            module.types.name(ty)
        ));
        let help = "use only its elements, or lower the default in the source";
        Some(problem.at(block).note(KEEPS_OFFSET).help(help))
    }
}

const KEEPS_OFFSET: &str = "the data behind it keeps the offset that the default length gives it";

fn is_in_memory(module: &Module, id: VariableId) -> bool {
    matches!(module[id].storage, Storage::Uniform | Storage::Buffer)
        && module.types.block(module[id].ty).is_some()
}

/// Whether the code does more with something that holds a `ty` than to pick a part of it.
fn is_used_whole(module: &Module, ty: Type) -> bool {
    let holds_it = |&value: &Value| {
        let whole = module.ty(value);
        !module.types.is_unsized(whole) && module.types.contains(whole, &|it| it == ty)
    };
    let is_use = |value: Value| match module.op(value) {
        Op::Variable(_) | Op::FieldPlace(_) | Op::ElementPlace => false,
        _ => holds_it(&value) || module.operands(value).iter().any(holds_it),
    };
    ty.is_aggregate() && module.values().any(is_use)
}

/// Makes the places follow the new types of the members.
fn retype_places(module: &mut Module) {
    for value in module.values() {
        let index = match module.op(value) {
            Op::FieldPlace(index) => index,
            Op::ElementPlace => 0,
            _ => continue,
        };
        module[value].ty = module
            .types
            .part(module.ty(module.operand(value, 0)), index);
    }
}
