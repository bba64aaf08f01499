//! Makes each operation of an ES stage compute at the precision that it has in the IR.
//!
//! In the text, an operation takes the precision of its most precise operand. Where that differs
//! from the IR, an operand goes through a variable of the right precision:
//!
//! ```text
//! highp add(3000.0, mediump x)   =>   highp float t = x;  3000.0 + t
//! ```
//!
//! It is legal because the operation rounds its operands to that precision anyway.

use super::demand::{Demand, demands, only_picks};
use crate::arena::Table;
use crate::emit::tree::{Hints, Printing};
use crate::ir::{Action, Module, Op, Rewrite, Rewriter, Value, fold};
use crate::language::{Behavior, Math, Precision, Scalar, Type};

pub fn run(module: &mut Module, hints: &mut Hints) -> bool {
    if !module.target.version.is_es() {
        return false;
    }
    let best = module.best_precision();
    let (values, demands) = demands(module, best);
    let mut pass = Preserve { demands, hints };
    module.rewrite(&mut pass);
    // `c ? 1.0 : 2.0` has no precision, but a variable that holds it needs one.
    for value in values {
        if module[value].precision == Precision::None && module.takes_precision(module.ty(value)) {
            module[value].precision = match pass.demands[value].most {
                Precision::None => best,
                precision => precision,
            };
        }
    }
    true
}

struct Preserve<'a> {
    demands: Table<Value, Demand>,
    hints: &'a mut Hints,
}

impl Rewrite for Preserve<'_> {
    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        if lacks_integer_precision(r, value) {
            r[value].precision = Precision::High;
        }
        if only_picks(r.op(value)) {
            self.pick(r, value);
        } else if self.hints[value] != Printing::Repeated && r[value].precision != Precision::None {
            self.compute(r, value);
        }
        Action::Keep
    }
}

impl Preserve<'_> {
    /// Handles a swizzle, constructor or select. Those round nothing, except for a literal beside
    /// less precise operands, as in `vec2(lowp_x, 3000.0)`.
    fn pick(&mut self, r: &mut Rewriter, value: Value) {
        let (given, wanted) = (highest(r, r.operands(value)), self.demands[value].most);
        let rounds =
            given != Precision::None && given < wanted && !has_small_constants(r, value, given);
        r[value].precision = if rounds { wanted } else { given };
        if rounds {
            self.widen(r, value, r.operand_count(value));
        }
    }

    fn compute(&mut self, r: &mut Rewriter, value: Value) {
        let (wanted, count) = (r[value].precision, deciding_operands(r, value));
        if count == 0 {
            // `findMSB` gives `lowp` even where a desktop source has `highp`, so its result goes
            // through a variable.
            if let Op::Math(math) = r.op(value)
                && math.fixed_precision().is_some_and(|given| given < wanted)
            {
                self.hints[value] = Printing::Held;
            }
            return;
        }
        if !r.takes_precision(r.ty(r.operand(value, 0))) {
            r[value].precision = Precision::None;
            return;
        }
        // Only floats are brought down to a lower precision. Integers give the same results at a
        // higher one, and are no slower there.
        for index in 0..count {
            let operand = r.operand(value, index);
            if printed(r, operand) > wanted && r.ty(operand).is_float() {
                copy_operand(r, value, index);
            }
        }
        let given = highest(r, &r.operands(value)[..count]);
        let is_comparison = r.ty(value).scalar() == Some(Scalar::Bool);
        if given < wanted && !(is_comparison && has_small_constants(r, value, given)) {
            self.widen(r, value, count);
        }
    }

    /// Brings one of the first `count` operands up to the precision of `user`.
    fn widen(&mut self, r: &mut Rewriter, user: Value, count: usize) {
        let is_variable =
            |&operand: &Value| !r.is_floating(operand) && r.takes_precision(r.ty(operand));
        let index = r.operands(user)[..count]
            .iter()
            .position(is_variable)
            .unwrap_or(0);
        let (operand, wanted) = (r.operand(user, index), r[user].precision);
        let whole = match r.op(operand) {
            Op::Swizzle(_) => r.operand(operand, 0),
            _ => operand,
        };
        let is_declared_here = matches!(r.op(whole), Op::Intrinsic(_) | Op::Call(_) | Op::Math(_));
        if is_declared_here
            && self.demands[whole].least >= Some(wanted)
            && self.hints[whole] != Printing::Repeated
        {
            // The operand's own variable can have the higher precision, since no other user wants a
            // lower one.
            self.hints[whole] = Printing::Held;
            r[whole].precision = r[whole].precision.max(wanted);
        } else {
            copy_operand(r, user, index);
        }
    }
}

/// Whether this is an integer operation from a desktop source whose operands give it no precision,
/// such as `1 << k` or `int(flag) * 100000`. A driver could compute it in 16 bits.
fn lacks_integer_precision(module: &Module, value: Value) -> bool {
    matches!(module.op(value), Op::Math(_))
        && module[value].precision == Precision::None
        && module.ty(value).scalar().is_some_and(Scalar::is_integer)
        && module.origin.as_ref().is_some_and(|it| !it.version.is_es())
}

/// The precision that an operand has in the text.
fn printed(module: &Module, value: Value) -> Precision {
    match module.op(value) {
        _ if module.is_floating(value) || !module.takes_precision(module.ty(value)) => {
            Precision::None
        }
        Op::Swizzle(_) => module[module.operand(value, 0)].precision,
        _ => module[value].precision,
    }
}

fn highest(module: &Module, values: &[Value]) -> Precision {
    let precisions = values.iter().map(|&value| printed(module, value));
    precisions.max().unwrap_or_default()
}

/// How many operands, from the first on, decide the precision of an operation.
fn deciding_operands(module: &Module, value: Value) -> usize {
    match module.op(value) {
        Op::Math(math) if math.has_fixed_precision() => 0,
        Op::Math(Math::Shl | Math::Shr | Math::BitfieldExtract) | Op::Convert => 1,
        Op::Math(Math::BitfieldInsert) => 2,
        Op::Math(_) => module.operand_count(value),
        Op::Intrinsic(intrinsic) if intrinsic.behavior == Behavior::Derivative => 1,
        _ => 0,
    }
}

/// Whether `precision` holds every literal among the operands of `value` exactly. For an operand
/// without a precision, such as `c ? 1.0 : 2.0`, the literals inside it are checked.
fn has_small_constants(module: &Module, value: Value, precision: Precision) -> bool {
    let fits = |scalar: Scalar, number: f64| match (scalar.is_float(), precision) {
        (true, Precision::Medium) => number.abs() <= 64.0 && (number * 16.0).fract() == 0.0,
        (true, _) => number.abs() <= 1.0 && (number * 128.0).fract() == 0.0,
        (false, Precision::Medium) => number.abs() < 1024.0,
        (false, _) => number.abs() < 128.0,
    };
    module.operands(value).iter().all(|&operand| {
        match (module.constant(operand), module.ty(operand).scalar()) {
            (Some(bits), Some(scalar)) => {
                bits.iter().all(|&b| fits(scalar, fold::number(scalar, b)))
            }
            (_, Some(Scalar::Bool)) => true,
            _ if printed(module, operand) != Precision::None => true,
            _ => match module.op(operand) {
                Op::Select | Op::Construct => {
                    (module.operands(operand).iter())
                        .all(|&v| module.is_floating(v) || module.ty(v) == Type::BOOL)
                        && has_small_constants(module, operand, precision)
                }
                op => matches!(op, Op::Convert | Op::Unused | Op::Uninitialized),
            },
        }
    })
}

fn copy_operand(r: &mut Rewriter, user: Value, index: usize) {
    let name = r[r.operand(user, index)].name;
    let precision = r[user].precision;
    let copy = r.copy_operand(user, index, precision);
    r.suggest_name(copy, name);
}
