//! Checks the limits that ES and WebGL set and that desktop drivers do not.

use std::ops::RangeInclusive;

use super::{Refusals, refusal};
use crate::Duty;
use crate::artifacts::Artifacts;
use crate::ir::{Module, Op, Value, VariableId, fold};
use crate::language::{
    Access, Fact, IntrinsicKind, LayoutName, Offset, Scalar, Stage, Storage, Type,
};
use crate::source::Span;

/// ES API 3.0, table 6.31: the texel offsets that every driver takes.
const TEXEL_OFFSETS: RangeInclusive<f64> = -8.0..=7.0;
/// Browsers refuse a variable that is no uniform and takes over 64 KiB in the `std140` layout.
const WEBGL_VARIABLE_VECTORS: u32 = 4096;

pub fn check(module: &Module, artifacts: &Artifacts, refusals: &mut Refusals) {
    if !module.target.version.is_es() {
        return;
    }
    let mut attributes = Vec::new();
    for &value in module.instructions() {
        check_texel_offset(module, value, refusals);
        for &operand in module.operands(value) {
            match module.op(operand) {
                Op::Variable(id) if module[id].storage == Storage::Input => {
                    attributes.extend((!attributes.contains(&id)).then_some(id));
                }
                Op::Variable(id) if module[id].storage != Storage::Uniform => {
                    check_size(module, module[id].ty, module[id].span, refusals);
                }
                op if !op.is_place() => {
                    check_size(module, module.ty(operand), module[value].span, refusals);
                }
                _ => {}
            }
        }
    }
    if module.target.stage == Stage::Vertex {
        check_aliasing(module, artifacts, &attributes, refusals);
    }
}

fn check_size(module: &Module, ty: Type, span: Span, refusals: &mut Refusals) {
    let is_limited = ty.is_aggregate() && module.target.version.has(Fact::InWebGl);
    if is_limited && module.types.locations(ty) > WEBGL_VARIABLE_VECTORS {
        let subject = format!("a variable of type `{}`", module.types.name(ty));
        let note = format!(
            "WebGL takes at most {WEBGL_VARIABLE_VECTORS} vectors, and a scalar counts as one"
        );
        let help = "make it smaller, or keep the data in a texture";
        refusals.push(refusal(module, span, &subject).note(note).help(help));
    }
}

fn check_texel_offset(module: &Module, call: Value, refusals: &mut Refusals) {
    let Op::Intrinsic(intrinsic) = module.op(call) else {
        return;
    };
    let from_end = match intrinsic.kind {
        IntrinsicKind::Texture(Access::Lookup(lookup)) if lookup.has_offset => 0,
        IntrinsicKind::Texture(Access::Fetch { has_offset: true }) => 0,
        IntrinsicKind::Texture(Access::Gather(Offset::One)) => {
            let last = module.operand(call, module.operand_count(call) - 1);
            usize::from(module.ty(last) == Type::INT)
        }
        _ => return,
    };
    // A bias, which is a float, may follow the offset too.
    let operands = module.operands(call).iter().rev().skip(from_end);
    let mut integers = operands.filter(|&&it| module.ty(it).scalar() == Some(Scalar::Int));
    let offset = integers.next().and_then(|&it| module.constant(it));
    let mut lanes = (offset.into_iter().flatten()).map(|&bits| fold::number(Scalar::Int, bits));
    if let Some(lane) = lanes.find(|lane| !TEXEL_OFFSETS.contains(lane)) {
        let problem = refusal(
            module,
            module[call].span,
            &format!("the texel offset {lane}"),
        );
        let note = "a driver need only take offsets from -8 to 7";
        refusals.push(problem.note(note).help("add the offset to the coordinates"));
    }
}

/// ES 3.00, 12.46 and WebGL 1.0, "Attribute Aliasing": no two attributes in use share a location.
fn check_aliasing(
    module: &Module,
    artifacts: &Artifacts,
    attributes: &[VariableId],
    refusals: &mut Refusals,
) {
    let mut earlier: Vec<(VariableId, i64, i64)> = Vec::new();
    for &id in attributes {
        let attribute = &module[id];
        let bound = artifacts.duties.iter().find_map(|duty| match duty {
            Duty::BindAttribute { name, location } if attribute.name == **name => {
                Some(i64::from(*location))
            }
            _ => None,
        });
        let Some(start) = attribute
            .qualifiers
            .layout
            .value(LayoutName::Location)
            .or(bound)
        else {
            continue;
        };
        let end = start + i64::from(module.types.locations(attribute.ty));
        if let Some(&(other, ..)) = earlier.iter().find(|it| it.1 < end && start < it.2) {
            let problem = refusal(
                module,
                attribute.span,
                "a location that two attributes share",
            );
            let problem = problem.label(module[other].span, "the other attribute");
            refusals.push(problem.help("give each attribute a location of its own"));
        }
        earlier.push((id, start, end));
    }
}
