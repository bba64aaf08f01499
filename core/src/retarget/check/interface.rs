//! Checks the stage, and the declarations and built-in variables that its code uses.

use super::{Refusals, refusal};
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{Global, Module, Op, Value, VariableId};
use crate::language::{
    BuiltIn, Feature, Field, Layout, Length, Name, OpaqueClass, Qualifiers, Scalar, Site, Stage,
    Storage, Type,
};
use crate::link::outer_name;
use crate::source::Span;

/// Whether the target has the stage at all. Without it, any other error would be noise.
pub fn check_stage(module: &Module, refusals: &mut Refusals) -> bool {
    let needs = Feature::of_stage(module.target.stage);
    if let Some(feature) = needs {
        refusals.require_feature(module[module.main()].span, feature);
    }
    needs.is_none_or(|feature| module.target.accepts(feature))
}

pub fn check(module: &Module, artifacts: &Artifacts, refusals: &mut Refusals) {
    let mut is_checked: Table<VariableId, bool> = Table::default();
    for &value in module.instructions() {
        let span = module[value].span;
        for &operand in module.operands(value) {
            if let Op::Variable(id) = module.op(operand) {
                if !std::mem::replace(&mut is_checked[id], true) {
                    check_variable(module, id, span, refusals);
                }
            } else if module.is_floating(operand) {
                check_limits(module, operand, span, refusals);
            }
        }
        check_per_vertex_member(module, value, refusals);
    }
    if let Some(id) = artifacts.sample_rate {
        let span = module[id].first_use.unwrap_or(module[module.main()].span);
        check_variable(module, id, span, refusals);
    }
    for global in &module.globals {
        check_global(module, global, refusals);
    }
}

fn check_global(module: &Module, global: &Global, refusals: &mut Refusals) {
    match global {
        Global::Layout(Storage::Input, layout, span) => {
            check_layout(module, layout, Site::Inputs, *span, refusals)
        }
        Global::Layout(Storage::Output, layout, span) => {
            check_layout(module, layout, Site::Outputs, *span, refusals)
        }
        Global::Variable(id) if module[*id].keep || module[*id].is(BuiltIn::PerVertex) => {
            check_variable(module, *id, module[*id].span, refusals)
        }
        _ => {}
    }
}

pub fn check_variable(module: &Module, id: VariableId, span: Span, refusals: &mut Refusals) {
    let variable = &module[id];
    if let Some(initializer) = variable.initializer {
        check_limits(module, initializer, span, refusals);
    }
    if let Some(name) = variable.builtin {
        return check_builtin(module, id, name, span, refusals);
    }
    check_length(module, variable.ty, span, refusals);
    if matches!(
        variable.storage,
        Storage::Local | Storage::Parameter(_) | Storage::Private
    ) {
        return;
    }
    let before = refusals.count();
    check_storage(module, id, span, refusals);
    if refusals.count() == before && refusals.require_type(span, variable.ty) {
        let (site, member_site) = module.layout_sites(id);
        check_qualifiers(&variable.qualifiers, span, refusals);
        check_layout(module, &variable.qualifiers.layout, site, span, refusals);
        let block = module.types.block(variable.ty);
        for Field { qualifiers, .. } in block.iter().flat_map(|block| &block.fields) {
            check_qualifiers(qualifiers, span, refusals);
            check_layout(module, &qualifiers.layout, member_site, span, refusals);
        }
        check_names(module, id, refusals);
    }
    refusals.label_since(before, variable.span, "declared here");
}

fn check_builtin(
    module: &Module,
    id: VariableId,
    name: BuiltIn,
    span: Span,
    refusals: &mut Refusals,
) {
    let variable = &module[id];

    if module.types.block(variable.ty).is_some() {
        if module.interface().contains(&id) {
            refusals.require_feature(span, Feature::IoBlocks);
            refusals.require_feature(span, Feature::SeparablePrograms);
        }
        return;
    }
    if !module.target.keeps_variable(name) {
        return refuse_builtin(module, name, span, refusals);
    }
    check_qualifiers(&variable.qualifiers, span, refusals);
    if module.interface().contains(&id)
        && let Some(needs) = name.redeclarable()
    {
        refusals.require(variable.span, &format!("declaring `{name}` again"), needs);
    }
}

fn refuse_builtin(module: &Module, name: BuiltIn, span: Span, refusals: &mut Refusals) {
    // A built-in can have several rows. The one that the source used gives the most fitting
    // message.
    let origin = module.origin.as_ref().unwrap_or(&module.target);
    let in_source = name.find(origin).map(|row| &row.availability);
    let needs = in_source.or(name.elsewhere(origin.stage));
    let needs = match needs {
        Some(needs) if !module.target.has(needs) => needs,
        _ => Feature::Deprecated.availability(),
    };
    refusals.lacks(span, &format!("`{name}`"), needs);
}

fn check_per_vertex_member(module: &Module, value: Value, refusals: &mut Refusals) {
    if let Op::FieldPlace(index) = module.op(value)
        && let Some(block) = module.types.block(module.ty(module.operand(value, 0)))
        && let Some(name) = block.fields[index as usize].builtin()
        && !module.target.keeps_per_vertex_member(name)
    {
        refuse_builtin(module, name, module[value].span, refusals);
    }
}

fn check_limits(module: &Module, value: Value, span: Span, refusals: &mut Refusals) {
    match module.op(value) {
        Op::Limit(name) if !module.target.keeps_variable(name) => {
            refuse_builtin(module, name, span, refusals);
        }
        _ => {}
    }
    for &operand in module.operands(value) {
        check_limits(module, operand, span, refusals);
    }
}

/// Checks that the target has the `gl_Max*` constants in the length of an array.
fn check_length(module: &Module, ty: Type, span: Span, refusals: &mut Refusals) {
    let Type::Array(array) = ty else {
        return;
    };
    let array = &module.types.arrays[array];
    if let Length::Symbolic(expression) = &array.length {
        for name in expression.limits() {
            if !module.target.keeps_variable(name) {
                refuse_builtin(module, name, span, refusals);
            }
        }
    }
    check_length(module, array.element, span, refusals);
}

fn check_storage(module: &Module, id: VariableId, span: Span, refusals: &mut Refusals) {
    let (variable, types) = (&module[id], &module.types);
    let element = types.innermost(variable.ty);
    match variable.storage {
        Storage::Buffer => refusals.require_word(span, "buffer"),
        Storage::PixelLocal(_) => refusals.require_word(span, "__pixel_localEXT"),
        Storage::Uniform if matches!(element, Type::Subroutine(_)) => {
            refusals.require_word(span, "subroutine");
        }
        Storage::Uniform if types.is_opaque(element, OpaqueClass::Image) => {
            check_image(module, &variable.qualifiers, span, refusals);
        }
        Storage::Uniform if variable.initializer.is_some() => {
            refusals.require_feature(span, Feature::UniformInitializers);
        }
        Storage::Input | Storage::Output | Storage::Framebuffer => {
            if let Some(feature) = lacking_transfer(module, id) {
                let subject = match feature {
                    Feature::InOutGlobals => "this kind of colour output",
                    _ => feature.description(),
                };
                refusals.lacks(span, subject, feature.availability());
            }
        }
        _ => {}
    }
}

fn lacking_transfer(module: &Module, id: VariableId) -> Option<Feature> {
    let (variable, types) = (&module[id], &module.types);
    let is_attribute = variable.storage == Storage::Input && module.target.stage == Stage::Vertex;
    let is_color = variable.storage != Storage::Input && module.target.stage == Stage::Fragment;
    let has = |test| types.contains_scalar(variable.ty, test);
    let needs = [
        (Feature::IntegerVaryings, has(Scalar::is_integer)),
        (
            Feature::ArrayAttributes,
            is_attribute && variable.ty.is_aggregate(),
        ),
        (
            Feature::DoubleAttributes,
            is_attribute && has(|scalar| scalar == Scalar::Double),
        ),
        (
            Feature::FramebufferOutputs,
            variable.storage == Storage::Framebuffer,
        ),
        (Feature::InOutGlobals, is_color),
    ];
    let mut needs = needs.into_iter().filter(|&(_, is_needed)| is_needed);
    match needs.find(|&(feature, _)| !module.target.accepts(feature)) {
        Some((feature, _)) => Some(feature),
        None if module.is_varying(id) => module.lacking_shape(id),
        None => None,
    }
}

/// ES §4.4.7 and 4.10: every image has a format, and few formats are both read and written.
fn check_image(module: &Module, qualifiers: &Qualifiers, span: Span, refusals: &mut Refusals) {
    let is_one_way = qualifiers.memory.readonly || qualifiers.memory.writeonly;
    match qualifiers.layout.image_format() {
        _ if !module.target.has_keyword("image2D") => {}
        None => {
            refusals.require_feature(span, Feature::UnformattedImages);
            if !qualifiers.memory.writeonly && !module.target.version.is_es() {
                refusals.require_feature(span, Feature::UnformattedImageLoads);
            }
        }
        Some(_) if !qualifiers.layout.has_one_word_format() && !is_one_way => {
            refusals.require_feature(span, Feature::WideImagesBothWays);
        }
        Some(_) => {}
    }
}

fn check_qualifiers(qualifiers: &Qualifiers, span: Span, refusals: &mut Refusals) {
    let words = [
        qualifiers.interpolation.map(|word| word.keyword()),
        qualifiers.sampling.map(|word| word.keyword()),
        qualifiers.invariant.then_some("invariant"),
        qualifiers.precise.then_some("precise"),
    ];
    for word in words.into_iter().flatten() {
        refusals.require_word(span, word);
    }
}

fn check_layout(module: &Module, layout: &Layout, site: Site, span: Span, refusals: &mut Refusals) {
    for item in &layout.0 {
        if let Some(needs) = item.name.availability(site, module.target.stage)
            && !module.keeps(needs)
        {
            refusals.lacks(span, &format!("this `layout({})`", item.name), needs);
        }
    }
}

/// Refuses reserved names. The pass `reserved-names` has renamed all but those that the application
/// uses.
fn check_names(module: &Module, id: VariableId, refusals: &mut Refusals) {
    let (variable, target) = (&module[id], &module.target);
    let mut names = module.global_names(id);
    names.push(outer_name(module, id).clone());
    names.retain(|name| target.reserves(name) || target.reserves_globally(name));
    names.extend(reserved_field(module, variable.ty));
    for name in names {
        let problem = refusal(module, variable.span, &format!("the name `{name}`"));
        let cause = match target.longest_name() {
            Some(limit) if name.len() > limit => format!("allows only {limit} characters"),
            _ => "reserves it".to_owned(),
        };
        let note =
            format!("that version {cause}, and the application would not find it under another");
        refusals.push(
            problem
                .note(note)
                .help("rename it, here and in the application"),
        );
    }
}

fn reserved_field(module: &Module, ty: Type) -> Option<Name> {
    let mut fields = module.types.fields(module.types.innermost(ty)).iter();
    fields.find_map(|field| {
        let reserved = module
            .target
            .reserves(&field.name)
            .then(|| field.name.clone());
        reserved.or_else(|| reserved_field(module, field.ty))
    })
}
