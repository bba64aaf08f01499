//! Calls each built-in function by the name that the target has for it, and turns on the extension
//! that this takes.
//!
//! ```text
//! texture(image, uv)   <=>   texture2D(image, uv)
//! ```
//!
//! It is legal because the overloads differ only in their names, and in whether a shadow sample is
//! returned as a `float` or a `vec4`.

use crate::ir::{Action, Module, Op, Rewriter, Value};
use crate::language::{Availability, BuiltinFunction, Intrinsic, Operation, Type};
use crate::opt::Settings;

/// A function, with the types of its operands.
type Signature = (Intrinsic, Vec<Type>);

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let mut chosen: Vec<(Signature, Option<BuiltinFunction>)> = Vec::new();
    let is_intrinsic = |module: &Module, value| matches!(module.op(value), Op::Intrinsic(_));
    module.rewrite_if_any(&is_intrinsic, &mut |r: &mut Rewriter, call| {
        let Op::Intrinsic(intrinsic) = r.op(call) else {
            return Action::Keep;
        };
        let key = (intrinsic, operand_types(r, call));
        let position = chosen.iter().position(|(known, _)| *known == key);
        let position = position.unwrap_or_else(|| {
            let overload = choose(r, intrinsic, &key.1);
            chosen.push((key, overload));
            chosen.len() - 1
        });
        match &chosen[position].1 {
            Some(overload) => respell(r, call, overload),
            None => Action::Keep,
        }
    })
}

pub fn operand_types(module: &Module, call: Value) -> Vec<Type> {
    let operands = module.operands(call).iter();
    operands.map(|&operand| module.ty(operand)).collect()
}

/// Picks the target's overload, preferring one that needs no further extension.
fn choose(module: &mut Module, intrinsic: Intrinsic, types: &[Type]) -> Option<BuiltinFunction> {
    let spellings = intrinsic.spellings(types, &module.target, &mut module.types);
    if let Some(offered) = spellings.iter().find(|overload| overload.lacks.is_none()) {
        return Some(offered.clone());
    }
    let mut lacks = spellings.iter().filter_map(|overload| overload.lacks);
    let has_enabled = lacks.any(|availability| module.enable(availability));
    has_enabled.then(|| choose(module, intrinsic, types))?
}

fn respell(r: &mut Rewriter, call: Value, overload: &BuiltinFunction) -> Action {
    let old = r[call];
    let (Operation::Intrinsic(intrinsic), Op::Intrinsic(current)) = (overload.operation, old.op)
    else {
        return Action::Keep;
    };
    if intrinsic == current {
        return Action::Keep;
    }
    let operands = r.operands(call).to_vec();
    let new = r.intrinsic(intrinsic, &operands, overload.result, old.precision);
    if overload.result == old.ty {
        return Action::Replace(new);
    }
    // The old `shadow*` functions return a `vec4`. By default it is a luminance, so `x` holds the
    // result.
    if old.ty.is_scalar() {
        return Action::Replace(r.part(new, 0));
    }
    let one = r.number(overload.result, 1.0);
    Action::Replace(r.construct(old.ty, &[new, new, new, one]))
}

/// If the target lacks a call under its present name, the versions that have it.
pub fn lack(module: &Module, call: Value) -> Option<&'static Availability> {
    let Op::Intrinsic(intrinsic) = module.op(call) else {
        return None;
    };
    let types = operand_types(module, call);
    let spellings = intrinsic.spellings(&types, &module.target, &mut module.types.clone());
    let mut namesakes = spellings
        .iter()
        .filter(|overload| overload.operation == Operation::Intrinsic(intrinsic));
    let first = namesakes.next()?.lacks;
    first.filter(|_| namesakes.all(|overload| overload.lacks.is_some()))
}
