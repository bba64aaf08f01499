//! Checks the operations and the control flow.

use super::{Refusals, refusal};
use crate::diagnostic::Problem;
use crate::ir::{Allowed, Module, Op, Value};
use crate::language::{Access, Feature, Intrinsic, IntrinsicKind, Math, Offset, Scalar, Type};
use crate::retarget::arrays::has_known_size;
use crate::retarget::calls;
use crate::retarget::indices::LONGEST_SEARCH;
use crate::source::Span;

pub fn check(module: &Module, refusals: &mut Refusals) {
    let sizes = module.index_expression_sizes();
    let mut calls = Vec::new();
    for &value in module.instructions() {
        let span = module[value].span;
        if let Op::Intrinsic(intrinsic) = module.op(value) {
            let call = (intrinsic, calls::operand_types(module, value));
            if !calls.contains(&call) {
                calls.push(call);
                check_call(module, value, intrinsic, refusals);
            }
            if intrinsic.kind == IntrinsicKind::Texture(Access::Gather(Offset::One)) {
                check_gather_offset(module, value, refusals);
            }
        }
        check_operation(module, value, span, refusals);
        if let Some(demand) = module.unmet_demand(value, &sizes) {
            refusals.push(index_problem(module, value, demand));
        }
    }
    for span in module.refused_loops() {
        refusals.push_at_each_place(loop_problem(module, span));
    }
}

/// If an operation's types are refused, the operation gets no second error.
fn check_operation(module: &Module, value: Value, span: Span, refusals: &mut Refusals) {
    let mut has_types = refusals.require_type(span, module.ty(value));
    for &operand in module.operands(value) {
        if module.is_floating(operand) && module.operand_count(operand) > 0 {
            check_operation(module, operand, span, refusals);
        }
        has_types &= refusals.require_type(span, module.ty(operand));
    }
    match module.op(value) {
        Op::Math(Math::AllEqual | Math::AnyNotEqual)
            if !has_known_size(&module.types, module.ty(module.operand(value, 0))) =>
        {
            let subject = "a comparison of arrays whose length only the driver knows";
            refusals.require(span, subject, Feature::ArrayValues.availability());
        }
        Op::Math(math) if has_types => {
            if let Some(scalar) = module.ty(module.operand(value, 0)).scalar() {
                let availability = math.availability(scalar);
                if !module.target.has(availability) {
                    refusals.lacks(span, &format!("`{}`", math.spelling()), availability);
                }
            }
        }
        Op::Copy if module[value].is_exact() => refusals.require_word(span, "precise"),
        Op::ArrayLength => refusals.require_feature(span, Feature::ArrayLength),
        _ => {}
    }
}

fn check_call(module: &Module, call: Value, intrinsic: Intrinsic, refusals: &mut Refusals) {
    let span = module[call].span;
    if intrinsic == Intrinsic::DEMOTE {
        return refusals.require_word(span, intrinsic.name());
    }
    let mut operands = module.operands(call).iter();
    if operands.all(|&operand| refusals.require_type(span, module.ty(operand)))
        && let Some(availability) = calls::lack(module, call)
    {
        let earlier = refusals.count();
        refusals.lacks(span, &format!("`{}`", intrinsic.name()), availability);
        if intrinsic.kind == IntrinsicKind::Texture(Access::Size) {
            refusals.help_since(earlier, &size_from_uniform(module, call));
        }
    }
}

/// Shows how a uniform can replace a call of `textureSize`.
fn size_from_uniform(module: &Module, call: Value) -> String {
    let sampler = &module[module.root(module.operand(call, 0))].name;
    let (ty, target) = (
        module.types.name(module.ty(call)),
        module.target.version.macro_value(),
    );
    format!(
        "pass the size in a uniform, which your application sets:\n\
         #if SHADEROPT_TARGET == {target}\n\
         uniform {ty} {sampler}_size;\n\
         #else\n\
         #define {sampler}_size textureSize({sampler}, 0)\n\
         #endif"
    )
}

/// If the target lacks the call itself, its offset gets no second error.
fn check_gather_offset(module: &Module, call: Value, refusals: &mut Refusals) {
    let is_variable = |&operand: &Value| {
        module.ty(operand) == Type::vector(Scalar::Int, 2)
            && !module.is_constant_expression(operand)
    };
    if module.operands(call).iter().any(is_variable) && calls::lack(module, call).is_none() {
        refusals.require_feature(module[call].span, Feature::VariableGatherOffsets);
    }
}

fn index_problem(module: &Module, access: Value, demand: Allowed) -> Problem {
    let array = module.types.name(module.ty(module.operand(access, 0)));
    let subject = format!("a run-time index into `{array}`");
    let note = match demand {
        Allowed::Counted => format!(
            "it takes only constants and loop counters, and no array of more than {LONGEST_SEARCH} elements is searched"
        ),
        _ => "it takes only a constant here, and the array is too long for a test of each element"
            .to_owned(),
    };
    refusal(module, module[access].span, &subject).note(note)
}

fn loop_problem(module: &Module, span: Span) -> Problem {
    refusal(module, span, "a loop without a known bound")
        .note("WebGL 1 takes only loops that count to a constant; GLSL ES 3.00 takes any")
        .help("write `#pragma shaderopt max_iterations(N)` on the line before it")
}
