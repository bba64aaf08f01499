//! Combines similar scalar operations into one vector operation, if their results become
//! neighbouring components of a vector.
//!
//! ```text
//! vec2(a.x * s + 1.0, a.y * s + 2.0)   =>   a.xy * s + vec2(1.0, 2.0)
//! ```
//!
//! The operations must be componentwise and have the same precision. The GPU does the same work
//! either way, so they are combined only where that shortens the text.

use super::{Settings, dce};
use crate::ir::{Action, Lane, Module, Op, Rewriter, Value};
use crate::language::{Math, Scalar, Type};

/// How many levels of operands are combined below one constructor.
const DEPTH: u32 = 8;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let changed = module.rewrite(&mut join_parts);
    if changed {
        dce::remove(module);
    }
    changed
}

/// Combines the longest runs of components in a vector constructor for which that pays.
fn join_parts(r: &mut Rewriter, construct: Value) -> Action {
    let is_vector = matches!(r.op(construct), Op::Construct) && r.ty(construct).is_vector();
    if !is_vector || r.operand_count(construct) == 1 {
        return Action::Keep;
    }
    let (scalar, mut lanes) = (r.scalar(construct), r.lanes(construct));
    let (mut start, mut changed) = (0, false);
    while start < lanes.len() {
        let mut ends = (start + 2..=lanes.len()).rev();
        let Some(end) =
            ends.find(|&end| saving(r, &lanes[start..end], DEPTH).is_some_and(|s| s > 0))
        else {
            start += 1;
            continue;
        };
        let joined = join(r, scalar, &lanes[start..end], DEPTH);
        lanes.splice(start..end, r.lanes(joined));
        (start, changed) = (end, true);
    }
    if changed {
        Action::Replace(r.gather(scalar, &lanes))
    } else {
        Action::Keep
    }
}

/// The scalar operations that give these components, if they are alike and nothing else uses them.
fn alike(r: &Rewriter, lanes: &[Lane]) -> Option<Vec<Value>> {
    let mut values: Vec<Value> = Vec::new();
    for lane in lanes {
        let Lane::Of(value, _) = *lane else {
            return None;
        };
        let is_joinable = match r.op(value) {
            Op::Math(math) => math.is_componentwise() && r.ty(value) != Type::BOOL,
            op => op == Op::Convert,
        };
        let kind = |v: Value| (r.op(v), r[v].precision, r[v].exactness);
        let types = |v: Value| r.operands(v).iter().map(|&operand| r.ty(operand));
        let is_like = |&first: &Value| kind(first) == kind(value) && types(first).eq(types(value));
        let has_no_other_use =
            r.ty(value).is_scalar() && r.has_one_use(value) && !values.contains(&value);
        if !is_joinable || !has_no_other_use || !values.first().is_none_or(is_like) {
            return None;
        }
        values.push(value);
    }
    let is_field = |math| matches!(math, Math::BitfieldExtract | Math::BitfieldInsert);
    (!matches!(r.op(values[0]), Op::Math(math) if is_field(math))).then_some(values)
}

fn operand_lanes(module: &Module, values: &[Value], index: usize) -> Vec<Lane> {
    let lane = |&value: &Value| module.lane(module.operand(value, index), 0);
    values.iter().map(lane).collect()
}

/// Roughly how many tokens are saved by combining these components, if they can be combined. An
/// operand that needs a constructor of its own costs three.
fn saving(r: &Rewriter, lanes: &[Lane], depth: u32) -> Option<isize> {
    let values = alike(r, lanes).filter(|_| depth > 0)?;
    let repeats = lanes.len() as isize - 1;
    let mut total = repeats;
    for index in 0..r.operand_count(values[0]) {
        let lanes = operand_lanes(r, &values, index);
        let is_from = |source, lane: &Lane| matches!(lane, Lane::Of(v, _) if *v == source);
        total += match lanes[0] {
            first if lanes.iter().all(|&lane| lane == first) => repeats,
            Lane::Of(source, _) if lanes.iter().all(|lane| is_from(source, lane)) => 2 * repeats,
            _ => saving(r, &lanes, depth - 1).unwrap_or(isize::MIN).max(-3),
        };
    }
    Some(total)
}

/// Builds the vector of these components, with one vector operation where that pays.
fn join(r: &mut Rewriter, scalar: Scalar, lanes: &[Lane], depth: u32) -> Value {
    let pays = saving(r, lanes, depth).is_some_and(|saving| saving > -3);
    let Some(values) = alike(r, lanes).filter(|_| pays) else {
        return r.gather(scalar, lanes);
    };
    let joined = r.duplicate(values[0]);
    r[joined].ty = Type::vector(scalar, lanes.len() as u8);
    r[joined].name = None;
    for index in 0..r.operand_count(joined) {
        let scalar = r.scalar(r.operand(joined, index));
        let lanes = operand_lanes(r, &values, index);
        let operand = join(r, scalar, &lanes, depth - 1);
        r.set_operand(joined, index, operand);
    }
    r.insert(joined)
}
