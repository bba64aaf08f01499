//! Corrects `gl_Position` for a source that follows Vulkan's conventions.
//!
//! ```text
//! gl_Position.y = -gl_Position.y;  gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
//! ```
//!
//! The picture on the screen is then the same. But OpenGL still counts rows from the bottom, so
//! `gl_FragCoord.y` and `dFdy` would differ, and [`check_rows`] refuses them.

use crate::diagnostic::Problem;
use crate::ir::{Builder, Mask, Module, Op, Swizzle, Value, VariableId};
use crate::language::{Axis, BuiltIn, IntrinsicKind, Math, Stage, Storage, Type};
use crate::link::{Modules, edit};

const Y: u8 = 1;
const Z: u8 = 2;
const W: u8 = 3;

/// How the source's conventions differ from OpenGL's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClipSpace {
    pub depth_zero_to_one: bool,
    pub y_down: bool,
}

/// Corrects the last stage before the rasterizer.
pub fn run(modules: &mut Modules, space: ClipSpace) {
    let stages = modules.iter().map(|(_, module)| module.target.stage);
    let places_vertices = |stage: &Stage| {
        matches!(
            stage,
            Stage::Vertex | Stage::TessEvaluation | Stage::Geometry
        )
    };
    let last = stages
        .filter(places_vertices)
        .max_by_key(|&stage| stage as usize);
    for id in modules.handles() {
        if Some(modules[id].target.stage) == last && space != ClipSpace::default() {
            correct(&mut modules[id], space);
        }
    }
}

fn correct(module: &mut Module, space: ClipSpace) {
    let Some((variable, member)) = position(module) else {
        return;
    };
    edit::before_emit_points(module, &mut |b| {
        let whole = b.place_of(variable);
        let place = member.map_or(whole, |index| b.field(whole, index));
        let (old, precision) = (b.load(place), b[place].precision);
        if space.y_down {
            let y = lane(b, old, Y);
            let flipped = b.math(Math::Neg, &[y], precision);
            b.store_masked(place, Mask::lane(Y), flipped);
        }
        if space.depth_zero_to_one {
            let (z, w) = (lane(b, old, Z), lane(b, old, W));
            let two = b.number(Type::FLOAT, 2.0);
            let doubled = b.math(Math::Mul, &[z, two], precision);
            let depth = b.math(Math::Sub, &[doubled, w], precision);
            b.store_masked(place, Mask::lane(Z), depth);
        }
    });
}

fn lane(b: &mut Builder, vector: Value, lane: u8) -> Value {
    b.swizzle(vector, Swizzle::new(&[lane]))
}

/// The variable that holds `gl_Position`, and the member's position if that variable is a
/// `gl_PerVertex`.
fn position(module: &Module) -> Option<(VariableId, Option<u32>)> {
    module.variables.iter().find_map(|(id, variable)| {
        if variable.storage != Storage::Output || !module.is_used(id) {
            return None;
        }
        if variable.is(BuiltIn::Position) {
            return Some((id, None));
        }
        let mut members = module.types.fields(variable.ty).iter();
        let index = members.position(|member| member.builtin() == Some(BuiltIn::Position))?;
        Some((id, Some(index as u32)))
    })
}

/// An error for each thing that depends on the direction in which rows are counted.
pub fn check_rows(module: &Module) -> Vec<Problem> {
    let mut found: Vec<(String, Value)> = Vec::new();
    for &value in module.instructions() {
        if let Some(what) = counted_by_rows(module, value)
            && found.iter().all(|(known, _)| *known != what)
        {
            found.push((what, value));
        }
    }
    let problem = |(what, value): (String, Value)| {
        Problem::error(format!("`{what}` cannot be translated under `y_down`"))
            .at(module[value].span)
            .note("OpenGL counts the rows of the picture from its other edge")
            .help("use a varying in its place, or leave out `y_down` and flip the finished picture")
    };
    found.into_iter().map(problem).collect()
}

fn counted_by_rows(module: &Module, value: Value) -> Option<String> {
    match module.op(value) {
        Op::Intrinsic(intrinsic) => {
            use IntrinsicKind::{Derivative, InterpolateAtOffset};
            let has_direction =
                matches!(intrinsic.kind, Derivative(Axis::Y, _) | InterpolateAtOffset);
            has_direction.then(|| intrinsic.name().to_owned())
        }
        Op::Load => {
            let name = module[module.loaded(value)?].builtin?;
            let is_position = matches!(name, BuiltIn::FragCoord | BuiltIn::SamplePosition);
            (is_position && is_y_used(module, value)).then(|| format!("{name}.y"))
        }
        _ => None,
    }
}

fn is_y_used(module: &Module, vector: Value) -> bool {
    let avoids_y = |&&user: &&Value| {
        matches!(module.op(user), Op::Swizzle(swizzle) if !swizzle.mask().has(Y))
            && module.operand(user, 0) == vector
    };
    let harmless = module.instructions().iter().filter(avoids_y).count();
    harmless < module.use_counts()[vector] as usize
}
