//! Replaces a select by the operation that it amounts to. For example, `a < b ? a : b` is `min(a,
//! b)`.

use super::lanes::number_in;
use super::{math, negate_if};
use crate::ir::{Module, Op, Rewriter, Value};
use crate::language::{Math, Precision, Type};

pub fn simplify(r: &mut Rewriter, select: Value) -> Option<Value> {
    let [test, then, otherwise] = [0, 1, 2].map(|index| r.operand(select, index));
    if r.op(test) == Op::Math(Math::Not) {
        let test = r.operand(test, 0);
        return Some(r.select(test, otherwise, then));
    }
    r.exactness = r[test].exactness;
    if r.ty(select) == Type::BOOL {
        return logic(r, test, then, otherwise);
    }
    let is_scalar = r.ty(select).is_scalar();
    if is_scalar && (number_in(r, then, 0), number_in(r, otherwise, 0)) == (Some(1.0), Some(0.0)) {
        let scalar = r.scalar(select);
        return Some(r.convert(test, scalar, Precision::None));
    }
    by_comparison(r, test, then, otherwise).or_else(|| unnest(r, test, then, otherwise))
}

/// Turns a select of booleans with one constant arm into `&&` or `||`.
fn logic(r: &mut Rewriter, test: Value, then: Value, otherwise: Value) -> Option<Value> {
    let (op, is_negated, rest) = match (r.constant_bool(then), r.constant_bool(otherwise)) {
        (_, Some(false)) => (Math::And, false, then),
        (Some(true), _) => (Math::Or, false, otherwise),
        (Some(false), _) => (Math::And, true, otherwise),
        (_, Some(true)) => (Math::Or, true, then),
        (None, None) => return None,
    };
    let test = negate_if(r, test, is_negated);
    Some(math(r, op, &[test, rest], Precision::None))
}

/// Recognizes `min`, `max`, `abs` and `clamp`.
fn by_comparison(r: &mut Rewriter, test: Value, then: Value, otherwise: Value) -> Option<Value> {
    let Op::Math(comparison) = r.op(test) else {
        return None;
    };
    if !comparison.is_comparison() {
        return None;
    }
    let (a, b) = (r.operand(test, 0), r.operand(test, 1));
    let (scalar, precision) = (r.scalar(a), r[test].precision);
    if r[test].is_exact() && scalar.is_float() {
        return None;
    }
    let picks_operand = (then, otherwise) == (a, b) || (then, otherwise) == (b, a);
    let (less, greater) = match comparison {
        Math::Equal => return picks_operand.then_some(otherwise),
        Math::NotEqual => return picks_operand.then_some(then),
        Math::Less | Math::LessEqual => (a, b),
        _ => (b, a),
    };
    let parts = [less, greater, then, otherwise];
    let (op, operands) = match () {
        _ if picks_operand && then == less => (Math::Min, vec![a, b]),
        _ if picks_operand => (Math::Max, vec![a, b]),
        _ if is_zero(r, greater) && otherwise == less && is_negation(r, then, less) => {
            (Math::Abs, vec![less])
        }
        _ if is_zero(r, less) && then == greater && is_negation(r, otherwise, greater) => {
            (Math::Abs, vec![greater])
        }
        _ => (Math::Clamp, clamp_operands(r, parts)?),
    };
    // Some drivers get the `abs` of an integer wrong.
    let is_safe = r.may_introduce(op, scalar) && (op != Math::Abs || scalar.is_float());
    is_safe.then(|| math(r, op, &operands, precision))
}

fn is_zero(module: &Module, value: Value) -> bool {
    number_in(module, value, 0) == Some(0.0)
}

fn is_negation(module: &Module, value: Value, of: Value) -> bool {
    match (module.op(value), module.operands(value)) {
        (Op::Math(Math::Neg), &[operand]) => operand == of,
        (Op::Math(Math::Sub), &[a, b]) => {
            module.op(of) == module.op(value) && module.operands(of) == [b, a]
        }
        _ => false,
    }
}

/// The operands of the `clamp` that equals `x < low ? low : min(x, high)` or `high < x ? high :
/// max(x, low)`. The bounds must be constants, with `low <= high`.
fn clamp_operands(m: &Module, [less, greater, then, rest]: [Value; 4]) -> Option<Vec<Value>> {
    let other_than = |x: Value| match *m.operands(rest) {
        [first, second] if first == x => Some(second),
        [first, second] => (second == x).then_some(first),
        _ => None,
    };
    let (x, low, high) = match m.op(rest) {
        Op::Math(Math::Min) if then == greater => (less, greater, other_than(less)?),
        Op::Math(Math::Max) if then == less => (greater, other_than(greater)?, less),
        _ => return None,
    };
    (number_in(m, low, 0)? <= number_in(m, high, 0)?).then(|| vec![x, low, high])
}

/// Merges two nested selects. For example, `c ? (d ? a : b) : b` is `c && d ? a : b`.
fn unnest(r: &mut Rewriter, test: Value, then: Value, otherwise: Value) -> Option<Value> {
    let inner = |r: &Rewriter, value: Value| {
        let is_select = r.op(value) == Op::Select;
        is_select.then(|| [0, 1, 2].map(|index| r.operand(value, index)))
    };
    let (test, then, otherwise) = match (inner(r, then), inner(r, otherwise)) {
        (Some([same, a, _]), _) if same == test => (test, a, otherwise),
        (_, Some([same, _, b])) if same == test => (test, then, b),
        (Some([second, a, b]), _) if b == otherwise && r.has_one_use(then) => {
            (math(r, Math::And, &[test, second], Precision::None), a, b)
        }
        (_, Some([second, a, b])) if a == then && r.has_one_use(otherwise) => {
            (math(r, Math::Or, &[test, second], Precision::None), a, b)
        }
        _ => return None,
    };
    Some(r.select(test, then, otherwise))
}
