//! Arithmetic on the window coordinates in 16 bits, which hold the centres of 1,024 pixels.

use super::operands::numbers;
use crate::diagnostic::{Lint, Problem};
use crate::ir::{Lane, Module, Op, Value};
use crate::language::{BuiltIn, Math};

const EXACT_PIXELS: f64 = 1024.0;

pub fn check(module: &Module, value: Value, math: Math) -> Option<Problem> {
    let mut operands = module.operands(value).iter();
    if !module[value].precision.is_reduced() || !operands.any(|&own| holds_coordinate(module, own))
    {
        return None;
    }
    if math.is_comparison()
        && module
            .operands(value)
            .iter()
            .any(|&own| is_near(module, own))
    {
        return None;
    }
    let precision = module[value].precision.keyword()?;
    let message = format!("`gl_FragCoord` is used at `{precision}`");
    let warning = Lint::MediumpFragCoord.warning(message);
    let note = "desktop GPUs ignore precisions, but most mobile ones round it past 1,024 pixels";
    let help = "copy it to a `highp` variable first";
    Some(warning.at(module[value].span).note(note).help(help))
}

/// Whether this is a constant among the pixels that are exact. No rounded one ends up before it.
fn is_near(module: &Module, value: Value) -> bool {
    module.constant(value).is_some() && numbers(module, value).all(|own| own < EXACT_PIXELS)
}

fn holds_coordinate(module: &Module, value: Value) -> bool {
    let is_coordinate = |lane| match module.lane(value, lane) {
        Lane::Of(source, 0 | 1) if module.op(source) == Op::Load => {
            let place = module.operand(source, 0);
            matches!(module.op(place), Op::Variable(id) if module[id].is(BuiltIn::FragCoord))
        }
        _ => false,
    };
    (0..module.ty(value).width().unwrap_or(0)).any(is_coordinate)
}
