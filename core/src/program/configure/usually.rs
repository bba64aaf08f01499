//! Checks the option `usually`, and notes the value that it gives each uniform of each stage. The
//! pass [`usually`](crate::usually) then uses those values for the second program.

use crate::UsualUniform;
use crate::artifacts::UsualPart;
use crate::diagnostic::{Problem, nearest};
use crate::ir::{Bits, Module, VariableId};
use crate::language::{Api, Scalar, Stage, Storage};
use crate::link::{Modules, descriptor, shared_uniforms};
use crate::lower::Given;
use crate::program::passes::Program;
use crate::reflect::{self, member_prefix};
use crate::report::UsualOutcome;
use crate::usually::{part_type, path_to};

pub fn note(program: &mut Program) {
    let (request, errors) = (program.request, &mut program.problems.errors);
    if !request.options.specializes() {
        return;
    }
    let listed = request.options.usual_uniforms();
    let names = listed.iter().map(|it| resolve(&it.name, program.modules));
    let names = Vec::from_iter(names);
    for id in program.modules.handles() {
        let (module, artifacts) = program.modules.edit(id);
        for uniform in uniforms(module) {
            for (entry, name) in listed.iter().zip(&names) {
                match stated(module, uniform, name, entry) {
                    Some(Ok(part)) => artifacts.usual.parts.push(part),
                    Some(Err(problem)) => errors.push(problem),
                    None => {}
                }
            }
        }
        let stage = module.target.stage;
        artifacts.usual.feeds_later_position = matches!(stage, Stage::TessControl | Stage::Task)
            || request.stage_list().any(|later| {
                stage < later && matches!(later, Stage::TessEvaluation | Stage::Geometry)
            });
    }
    if request.options.usually_defaults {
        add_defaults(program.modules);
    }
    let modules = &*program.modules;
    let parts = || {
        modules
            .handles()
            .flat_map(|id| &modules.artifacts(id).usual.parts)
    };
    let is_missing =
        |entry: &&UsualUniform| !entry.is_optional && parts().all(|it| it.name != entry.name);
    if errors.is_empty() {
        let missing = listed.into_iter().filter(is_missing);
        errors.extend(missing.map(|entry| undeclared(&entry.name, modules)));
    }
}

fn uniforms(module: &Module) -> Vec<VariableId> {
    let mut uniforms = module.interface();
    uniforms.retain(|&id| module[id].storage == Storage::Uniform && !module[id].is_builtin());
    uniforms
}

/// Whether the application can compare a value of this type with the usual one.
fn is_comparable(scalar: Scalar) -> bool {
    use Scalar::{Bool, Double, Float, Int, Uint};
    matches!(scalar, Bool | Int | Uint | Float | Double)
}

/// The name that this target has for what the author calls `name`.
///
/// OpenGL joins the blocks that share a binding, and Vulkan does not. So if the vertex stage calls a block
/// `Near` and the fragment stage calls it `Far`, a member may be `Near.haze` for OpenGL and `Far.haze` for
/// Vulkan. Either name must serve both, as one option serves all targets.
fn resolve(name: &str, modules: &Modules) -> String {
    let is_declared = |name: &str| {
        modules.iter().any(|(_, module)| {
            let mut uniforms = uniforms(module).into_iter();
            uniforms.any(|uniform| path_to(module, uniform, name).is_some())
        })
    };
    if is_declared(name) {
        return name.to_owned();
    }
    let renamed = modules
        .handles()
        .flat_map(|id| modules.artifacts(id).usual.aliases.clone());
    let mut candidates = renamed
        .chain(joined_names(modules))
        .filter_map(|(alias, declared)| {
            let rest = name.strip_prefix(&alias)?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then(|| declared + rest)
        });
    candidates
        .find(|it| is_declared(it))
        .unwrap_or_else(|| name.to_owned())
}

/// For each member of a block that shares its binding with another on Vulkan, the name that it has if it
/// joins that other block, and the name that it has now.
fn joined_names(modules: &Modules) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    for (_, module) in modules
        .iter()
        .filter(|it| it.1.target.runs_on == Api::Vulkan)
    {
        blocks.extend(uniforms(module).into_iter().filter_map(|id| {
            let block = module.types.block(module[id].ty)?;
            Some((descriptor(module, id)?, block, !module[id].name.is_empty()))
        }));
    }
    let mut names = Vec::new();
    for &(place, block, is_named) in &blocks {
        let prefix = member_prefix(&block.name, is_named);
        for (_, other, _) in blocks.iter().filter(|other| other.0 == place) {
            names.extend(block.fields.iter().map(|field| {
                (
                    format!("{}.{}", other.name, field.name),
                    format!("{prefix}{}", field.name),
                )
            }));
        }
    }
    names
}

/// The part of `uniform` that is called `name`, if there is one, with the value of `entry`.
fn stated(
    module: &mut Module,
    uniform: VariableId,
    name: &str,
    entry: &UsualUniform,
) -> Option<Result<UsualPart, Problem>> {
    let path = path_to(module, uniform, name)?;
    let (ty, span) = (part_type(module, uniform, &path), module[uniform].span);
    if !ty.shape().is_some_and(|shape| is_comparable(shape.scalar)) {
        let (name, type_name) = (&entry.name, module.types.name(ty));
        let message = format!("`usually` cannot give `{name}` a value, as it is a `{type_name}`");
        let problem = Problem::error(message).at(span);
        return Some(Err(if ty.is_aggregate() {
            let first = module.types.part_name(name, ty, 0);
            problem.help(format!("name its parts one by one, such as \"{first}\""))
        } else {
            problem.note("it must be made of `bool`, `int`, `uint`, `float` or `double`")
        }));
    }
    let given = Given {
        option: "usually",
        name: &entry.name,
        text: &entry.value,
    };
    Some(given.value(module, ty, span).map(|value| UsualPart {
        name: entry.name.clone(),
        variable: uniform,
        path,
        bits: module.constant(value).unwrap_or_default().to_vec(),
        outcome: UsualOutcome::Unread,
    }))
}

/// Gives its initializer to each uniform of which the option names no part.
fn add_defaults(modules: &mut Modules) {
    for id in modules.handles() {
        let module = &modules[id];
        let (mut parts, named) = (Vec::new(), &modules.artifacts(id).usual.parts);
        for uniform in uniforms(module) {
            let bits = initializer(module, uniform).or_else(|| {
                (modules.iter()).find_map(|(_, other)| initializer_in(other, module, uniform))
            });
            let is_named = named.iter().any(|part| part.variable == uniform);
            parts.extend(bits.filter(|_| !is_named).map(|bits| UsualPart {
                name: module[uniform].name.to_string(),
                variable: uniform,
                path: Vec::new(),
                bits: bits.to_vec(),
                outcome: UsualOutcome::Unread,
            }));
        }
        modules.edit(id).1.usual.parts.extend(parts);
    }
}

fn initializer(module: &Module, uniform: VariableId) -> Option<&[Bits]> {
    let (types, variable) = (&module.types, &module[uniform]);
    let bits = module.constant(variable.initializer?)?;
    (!types.contains_scalar(variable.ty, |scalar| !is_comparable(scalar))).then_some(bits)
}

/// The initializer that the `other` stage gives to a `uniform` of `module`. In GLSL, one stage may
/// state it for all.
fn initializer_in<'m>(
    other: &'m Module,
    module: &Module,
    uniform: VariableId,
) -> Option<&'m [Bits]> {
    let pairs = shared_uniforms(other, module);
    let &[twin, _] = pairs.iter().find(|pair| pair[1] == uniform)?;
    let (types, ty) = (&module.types, module[uniform].ty);
    let bits = initializer(other, twin)?;
    let is_alike = other.types.name(other[twin].ty) == types.name(ty);
    (is_alike && types.components(ty) == Some(bits.len())).then_some(bits)
}

fn undeclared(name: &str, modules: &Modules) -> Problem {
    let mut known = Vec::new();
    for (_, module) in modules.iter() {
        for uniform in uniforms(module) {
            let variable = &module[uniform];
            let Some(block) = module.types.block(variable.ty) else {
                let parts = reflect::flatten(&module.types, variable, true);
                known.extend(parts.into_iter().map(|part| part.name));
                continue;
            };
            let prefix = member_prefix(&block.name, !variable.name.is_empty());
            known.extend(block.fields.iter().map(|it| format!("{prefix}{}", it.name)));
        }
    }
    // An author is likely to write a member as the source does, or without its block.
    let last_word = |name: &'_ str| name.rsplit('.').next().map(str::to_owned);
    let mut names = known.iter().map(String::as_str);
    let similar = nearest(name, names.clone());
    let similar = similar.or_else(|| names.find(|known| last_word(known) == last_word(name)));
    let problem = Problem::error(format!("`usually` names `{name}`, which no stage declares"));
    match similar {
        Some(similar) => problem.help(format!("did you mean `{similar}`?")),
        None => problem.note("it must be a uniform, or a member of a uniform block"),
    }
}
