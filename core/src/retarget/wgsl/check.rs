//! Reports the stages, types, variables and functions that WebGPU lacks. The passes that follow
//! refuse the few uses of the rest that they cannot rewrite.

use super::refusal;
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Value, VariableId};
use crate::language::wgsl::{self, BuiltInValue, TexelFormat};
use crate::language::{
    BuiltIn, Interpolation, IntrinsicKind, LayoutName, OpaqueClass, Scalar, Stage, Storage, Type,
};
use crate::link::{descriptor, resource_kind};
use crate::opt::exactness::has_precise_part;
use crate::retarget::declarations::interpolation::float_operation_feeding;
use crate::source::Span;

/// Something that WebGPU lacks: the subject of the error, and what to write instead.
type Lack = (String, &'static str);

const LEAVE_IT_OUT: &str = "WebGPU has no counterpart, so put it under an `#if`";

pub fn run(module: &mut Module) -> Vec<Problem> {
    let (module, mut problems) = (&*module, Vec::<Problem>::new());
    let mut refuse = |lack: Option<Lack>, span: Span| {
        let problem = lack.map(|(subject, help)| refusal(&subject, span, help));
        problems
            .extend(problem.filter(|new| problems.iter().all(|old| old.message != new.message)));
    };
    let (stage, main) = (module.target.stage, module[module.main()].span);
    if !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        return vec![refusal(
            &format!("the {stage} stage"),
            main,
            "WebGPU has only vertex, fragment and compute stages",
        )];
    }
    let mut resources: Vec<VariableId> = Vec::new();
    for &value in module.instructions() {
        let span = module[value].span;
        refuse(of_operation(module, value), span);
        refuse(of_precise(module, value), span);
        for &typed in module.operands(value).iter().chain([&value]) {
            match module.op(typed) {
                Op::Variable(id) => {
                    refuse(of_variable(module, id), span);
                    if descriptor(module, id).is_some() && !resources.contains(&id) {
                        refuse(of_shared_binding(module, id, &resources), span);
                        resources.push(id);
                    }
                }
                op if !op.is_place() => refuse(of_type(module, module.ty(typed)), span),
                _ => {}
            }
        }
    }
    for id in module.interface() {
        if module[id].storage == Storage::Output && !module[id].is_builtin() {
            refuse(of_type(module, module[id].ty), module[id].span);
            if is_invariant_varying(module, id)
                && let Some(operation) = float_operation_feeding(module, id)
            {
                let subject = "arithmetic for an `invariant` varying".to_owned();
                let help = "if it may be rounded differently in each pipeline, make only `gl_Position` invariant, and use no `#pragma STDGL invariant(all)`";
                refuse(Some((subject, help)), module[operation].span);
            }
        }
    }
    refuse(of_stage(module), main);
    problems
}

fn of_stage(module: &Module) -> Option<Lack> {
    if module.has_transform_feedback() {
        return Some((
            "transform feedback".to_owned(),
            "write the vertices to a buffer in a compute stage",
        ));
    }
    // Without such effects, nothing can tell when the tests ran.
    let tests_early = module
        .stage_layout(Storage::Input)
        .has(LayoutName::EarlyFragmentTests);
    let is_late_output = |name| {
        module
            .find_builtin(name)
            .is_some_and(|id| module.is_used(id))
    };
    let has_effects = || {
        let effects = module.block_effects(&module[module.main()].body);
        effects.ends
            || effects.writes_memory()
            || is_late_output(BuiltIn::FragDepth)
            || is_late_output(BuiltIn::SampleMask)
    };
    (tests_early && has_effects()).then(|| {
        (
            "`early_fragment_tests`".to_owned(),
            "compare the depth in the shader",
        )
    })
}

fn of_type(module: &Module, ty: Type) -> Option<Lack> {
    let lacks = |scalar| !wgsl::has_scalar(scalar);
    let subject = || format!("a value of type `{}`", module.types.name(ty));
    module.types.contains_scalar(ty, lacks).then(|| {
        (
            subject(),
            "WGSL has only integers of 32 bits, and floats of 16 and 32",
        )
    })
}

/// WGSL lets its compilers regroup and fuse any arithmetic.
fn of_precise(module: &Module, value: Value) -> Option<Lack> {
    let is_precise = match module.op(value) {
        Op::Store(_) => has_precise_part(module, &module[module.root(module.operand(value, 0))]),
        Op::Call(function) => module[function].precise,
        _ => module.is_precise(value),
    };
    is_precise.then(|| {
        (
            "`precise`".to_owned(),
            "if the result may be rounded differently, define `precise` as empty for this target",
        )
    })
}

/// WGSL allows `@invariant` only on the position.
fn is_invariant_varying(module: &Module, id: VariableId) -> bool {
    let members = module.types.fields(module.types.innermost(module[id].ty));
    module.is_varying(id)
        && (module.is_all_invariant()
            || module[id].qualifiers.invariant
            || members.iter().any(|member| member.qualifiers.invariant))
}

fn of_operation(module: &Module, value: Value) -> Option<Lack> {
    use IntrinsicKind::*;
    let Op::Intrinsic(intrinsic) = module.op(value) else {
        return None;
    };
    let first = module.operands(value).first().map(|&it| module.ty(it));
    let help = match intrinsic.kind {
        Texture(_) | Derivative(..) | Demote | Mention | Print | Truncate | Min3 | Max3 | Mid3
        | AddCarry | SubBorrow | MulExtended => return None,
        ControlBarrier if first.is_none() => return None,
        MemoryBarrier(..) if module.target.stage == Stage::Compute => return None,
        Modf | Frexp if first?.scalar() != Some(Scalar::Half) => return None,
        Modf | Frexp => "convert the operand to `float`",
        MemoryAtomic(atomic)
            if !first?.is_float() && module.operand_count(value) == 1 + atomic.operand_count() =>
        {
            return None;
        }
        MemoryAtomic(_) => "WGSL has atomic functions only on `int` and `uint`, and without scopes",
        _ => LEAVE_IT_OUT,
    };
    Some((format!("`{}`", intrinsic.name()), help))
}

fn of_variable(module: &Module, id: VariableId) -> Option<Lack> {
    let (variable, types) = (&module[id], &module.types);
    let lack = |subject: &str, help| Some((subject.to_owned(), help));
    if let Some(name) = variable.builtin {
        let is_known =
            name == BuiltIn::PointSize || BuiltInValue::of(name, variable.storage).is_some();
        return (!is_known).then(|| (format!("`{name}`"), LEAVE_IT_OUT));
    }
    let is_array = matches!(variable.ty, Type::Array(_));
    match types.innermost(variable.ty) {
        _ if variable.is_indexed_by_address() => {
            lack("a buffer reference", "bind the buffer instead")
        }
        Type::Opaque(_) if is_array => lack(
            "an array of textures or samplers",
            "use an array texture, or one variable for each",
        ),
        Type::Opaque(opaque) if !wgsl::has_texture(opaque) => lack(
            &format!("`{}`", opaque.name()),
            "use a 2D texture, or a `buffer` block",
        ),
        Type::Opaque(opaque)
            if opaque.class == OpaqueClass::Image && variable.storage == Storage::Uniform =>
        {
            let has_format = TexelFormat::of(variable.qualifiers.layout.image_format()).is_some();
            lack(
                "an image without a format",
                "state one, as in `layout(rgba8)`",
            )
            .filter(|_| !has_format)
        }
        _ if is_array && resource_kind(module, id).is_some() => {
            lack("an array of blocks", "put the array into one block")
        }
        _ if variable.qualifiers.interpolation == Some(Interpolation::PerVertex) => {
            lack("`pervertexEXT`", LEAVE_IT_OUT)
        }
        // A member of a block matters only if it is used.
        _ if matches!(variable.storage, Storage::Uniform | Storage::Buffer) => None,
        _ => of_type(module, variable.ty),
    }
}

fn of_shared_binding(module: &Module, id: VariableId, earlier: &[VariableId]) -> Option<Lack> {
    let is_shared = earlier
        .iter()
        .any(|&other| descriptor(module, other) == descriptor(module, id));
    is_shared.then(|| {
        (
            "a second variable at one binding".to_owned(),
            "give each its own binding",
        )
    })
}
