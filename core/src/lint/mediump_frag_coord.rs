//! Warns of `mediump` or `lowp` arithmetic on `gl_FragCoord.xy`. A 16-bit float holds the centres
//! of only the first 1,024 pixels exactly.

use super::operands::numbers;
use crate::diagnostic::{Lint, Problem};
use crate::ir::{Lane, Module, Op, Value};
use crate::language::{BuiltIn, Math};

const EXACT_PIXELS: f64 = 1024.0;

pub fn check(module: &Module, value: Value, math: Math) -> Option<Problem> {
    let has = |test: fn(&Module, Value) -> bool| {
        (module.operands(value).iter()).any(|&operand| test(module, operand))
    };
    let is_rounded = module[value].precision.is_reduced() && has(holds_coordinate);
    if !is_rounded || math.is_comparison() && has(is_near) {
        return None;
    }
    let precision = module[value].precision.keyword()?;
    let message = format!("`gl_FragCoord` is used at `{precision}`");
    let warning = Lint::MediumpFragCoord.warning(message);
    let note = "desktop GPUs ignore precisions, but most mobile ones round it past 1,024 pixels";
    let help = "copy it to a `highp` variable first";
    Some(warning.at(module[value].span).note(note).help(help))
}

/// Whether a value is a constant below 1,024. Comparing a coordinate with it is safe, because
/// rounding never takes a larger coordinate below 1,024.
fn is_near(module: &Module, value: Value) -> bool {
    module.constant(value).is_some() && numbers(module, value).all(|number| number < EXACT_PIXELS)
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
