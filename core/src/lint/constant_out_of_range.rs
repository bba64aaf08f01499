//! Warns of a constant that is too large or too small for the precision at which it is used (ES,
//! section 4.5). A literal has no precision itself, and takes that of the other operands.
//!
//! The limits are those of 16-bit floats and integers. The specification promises a smaller range
//! for `mediump`, but every GPU has at least 16 bits.

use super::operands::numbers;
use crate::diagnostic::{Lint, Problem};
use crate::ir::fold::LARGEST_HALF;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{Exit, Module, Op, Value, Variable};
use crate::language::{Fact, Math, Precision, Scalar};
use crate::source::Span;

/// A smaller number becomes zero, even on a GPU that keeps subnormal numbers.
const SMALLEST_FLOAT: f64 = 1.0 / (1 << 24) as f64;
const LARGEST_LOWP_FLOAT: f64 = 2.0;

pub fn check(module: &Module, value: Value, math: Math) -> Option<Problem> {
    if !module[value].precision.is_reduced() {
        return None;
    }
    let (precision, span) = (module[value].precision, module[value].span);
    let is_mask = matches!(math, Math::BitAnd | Math::BitOr | Math::BitXor);
    let mut operands = module.operands(value).iter();
    operands.find_map(|&operand| check_constant(module, operand, precision, is_mask, span))
}

/// Checks the constants that are not operands of arithmetic: those that are stored, selected,
/// passed to a function, returned, or passed to a label's parameter (a phi node). In SSA form,
/// `float nearest = 1e9;` before a loop passes `1e9` to the loop's header.
pub fn check_variables(module: &Module) -> Vec<Problem> {
    let mut findings = Vec::new();
    let mut check = |constant, precision: Precision, span| {
        if !precision.is_reduced() {
            return;
        }
        // The constant may be one component of a vector, as in `vec2(1e6, x)`.
        let parts = match module.op(constant) {
            Op::Construct if module.ty(constant).is_vector() => module.operands(constant),
            _ => &[constant],
        };
        for &part in parts {
            findings.extend(check_constant(module, part, precision, false, span));
        }
    };
    for &value in module.instructions() {
        let (inst, operands) = (&module[value], module.operands(value));
        match inst.op {
            Op::Store(_) => check(operands[1], module[operands[0]].precision, inst.span),
            Op::Select => {
                (operands[1..].iter()).for_each(|&arm| check(arm, inst.precision, inst.span))
            }
            Op::Call(callee) => {
                for (&param, &argument) in module[callee].params.iter().zip(operands) {
                    check(argument, module[param].qualifiers.precision, inst.span);
                }
            }
            _ => {}
        }
    }
    let mut labels = Vec::new();
    for function in module.reachable_functions() {
        each_stmt(&module[function].body, &mut |stmt| {
            labels.extend(stmt.labels())
        });
        each_block(&module[function].body, &mut |block| {
            if let Exit::Return(Some(result)) = block.exit {
                check(result, module[function].precision, module[function].span);
            }
        });
    }
    for label in labels {
        for (position, &param) in module[label].params.iter().enumerate() {
            let declared = module[param].name.map(|variable| module[variable].span);
            let span = declared.filter(|span| !span.is_none());
            for constant in module.incoming(label, position) {
                check(
                    constant,
                    module[param].precision,
                    span.unwrap_or(module[param].span),
                );
            }
        }
    }
    findings
}

/// Checks that a constant fits in a reduced `precision`. `is_mask` says that a bit operation uses it.
fn check_constant(
    module: &Module,
    constant: Value,
    precision: Precision,
    is_mask: bool,
    span: Span,
) -> Option<Problem> {
    let is_float = module.ty(constant).is_float();
    // A mask may set the sign bit.
    let is_signed = module.ty(constant).scalar() == Some(Scalar::Int) && !is_mask;
    let integers = f64::from(i16::MIN)..=if is_signed {
        i16::MAX.into()
    } else {
        u16::MAX.into()
    };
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
