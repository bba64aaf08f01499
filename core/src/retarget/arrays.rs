//! Rewrites the uses of a whole array that ES 1.00 and GLSL 1.10 lack: comparisons, function
//! results and initializers. The printer takes care of assignments.
//!
//! An array that a function cannot return or pass out goes through a global variable. That is legal
//! because GLSL has no recursion, and the caller copies the global right after the call.

use super::loops::for_each_element;
use crate::arena::SparseTable;
use crate::ir::visit::each_block_mut;
use crate::ir::{
    Action, Block, Builder, Exit, FunctionId, Mask, Module, Op, Rewriter, Stmt, Value, Variable,
    VariableId,
};
use crate::language::{Direction, Feature, Math, Precision, Storage, Type, Types};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    if module.target.accepts(Feature::ArrayValues) || module.types.arrays.len() == 0 {
        return false;
    }
    let initialized = initialize_in_main(module);
    let mut detours: SparseTable<FunctionId, Detours> = SparseTable::default();
    module.edit_bodies(&mut |module, function, body| {
        detours[function] = Detours::make(module, function, body);
        !detours[function].is_empty()
    });
    let rewritten = module.rewrite(&mut |r: &mut Rewriter, value| match r.op(value) {
        Op::Call(callee) if !detours[callee].is_empty() => {
            Action::Replace(detours[callee].call(r, value, callee))
        }
        Op::Math(math @ (Math::AllEqual | Math::AnyNotEqual))
            if r.types.contains_array(r.ty(r.operand(value, 0)))
                && has_known_size(&r.types, r.ty(r.operand(value, 0))) =>
        {
            let sides = [0, 1].map(|index| r.operand(value, index));
            Action::Replace(compare(r, math, sides))
        }
        _ => Action::Keep,
    });
    initialized || rewritten
}

fn initialize_in_main(module: &mut Module) -> bool {
    let mut initializers: Vec<(VariableId, Value)> = Vec::new();
    for id in module.variables.handles() {
        if module[id].storage == Storage::Private && module.types.contains_array(module[id].ty) {
            let initializer = module[id].initializer.take();
            initializers.extend(initializer.map(|value| (id, value)));
        }
    }
    initializers.retain(|&(variable, _)| module.is_used(variable));
    if !initializers.is_empty() {
        module.prepend(|b| {
            for &(variable, value) in &initializers {
                b.store_variable(variable, value);
            }
        });
    }
    !initializers.is_empty()
}

/// The globals that stand for the result of a function, and for some of its parameters.
#[derive(Clone, Default)]
struct Detours {
    result: Option<VariableId>,
    /// For each replaced parameter: its position, its direction and its global.
    params: Vec<(usize, Direction, VariableId)>,
}

impl Detours {
    fn make(module: &mut Module, function: FunctionId, body: &mut Block) -> Detours {
        let mut detours = Detours::default();
        if !module[function].has_body() {
            return detours;
        }
        if module.types.contains_array(module[function].result) {
            detours.result = Some(return_through_global(module, function, body));
        }
        for (position, param) in module[function].params.clone().into_iter().enumerate() {
            if let Storage::Parameter(direction) = module[param].storage
                && direction != Direction::In
                && module.types.contains_array(module[param].ty)
                && !module.target.accepts(Feature::WrittenArrayParameters)
            {
                module[param].storage = Storage::Private;
                module[function].params.retain(|&other| other != param);
                detours.params.push((position, direction, param));
            }
        }
        detours
    }

    fn is_empty(&self) -> bool {
        self.result.is_none() && self.params.is_empty()
    }

    fn call(&self, b: &mut Builder, old: Value, callee: FunctionId) -> Value {
        let mut arguments = b.operands(old).to_vec();
        for &(position, direction, global) in self.params.iter().rev() {
            let place = arguments.remove(position);
            if direction == Direction::InOut {
                let value = b.load(place);
                b.store_variable(global, value);
            }
        }
        let call = b.call(callee, &arguments);
        for &(position, _, global) in &self.params {
            let (place, value) = (b.operand(old, position), b.load_variable(global));
            b.store(place, value);
        }
        self.result.map_or(call, |global| b.load_variable(global))
    }
}

fn return_through_global(module: &mut Module, id: FunctionId, body: &mut Block) -> VariableId {
    let ty = std::mem::replace(&mut module[id].result, Type::Void);
    let global = Variable::new("result".into(), ty, Storage::Private, module[id].precision);
    let global = module.variables.push(global);
    let mut b = Builder::new(module);
    b.span = b[id].span;
    each_block_mut(body, &mut |block| {
        if let Exit::Return(Some(result)) = block.exit {
            let operands = [b.place_of(global), result];
            let store = b.add(Op::Store(Mask::ALL), Type::Void, Precision::None, &operands);
            block.stmts.push(Stmt::Inst(store));
            block.exit = Exit::Return(None);
        }
    });
    global
}

/// Whether every array in a type has a length that is known at build time.
pub fn has_known_size(types: &Types, ty: Type) -> bool {
    !types.contains(ty, &|part| {
        part.is_aggregate() && types.part_count(part).is_none()
    })
}

fn compare(b: &mut Builder, math: Math, sides: [Value; 2]) -> Value {
    let (ty, asks_equal) = (b.ty(sides[0]), math == Math::AllEqual);
    if !b.types.contains_array(ty) {
        let of_scalars = if asks_equal {
            Math::Equal
        } else {
            Math::NotEqual
        };
        let precision = b[sides[0]].precision.max(b[sides[1]].precision);
        return b.math(
            if ty.is_scalar() { of_scalars } else { math },
            &sides,
            precision,
        );
    }
    let and_part = |b: &mut Builder, so_far: Value, parts: [Value; 2]| {
        let operands = [so_far, compare(b, math, parts)];
        let combined = if asks_equal { Math::And } else { Math::Or };
        b.math(combined, &operands, Precision::None)
    };
    let (mut result, count) = (
        b.boolean(asks_equal),
        b.types.part_count(ty).expect("a known size"),
    );
    if is_worth_a_loop(&b.types, ty) {
        let start = Some((result, Precision::None));
        let found = for_each_element(b, count, start, &mut |b, index, so_far| {
            let parts = sides.map(|side| b.element(side, index));
            Some(and_part(b, so_far?, parts))
        });
        return found.expect("a loop with a start has a result");
    }
    for index in 0..count {
        let parts = sides.map(|side| b.part(side, index));
        result = and_part(b, result, parts);
    }
    result
}

/// Whether a value is an array that should be copied or compared by a loop, and not by a statement
/// for each of its elements.
pub fn is_worth_a_loop(types: &Types, ty: Type) -> bool {
    const MOST_STATEMENTS: u32 = 16;
    matches!(ty, Type::Array(_)) && types.sum(ty, |_| 1) > MOST_STATEMENTS
}
