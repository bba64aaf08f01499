//! Names each place as the next stage or the application identifies it: by its location, its draw
//! buffer or its GLSL name.
//!
//! Translation does not change these names. For example, it may replace an output's
//! `layout(location = 1)` by a [`Duty::BindOutput`], which asks the application to bind that
//! location. The output is `color 1` either way.

use super::World;
use crate::Duty;
use crate::ir::{Module, VariableId};
use crate::language::{BuiltIn, Extension, LayoutName, Stage, Storage, Type};

/// The steps from a variable down to a place. Each is the type of an aggregate and an index into it.
type Path = [(Type, u32)];

/// The name of a place, without the array indices among the first `skipped` steps of `path`. A
/// geometry stage reads `uv[2].x` with `skipped` = 1, as the previous stage wrote it without the
/// index of the vertex.
pub fn name(module: &Module, world: &World, id: VariableId, path: &Path, skipped: usize) -> String {
    let (mut name, path) = match color(module, world, id) {
        Some((kind, first)) => match path {
            [(Type::Array(_), index), rest @ ..] => (format!("{kind} {}", first + index), rest),
            _ => (format!("{kind} {first}"), path),
        },
        None => (root_name(module, world, id), path),
    };
    let mut steps: Vec<_> = path.iter().enumerate().collect();
    // `gl_in[2].gl_Position` is called `gl_Position[2]`, which is what it becomes for SPIR-V.
    if module[id].is_builtin() && name.is_empty() && matches!(path, [(Type::Array(_), _), _, ..]) {
        steps.swap(0, 1);
    }
    for (position, &(ty, index)) in steps {
        match module.types.fields(ty).get(index as usize) {
            Some(field) if name.is_empty() => name += &field.name,
            Some(field) => name.extend([".", &field.name]),
            None if position >= skipped => name.extend(["[", &index.to_string(), "]"]),
            None => {}
        }
    }
    name
}

fn root_name(module: &Module, world: &World, id: VariableId) -> String {
    let variable = &module[id];
    let has_partner = match variable.storage {
        Storage::Input => !world.vertices.is_empty(),
        storage => storage == Storage::Output,
    };
    if has_partner && let Some(location) = variable.layout_value(LayoutName::Location) {
        return format!("location {location}");
    }
    let has_global_members = variable.name.is_empty() && variable.storage == Storage::Uniform;
    match module.types.block(variable.ty) {
        Some(_) if variable.is_builtin() || has_global_members => String::new(),
        Some(block) => block.name.to_string(),
        None => match variable.builtin.map(BuiltIn::synonyms) {
            Some([first, ..]) => first.to_string(),
            _ => variable.name.to_string(),
        },
    }
}

/// For a colour output, which of the two colours of dual-source blending it is, and its first draw buffer.
fn color(module: &Module, world: &World, id: VariableId) -> Option<(&'static str, u32)> {
    const KINDS: [&str; 2] = ["color", "second color"];
    let variable = &module[id];
    match (variable.builtin, variable.storage) {
        _ if module.target.stage != Stage::Fragment => return None,
        (Some(BuiltIn::FragColor | BuiltIn::FragData | BuiltIn::LastFragData), _) => {
            return Some((KINDS[0], 0));
        }
        (Some(BuiltIn::SecondaryFragColorEXT | BuiltIn::SecondaryFragDataEXT), _) => {
            return Some((KINDS[1], 0));
        }
        (_, Storage::Output | Storage::Framebuffer) => {}
        _ => return None,
    }
    let bound = world.artifacts.duties.iter().find_map(|duty| match duty {
        Duty::BindOutput {
            name,
            location,
            index,
        } if variable.name == name => Some((KINDS[*index as usize], *location)),
        _ => None,
    });
    bound.or_else(|| {
        let mut colors = module.color_locations().into_iter();
        let (_, location) = colors.find(|&(output, _)| output == id)?;
        let index = variable.layout_value(LayoutName::Index).unwrap_or(0);
        Some((KINDS[index as usize], location))
    })
}

/// Whether the stage enables multiple render targets and writes `gl_FragColor`, which then goes to all.
pub fn broadcasts_color(module: &Module) -> bool {
    let source = module.origin.as_ref().unwrap_or(&module.target);
    source.enabled.contains(Extension::DrawBuffers)
        && (module.find_builtin(BuiltIn::FragColor)).is_some_and(|id| module.is_used(id))
}

/// For a component of the first draw buffer, the same component of each of the seven others.
pub fn in_other_buffers(name: &str) -> impl Iterator<Item = String> {
    let component = name.strip_prefix("color 0");
    (1..8).filter_map(move |buffer| Some(format!("color {buffer}{}", component?)))
}

/// Whether this float attribute was an integer in the source, so that it only gets whole numbers.
pub fn holds_integers(module: &Module, world: &World, id: VariableId) -> bool {
    let is_fed =
        |duty: &Duty| matches!(duty, Duty::FeedAsFloats { name } if module[id].name == name);
    module.target.stage == Stage::Vertex && world.artifacts.duties.iter().any(is_fed)
}

/// The output that a fragment stage's built-in colour comes from: `gl_FrontColor[0]` for `gl_Color[0]`.
pub fn front_color(name: &str) -> Option<String> {
    let rest = name.strip_prefix("gl_")?;
    (rest.starts_with("Color") || rest.starts_with("SecondaryColor"))
        .then(|| format!("gl_Front{rest}"))
}

/// Whether this is a built-in output that only passes a value on, as a varying of the author's does.
pub fn is_legacy_varying(name: &str) -> bool {
    let prefixes = [
        "gl_FrontColor",
        "gl_FrontSecondaryColor",
        "gl_Back",
        "gl_TexCoord",
        "gl_Fog",
    ];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}
