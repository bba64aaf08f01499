//! Warns of a derivative in non-uniform control flow, where only some of the neighbouring pixels
//! run. GLSL leaves its result undefined (section 8.9).
//!
//! A texture sample takes the derivative of its coordinates to choose a mipmap level, so it counts
//! too. The derivative of a plain varying is not reported: the rasterizer has interpolated the
//! varying for all pixels, whichever path they take.

use crate::diagnostic::{Lint, Problem};
use crate::ir::{Lane, Module, Op, Value};
use crate::language::{Behavior, Dimension, Stage, Storage, Type};

pub fn check(module: &Module) -> Vec<Problem> {
    if module.target.stage != Stage::Fragment {
        return Vec::new();
    }
    let finding = |&call: &Value| {
        let operand =
            derived_operand(module, call).filter(|&operand| is_computed(module, operand))?;
        let uniformity = module.uniformity();
        let is_divergent = uniformity.rate(operand).is_divergent();
        let test = uniformity.divergent_test(call).filter(|_| is_divergent)?;
        let (message, help) = if operand == module.operand(call, 0) {
            ("this derivative is undefined", "take it before the test")
        } else {
            (
                "the level of detail of this texture sample is undefined",
                "sample it before the test, or use `textureLod` or `textureGrad`",
            )
        };
        let warning = Lint::DivergentDerivative
            .warning(format!("{message} where neighbouring pixels take another path"))
            .at(module[call].span)
            .label(test, "this differs between pixels")
            .note("GPUs then use stale values or zero, which shows as a seam; Direct3D may run both paths");
        Some(warning.help(help))
    };
    module.instructions().iter().filter_map(finding).collect()
}

/// The operand that an instruction takes the derivative of, if there is one.
fn derived_operand(module: &Module, call: Value) -> Option<Value> {
    let Op::Intrinsic(intrinsic) = module.op(call) else {
        return None;
    };
    match (intrinsic.behavior, module.operands(call)) {
        (Behavior::Derivative, &[operand]) => Some(operand),
        (Behavior::ImplicitLookup, &[sampler, coordinates, ..]) => {
            has_levels(module.ty(sampler)).then_some(coordinates)
        }
        _ => None,
    }
}

/// Whether the texture of a sampler can have mipmaps.
fn has_levels(sampler: Type) -> bool {
    use Dimension::*;
    matches!(sampler, Type::Opaque(opaque) if matches!(opaque.dimension, D1 | D2 | D3 | Cube))
}

/// Whether some component of a value is neither a constant nor read straight from an input.
fn is_computed(module: &Module, value: Value) -> bool {
    let is_input = |source| module.is_loaded_from(source, Storage::Input);
    let mut lanes = (0..module.width(value)).map(|lane| module.lane(value, lane));
    lanes.any(|lane| matches!(lane, Lane::Of(source, _) if !is_input(source)))
}
