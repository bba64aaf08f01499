//! Turns integer attributes into float ones.
//!
//! ```text
//! in ivec2 cell;   f(cell)     =>    attribute vec2 cell;   f(ivec2(cell))
//! ```
//!
//! It is legal for values up to 2^24 if the application feeds them as floats, which becomes its
//! duty. A conversion or an index starts from the float itself, so `bones[joints.x]` needs no
//! `uint` even if `joints` was a `uvec4`.

use crate::Duty;
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{Action, Module, Op, Rewriter, Value, VariableId};
use crate::language::{Feature, Precision, Scalar, Stage, Storage};
use crate::link::edit;
use crate::opt::Settings;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    if module.target.stage != Stage::Vertex || module.keeps_feature(Feature::IntegerVaryings) {
        return false;
    }
    let mut attributes = module.interface();
    attributes.retain(|&id| {
        let is_integer = matches!(module[id].ty.scalar(), Some(Scalar::Int | Scalar::Uint));
        module[id].storage == Storage::Input && is_integer
    });
    for &attribute in &attributes {
        let name = module[attribute].name.to_string();
        artifacts.duties.push(Duty::FeedAsFloats { name });
        let mut floats = module[attribute].clone();
        floats.ty = floats.ty.with_scalar(Scalar::Float);
        if module.target.version.is_es() {
            // A `mediump int` has more bits than a `mediump float`.
            floats.qualifiers.precision = Precision::High;
        }
        let floats = module.variables.push(floats);
        module.declare_before(floats, attribute);
        edit::undeclare(module, &[attribute]);
        convert_uses(module, attribute, floats);
    }
    !attributes.is_empty()
}

fn convert_uses(module: &mut Module, integers: VariableId, floats: VariableId) {
    let original = module[integers].ty.scalar().unwrap_or(Scalar::Int);
    // For each integer place or value, its counterpart in floats.
    let mut twins: Table<Value, Option<Value>> = Table::default();
    twins[module.place_of(integers)] = Some(module.place_of(floats));
    module.rewrite(&mut |r: &mut Rewriter, value| {
        if let (Op::Element | Op::ElementPlace, &[_, index]) = (r.op(value), r.operands(value))
            && r.scalar(index) == Scalar::Uint
            && let Some(twin) = twins[index]
        {
            let precision = r[index].precision;
            let signed = r.convert(twin, Scalar::Int, precision);
            r.set_operand(value, 1, signed);
        }
        let Some(twin) = r.operands(value).first().and_then(|&first| twins[first]) else {
            return Action::Keep;
        };
        let twin = match r.op(value) {
            Op::Convert => twin,
            Op::Load => r.load(twin),
            Op::Swizzle(swizzle) => r.swizzle(twin, swizzle),
            Op::Element | Op::ElementPlace => {
                let index = r.operand(value, 1);
                r.element(twin, index)
            }
            _ => return Action::Keep,
        };
        if r.op(value).is_place() {
            twins[value] = Some(twin);
            return Action::Remove;
        }
        let (scalar, precision) = (r.scalar(value), r[value].precision);
        let converted = r.convert(twin, scalar, precision);
        // Converting a negative `int` to `uint` changes the number, so the float no longer stands
        // for it.
        if scalar == Scalar::Int || scalar == original {
            twins[converted] = Some(twin);
        }
        Action::Replace(converted)
    });
}
