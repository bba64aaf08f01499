//! Adjusts precisions to the target. It is legal because a precision is only a minimum.
//!
//! A desktop target computes everything in `highp`, so all precisions are dropped. For an ES
//! target, a uniform must have one precision in all stages, so it gets the highest that it has in
//! any.
//!
//! A built-in variable gets the precision that the target declares for it. In ES 1.00, the printer
//! then sees that `gl_FragCoord` is only `mediump`, and copies it to a `highp` variable where
//! needed.

use crate::arena::Map;
use crate::ir::{Module, Op};
use crate::language::{Api, Fact, Precision, Storage, Target, Type, Version};
use crate::link::{Boundary, Modules, outer_name};
use crate::opt::Settings;

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    // The uniforms of an ES 1.00 source match already, and raising them would defeat its fallback
    // for drivers without `highp`.
    let must_match = |module: &Module| {
        let has_fallback = |origin: &Target| origin.version.has(Fact::OptionalHighp);
        module.target.version.is_es() && !module.origin.as_ref().is_some_and(has_fallback)
    };
    if modules.iter().any(|(_, module)| must_match(module)) {
        match_uniforms(modules, boundaries);
    }
    for id in modules.handles() {
        let module = &mut modules[id];
        if module.target.version.is_es() {
            lower_builtins(module);
        } else {
            drop_all(module);
        }
    }
}

/// Gives each uniform the highest precision that it has in any stage. ES demands that they agree,
/// while desktop GLSL and Vulkan do not.
pub fn match_uniforms(modules: &mut Modules, _: &[Boundary]) {
    let mut highest: Map<String, Precision> = Map::default();
    // The modules are visited twice, so that the first stages also get what the later ones have.
    for id in modules.handles().chain(modules.handles()) {
        raise_uniforms(&mut modules[id], &mut highest);
    }
}

fn raise_uniforms(module: &mut Module, highest: &mut Map<String, Precision>) {
    let mut raise = |name: String, precision: &mut Precision| {
        let known = highest.get_or_default(name);
        *known = Precision::max(*known, *precision);
        *precision = *known;
    };
    let mut structs = Vec::new();
    for id in module.interface() {
        if matches!(module[id].storage, Storage::Uniform | Storage::Buffer) {
            let name = outer_name(module, id).to_string();
            let ty = module.types.innermost(module[id].ty);
            if matches!(ty, Type::Struct(_)) {
                structs.push(ty);
            } else {
                raise(name, &mut module[id].qualifiers.precision);
            }
        }
    }
    let mut next = 0;
    while let Some(&Type::Struct(id)) = structs.get(next) {
        next += 1;
        for position in 0..module.types.structs[id].fields.len() {
            let inner = module
                .types
                .innermost(module.types.structs[id].fields[position].ty);
            if matches!(inner, Type::Struct(_)) && !structs.contains(&inner) {
                structs.push(inner);
            }
            let definition = &mut module.types.structs[id];
            let field = &mut definition.fields[position];
            raise(
                format!("{}.{}", definition.name, field.name),
                &mut field.qualifiers.precision,
            );
        }
    }
}

fn lower_builtins(module: &mut Module) {
    let redeclared = module.interface();
    for id in module.variables.handles() {
        if let Some(builtin) = module[id]
            .builtin
            .and_then(|name| name.find(&module.target))
            && !redeclared.contains(&id)
        {
            let precision = &mut module[id].qualifiers.precision;
            *precision = builtin.precision.min(*precision);
            module.place_of(id);
        }
    }
    for value in module.instructions().to_vec() {
        if matches!(module.op(value), Op::Load | Op::ElementPlace) {
            let place = module.operand(value, 0);
            if module[module.root(place)].is_builtin() {
                module[value].precision = module[value].precision.min(module[place].precision);
            }
        }
    }
}

/// Desktop OpenGL ignores the precisions that a desktop source states, and so may the optimizer.
///
/// With a target, `highp` alone is left for [`run`] to drop. One optimized module can then serve
/// both desktop and ES targets.
pub fn drop_ignored(module: &mut Module, settings: &Settings) -> bool {
    if settings.api() == Api::OpenGl
        && !module.target.version.is_es()
        && (settings.target.is_none() || has_reduced_precision(module))
        && !settings.ask_final_version(module, Version::is_es)
    {
        drop_all(module);
    }
    false
}

fn has_reduced_precision(module: &Module) -> bool {
    let structs = module.types.structs.iter();
    let fields = structs.flat_map(|(_, declared)| &declared.fields);
    (module.variables.iter().map(|it| it.1.qualifiers.precision))
        .chain(module.functions.iter().map(|it| it.1.precision))
        .chain(fields.map(|field| field.qualifiers.precision))
        .any(Precision::is_reduced)
}

pub fn drop_all(module: &mut Module) {
    for id in module.variables.handles() {
        module[id].qualifiers.precision = Precision::None;
    }
    for id in module.functions.handles() {
        module[id].precision = Precision::None;
    }
    for id in module.types.structs.handles() {
        for field in &mut module.types.structs[id].fields {
            field.qualifiers.precision = Precision::None;
        }
    }
    for value in module.values() {
        module[value].precision = Precision::None;
    }
}
