//! Specializes a stage for the values that its uniforms usually have.
//!
//! ```text
//! uniform float bloom;                       // usually 0.0
//! color = base + bloom * blur(uv);     =>    color = base;
//! ```
//!
//! The result is a second program, which the application uses only while the uniforms have those
//! values. Both programs go through the same passes up to and including `precompute`, and no
//! declaration changes here. So they have the same interface, down to the bytes of `Globals`.
//!
//! A load that feeds `gl_Position` or an `invariant` output stays. The CPU could fold its arithmetic
//! to other bits than the GPU computes, and the mesh would no longer have the depth that another
//! program has given it.

mod known;
mod names;
pub mod saving;

pub use names::{part_type, path_to};

use crate::UsualValue;
use crate::arena::Table;
use crate::artifacts::{Artifacts, UsualPart};
use crate::ir::{Action, Module, Op, Rewriter, Value};
use crate::language::Type;
use crate::opt::Settings;
use crate::opt::exactness::feeding_invariant;
use crate::precompute::inputs;
use crate::reflect::settable_parts;
use crate::report::UsualOutcome;
use known::Known;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, settings: &Settings) -> bool {
    let general = module.clone();
    let known = known::all(module, artifacts);
    let mut must_stay: Table<Value, bool> = Table::default();
    for value in feeding_invariant(module) {
        must_stay[value] = true;
    }
    let usual = &mut artifacts.usual;
    let changed = module.rewrite(&mut |r: &mut Rewriter, load| {
        if r.op(load) != Op::Load {
            return Action::Keep;
        }
        let place = r.operand(load, 0);
        let Some((whole, found)) = enclosing(r, place, &known) else {
            return Action::Keep;
        };
        if must_stay[load] || usual.feeds_later_position {
            usual.note(&found.parts, UsualOutcome::FeedsPosition);
            return Action::Keep;
        }
        usual.note(&found.parts, UsualOutcome::Constant);
        Action::Replace(value_at(r, place, whole, found))
    });
    let constants = usual.parts.iter();
    let constants = constants.filter(|part| part.outcome == UsualOutcome::Constant);
    usual.values = Vec::from_iter(constants.flat_map(|part| values_of(module, settings, part)));
    usual.operations = Some(saving::before(&general, module));
    changed
}

/// Walks from `place` out to its variable, and returns the first place whose value is known, with that value.
fn enclosing<'k>(module: &Module, place: Value, known: &'k [Known]) -> Option<(Value, &'k Known)> {
    let (variable, path) = (module.root(place), module.fixed_path(place));
    let is_place = |it: &&Known| it.variable == variable && Some(&it.path) == path.as_ref();
    match known.iter().find(is_place) {
        Some(found) => Some((place, found)),
        None => enclosing(module, *module.operands(place).first()?, known),
    }
}

/// The value in `place`, which is `whole` or a part of it. An index that is not constant now selects
/// from a constant array.
fn value_at(r: &mut Rewriter, place: Value, whole: Value, known: &Known) -> Value {
    let (ty, precision) = (r.ty(place), r[place].precision);
    if place == whole {
        return r.add_constant(ty, &known.bits);
    }
    let mut operands = r.operands(place).to_vec();
    operands[0] = value_at(r, operands[0], whole, known);
    let op = match r.op(place) {
        Op::FieldPlace(index) => Op::Field(index),
        _ => Op::Element,
    };
    r.build(op, ty, precision, &operands)
}

/// What the application must compare with its uniforms, if `part` has become a constant.
fn values_of(module: &Module, settings: &Settings, part: &UsualPart) -> Vec<UsualValue> {
    let locate = |path| inputs::locate(module, settings, part.variable, path);
    let (name, member) = locate(&part.path);
    if let Some((&element, array)) = part.path.split_last()
        && let Type::Array(_) = part_type(module, part.variable, array)
    {
        return vec![UsualValue {
            name: locate(array).0,
            member,
            start: element as usize * part.bits.len(),
            bits: part.bits.clone(),
        }];
    }
    let ty = part_type(module, part.variable, &part.path);
    let parts = settable_parts(&module.types, name, ty, &part.bits);
    let value = |(name, _, bits): (String, Type, &[_])| UsualValue {
        name,
        member: member.clone(),
        start: 0,
        bits: bits.to_vec(),
    };
    let parts = parts.expect("a constant has a known size");
    parts.into_iter().map(value).collect()
}
