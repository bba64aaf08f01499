//! Warns of a constant that is too large or too small for the precision at which it is used (ES,
//! section 4.5). A literal has no precision itself, and takes that of the other operands.
//!
//! The limits are those of 16-bit floats and integers. The specification promises a smaller range
//! for `mediump`, but every GPU has at least 16 bits.

use std::ops::RangeInclusive;

use super::operands::numbers;
use crate::diagnostic::{Lint, Problem};
use crate::ir::fold::LARGEST_HALF;
use crate::ir::visit::each_stmt;
use crate::ir::{Module, Op, Value, Variable};
use crate::language::{Fact, Math, Precision, Scalar};
use crate::source::Span;

/// A smaller number becomes zero, even on a GPU that keeps subnormal numbers.
const SMALLEST_FLOAT: f64 = 1.0 / (1 << 24) as f64;
const LARGEST_LOWP_FLOAT: f64 = 2.0;

pub fn check(module: &Module, value: Value, _: Math) -> Option<Problem> {
    if !module[value].precision.is_reduced() {
        return None;
    }
    let mut operands = module.operands(value).iter();
    operands.find_map(|&operand| check_constant(module, operand, value, module[value].span))
}

/// Checks the constants that are stored in a variable or passed to a label's parameter (a phi
/// node). In SSA form, `float nearest = 1e9;` before a loop passes `1e9` to the loop's header.
pub fn check_variables(module: &Module) -> Vec<Problem> {
    let mut findings = Vec::new();
    for &value in module.instructions() {
        if let (Op::Store(_), &[place, stored]) = (module.op(value), module.operands(value))
            && module[place].precision.is_reduced()
        {
            findings.extend(check_constant(module, stored, place, module[value].span));
        }
    }
    let mut labels = Vec::new();
    for function in module.reachable_functions() {
        each_stmt(&module[function].body, &mut |stmt| {
            labels.extend(stmt.labels())
        });
    }
    for label in labels {
        for (position, &param) in module[label].params.iter().enumerate() {
            let declared = module[param].name.map(|variable| module[variable].span);
            let span = declared.filter(|span| !span.is_none());
            let check = |constant| {
                check_constant(module, constant, param, span.unwrap_or(module[param].span))
            };
            if module[param].precision.is_reduced() {
                findings.extend(module.incoming(label, position).find_map(check));
            }
        }
    }
    findings
}

/// Checks a constant against the precision of its `user`.
fn check_constant(module: &Module, constant: Value, user: Value, span: Span) -> Option<Problem> {
    let (precision, is_float) = (module[user].precision, module.ty(constant).is_float());
    let integers = integers(module, constant, user);
    let fate = |number: f64| match number.abs() {
        _ if !is_float => {
            (!integers.contains(&number)).then_some("many mobile GPUs keep 16 bits of it")
        }
        size if size > LARGEST_HALF => Some("on most mobile GPUs it is infinite"),
        size if size > 0.0 && size < SMALLEST_FLOAT => Some("on most mobile GPUs it is zero"),
        size if size > LARGEST_LOWP_FLOAT && precision == Precision::Low && minds_lowp(module) => {
            Some("`lowp` need only reach 2, and on some GPUs it ends there")
        }
        _ => None,
    };
    let mut numbers = numbers(module, constant);
    let (number, fate) = numbers.find_map(|number| Some((number, fate(number)?)))?;
    let number = if is_float {
        format!("{:?}", number as f32)
    } else {
        number.to_string()
    };
    let message = format!("`{}` cannot hold {number}", precision.keyword()?);
    let warning = Lint::ConstantOutOfRange.warning(message).at(span);
    let note = format!("desktop GPUs ignore precisions, but {fate}");
    let help = "declare a variable in this expression `highp`";
    Some(warning.note(note).help(help))
}

/// The integers that fit in 16 bits. An operand of a bit operation may also set the sign bit.
fn integers(module: &Module, constant: Value, user: Value) -> RangeInclusive<f64> {
    let is_mask = matches!(
        module.op(user),
        Op::Math(Math::BitAnd | Math::BitOr | Math::BitXor)
    );
    let is_signed = module.ty(constant).scalar() == Some(Scalar::Int) && !is_mask;
    let highest = if is_signed {
        i16::MAX.into()
    } else {
        u16::MAX.into()
    };
    i16::MIN.into()..=highest
}

/// Whether to warn of a `lowp` constant outside -2 to 2, the range that the specification promises.
///
/// In ES 1.00 we always warn. Every GPU for ES 3.00 computes `lowp` in 16 bits, so from that
/// version on we warn only if the stage declares a `lowp` float. Otherwise `texture(s, uv) * 255.0`
/// would be reported, just because a sampler is `lowp` by default.
fn minds_lowp(module: &Module) -> bool {
    let is_lowp = |variable: &Variable| {
        variable.qualifiers.precision == Precision::Low
            && variable.ty.is_float()
            && !variable.name.is_empty()
    };
    module.target.version.has(Fact::OptionalHighp)
        || module
            .variables
            .iter()
            .any(|(_, variable)| is_lowp(variable))
}
