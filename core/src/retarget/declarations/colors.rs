//! Converts the colour outputs of a fragment stage to the target's form: either `gl_FragColor` and
//! `gl_FragData`, or declared outputs.
//!
//! It is legal because each colour still goes to the same draw buffer. The exception is that
//! `gl_FragColor` goes to all draw buffers, and a declared output to only one. If the source enables
//! multiple render targets, the colour is copied to an output for each buffer. Otherwise the application
//! gets the duty `BroadcastColor`, so that the usual shader with one draw buffer pays nothing.

use super::fresh::FreshNames;
use crate::Duty;
use crate::artifacts::Artifacts;
use crate::diagnostic::{Lint, Problem};
use crate::ir::{Builder, Mask, Module, Op, Value, Variable, VariableId};
use crate::language::{
    Api, BuiltIn, Extension, Feature, LayoutItem, LayoutName, Length, Math, Precision, Scalar,
    Stage, Storage, Type,
};
use crate::link::{Boundary, Modules, edit};
use crate::opt::Settings;

const COLOR: Type = Type::vector(Scalar::Float, 4);
const LAST_COLORS: BuiltIn = BuiltIn::LastFragData;

/// No known driver has more draw buffers than this. Since 3.0, no desktop driver may have fewer.
const MOST_DRAW_BUFFERS: i32 = 8;
/// ES 3 guarantees this many.
const LEAST_DRAW_BUFFERS_IN_ES: i32 = 4;

/// The single colour and the array of colours, for each `index` of dual-source blending.
const BUILTINS: [[BuiltIn; 2]; 2] = [
    [BuiltIn::FragColor, BuiltIn::FragData],
    [
        BuiltIn::SecondaryFragColorEXT,
        BuiltIn::SecondaryFragDataEXT,
    ],
];
const DECLARED: [[&str; 2]; 2] = [
    ["fragColor", "fragData"],
    ["secondaryColor", "secondaryData"],
];

/// Notes the colours that the source writes, so that each is declared even if the optimizer removes its
/// stores. WebGPU refuses a pipeline with a colour target for which the stage has no output.
pub fn note(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    for &builtin in BUILTINS.as_flattened() {
        if let Some(id) = module.find_builtin(builtin)
            && module.is_used(id)
        {
            let count = used_length(module, [Some(id), None]).unwrap_or(1);
            artifacts.colors.push((id, count));
        }
    }
    false
}

pub fn run(modules: &mut Modules, _: &[Boundary]) {
    let mut names = FreshNames::new(modules);
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        if module.target.stage != Stage::Fragment {
            continue;
        }
        if !module.keeps_feature(Feature::InOutGlobals) {
            locate(module, artifacts);
            use_builtins(module);
        } else if !module.target.keeps_variable(BuiltIn::FragColor) {
            declare_outputs(module, artifacts, &mut names);
        }
        if !module.target.accepts(Feature::OutputsBoundByHost) {
            locate(module, artifacts);
        }
        enable_draw_buffers(module);
    }
}

fn declare_outputs(module: &mut Module, artifacts: &mut Artifacts, names: &mut FreshNames) {
    let last = module
        .find_builtin(LAST_COLORS)
        .filter(|&id| module.is_used(id));
    for (index, (builtins, declared)) in (0..).zip(BUILTINS.iter().zip(DECLARED)) {
        for (&builtin, name) in builtins.iter().zip(declared) {
            let Some(id) = module.find_builtin(builtin) else {
                continue;
            };
            let noted = artifacts
                .colors
                .iter()
                .find(|&&(color, _)| color == id)
                .map(|&(_, count)| count);
            if noted.is_none() && !module.is_used(id) {
                continue;
            }
            if builtin == BuiltIn::FragColor && expects_several_buffers(module) {
                if module.target.api == Api::OpenGl && last.is_none() {
                    broadcast(module, id, names);
                    artifacts
                        .duties
                        .retain(|duty| *duty != Duty::BroadcastColor);
                    continue;
                }
                artifacts.losses.push(lost_broadcast(module, id));
            }
            if module[id].ty != COLOR
                && let Some(count) = used_length(module, [Some(id), last])
            {
                let count = count.max(noted.unwrap_or(0));
                let ty = module.types.array(COLOR, Length::Known(count));
                module.set_variable_type(id, ty);
            }
            module.adopt(id, names.of(name));
            let layout = &mut module[id].qualifiers.layout.0;
            layout.push(LayoutItem::new(LayoutName::Location, Some(0)));
            if index > 0 {
                layout.push(LayoutItem::new(LayoutName::Index, Some(index)));
            } else if let Some(last) = last {
                fetch_through(module, id, last);
            }
        }
    }
}

/// One more than the highest index into some arrays, if all are constants.
fn used_length(module: &Module, arrays: [Option<VariableId>; 2]) -> Option<u32> {
    let mut length = 1;
    for array in arrays.into_iter().flatten() {
        let highest = module.fixed_elements(array)?.last().copied();
        length = length.max(highest.unwrap_or(0) + 1);
    }
    Some(length)
}

/// Whether the source enables multiple render targets. Dual-source blending allows only one.
fn expects_several_buffers(module: &Module) -> bool {
    let secondary = module.find_builtin(BuiltIn::SecondaryFragColorEXT);
    let origin = module.origin.as_ref();
    origin.is_some_and(|origin| origin.enabled.contains(Extension::DrawBuffers))
        && !secondary.is_some_and(|id| module.is_used(id))
}

/// Replaces `gl_FragColor` by an output for each draw buffer.
///
/// ES allows only constant indices, so there can be no loop. An index that the driver may lack is
/// written as `min(4, gl_MaxDrawBuffers - 1)`, which is a constant expression.
fn broadcast(module: &mut Module, color: VariableId, names: &mut FreshNames) {
    let length = Length::of_limit(BuiltIn::MaxDrawBuffers, &module.target);
    let ty = module.types.array(COLOR, length);
    let outputs = module.variables.push(Variable {
        ty,
        ..module[color].clone()
    });
    module.retire(color);
    module.adopt(outputs, names.of(DECLARED[0][1]));
    let location = LayoutItem::new(LayoutName::Location, Some(0));
    module[outputs].qualifiers.layout.0.push(location);
    let is_es = module.target.version.is_es();
    edit::before_emit_points(module, &mut |b| {
        let (value, array) = (b.load_variable(color), b.place_of(outputs));
        for buffer in 0..MOST_DRAW_BUFFERS {
            let mut index = b.int(buffer);
            if is_es && buffer >= LEAST_DRAW_BUFFERS_IN_ES {
                let count = b.leaf(Op::Limit(BuiltIn::MaxDrawBuffers), Type::INT);
                let one = b.int(1);
                let last = b.math(Math::Sub, &[count, one], Precision::None);
                index = b.math(Math::Min, &[index, last], Precision::None);
            }
            let place = b.element(array, index);
            b.store(place, value);
        }
    });
}

fn lost_broadcast(module: &Module, color: VariableId) -> Problem {
    Problem::error("`gl_FragColor` would go to the first draw buffer only")
        .at(module[color].first_write.unwrap_or(module[color].span))
        .note("the source enables multiple render targets, and so sends it to all of them")
        .help("write the elements of `gl_FragData` that you want to fill")
}

/// Replaces `gl_LastFragData` by making the colour `inout`, and copying it at the start of `main`.
fn fetch_through(module: &mut Module, color: VariableId, last: VariableId) {
    let count = match module[color].ty {
        COLOR => Some(1),
        array => module.types.part_count(array),
    };
    let (Some(count), Some(fetched)) = (count, used_length(module, [Some(last), None])) else {
        return;
    };
    if fetched > count {
        return;
    }
    let coherence = std::mem::take(&mut module[last].qualifiers.layout.0);
    module[color].qualifiers.layout.0.extend(coherence);
    module.set_storage(color, Storage::Framebuffer);
    let ty = module.types.array(COLOR, Length::Known(count));
    module.set_variable_type(last, ty);
    module.retire(last);
    module.prepend(|b| {
        for index in 0..count {
            let (from, to) = (element(b, color, index), element(b, last, index));
            let value = b.load(from);
            b.store(to, value);
        }
    });
}

/// The place of one colour in a variable, which need not be an array.
fn element(b: &mut Builder, variable: VariableId, index: u32) -> Value {
    let place = b.place_of(variable);
    match b.ty(place) {
        Type::Array(_) => b.part(place, index),
        _ => place,
    }
}

/// Gives each of several outputs a location, for targets where the application cannot bind them.
fn locate(module: &mut Module, artifacts: &mut Artifacts) {
    let outputs = module.color_locations();
    let has_location = |id: VariableId| module[id].qualifiers.layout.has(LayoutName::Location);
    let mut loose = outputs.clone();
    loose.retain(|&(id, _)| !has_location(id));
    if outputs.len() < 2 || loose.is_empty() {
        return;
    }
    let title = module.target.version.title();
    let mut warning = Lint::LostInTranslation.warning(format!(
        "in {title}, the application cannot bind these outputs"
    ));
    for (id, location) in loose {
        warning = warning.label(
            module[id].span,
            format!("this goes to draw buffer {location}"),
        );
        let item = LayoutItem::new(LayoutName::Location, Some(location.into()));
        module[id].qualifiers.layout.0.push(item);
    }
    let help = "give each a `layout(location = ...)`";
    artifacts.warnings.push(warning.help(help));
}

fn use_builtins(module: &mut Module) {
    let outputs = module.color_locations();
    let is_first =
        |&(id, location): &(VariableId, u32)| location == 0 && module[id].ty.width().is_some();
    let is_single = outputs.iter().all(is_first);
    for (id, location) in outputs {
        let index = module[id]
            .qualifiers
            .layout
            .value(LayoutName::Index)
            .unwrap_or(0);
        let name = BUILTINS[index as usize][usize::from(!is_single)];
        if !module.is_used(id) {
            edit::undeclare(module, &[id]);
        } else if fits_builtin(module, id, name) {
            write_through(module, id, name, location);
        }
    }
}

fn fits_builtin(module: &Module, id: VariableId, name: BuiltIn) -> bool {
    let (variable, has) = (&module[id], |name| module.target.keeps_variable(name));
    let color = match variable.ty {
        Type::Array(_) if module.types.part_count(variable.ty).is_none() => return false,
        Type::Array(_) => module.types.part(variable.ty, 0),
        color => color,
    };
    let is_plain =
        |item: &LayoutItem| matches!(item.name, LayoutName::Location | LayoutName::Index);
    color.scalar() == Some(Scalar::Float)
        && variable.qualifiers.layout.0.iter().all(is_plain)
        && has(name)
        && (variable.storage == Storage::Output || has(LAST_COLORS))
}

fn write_through(module: &mut Module, output: VariableId, name: BuiltIn, location: u32) {
    let Some(color) = builtin_color(module, name, Storage::Output, output) else {
        return;
    };
    let count = match module[output].ty {
        array @ Type::Array(_) => module.types.part_count(array).unwrap_or(1),
        _ => 1,
    };
    let used = module.fixed_elements(output).filter(|_| count > 1);
    let used = used.unwrap_or_else(|| (0..count).collect());
    let width = module.types.innermost(module[output].ty).width();
    let lanes = Mask::first(width.unwrap_or(4));
    let is_fetched = module[output].storage == Storage::Framebuffer;
    module[color].qualifiers.invariant |= module[output].qualifiers.invariant;
    module.retire(output);
    if is_fetched && let Some(last) = builtin_color(module, LAST_COLORS, Storage::Input, output) {
        module.prepend(|b| {
            for &index in &used {
                let from = element(b, last, location + index);
                let to = element(b, output, index);
                let value = b.load(from);
                let value = b.swizzle(value, lanes.swizzle());
                b.store(to, value);
            }
        });
    }
    edit::before_emit_points(module, &mut |b| {
        for &index in &used {
            let from = element(b, output, index);
            let to = element(b, color, location + index);
            let value = b.load(from);
            b.store_masked(to, lanes, value);
        }
    });
}

fn builtin_color(
    module: &mut Module,
    name: BuiltIn,
    storage: Storage,
    like: VariableId,
) -> Option<VariableId> {
    let length = name.find(&module.target)?.size.length(&module.target);
    let ty = length.map_or(COLOR, |length| module.types.array(COLOR, length));
    let id = module.builtin(name, ty, storage);
    let precision = module[like].qualifiers.precision;
    let current = &mut module[id].qualifiers.precision;
    *current = precision.max(*current);
    Some(id)
}

fn enable_draw_buffers(module: &mut Module) {
    if let Some(id) = module.find_builtin(BuiltIn::FragData)
        && used_length(module, [Some(id), None]) != Some(1)
    {
        module.enable(Feature::DrawBuffers.availability());
    }
}
