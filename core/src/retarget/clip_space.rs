//! Converts from the conventions that the source follows to those of the target.
//!
//! ```text
//! gl_Position.y = -gl_Position.y;  gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
//! ```
//!
//! OpenGL counts the rows of a picture from the bottom, and the other APIs from the top. So where
//! source and target differ in that, only one of two things can be kept:
//!
//! - **The picture on the screen.** Its rows then have other numbers. `dFdy` is negated to make up for
//!   that, but `gl_FragCoord.y` would need the height of the picture, and [`check_rows`] refuses it.
//! - **The rows in memory,** with the option `offscreen`. The target then sees the picture upside down,
//!   which reverses the winding of triangles and the direction of `gl_PointCoord.y`.

use crate::Duty;
use crate::diagnostic::Problem;
use crate::ir::{Action, Builder, Global, Mask, Module, Op, Rewriter, Swizzle, Value, VariableId};
use crate::language::{
    Axis, BuiltIn, ClipSpace, IntrinsicKind, Layout, LayoutItem, LayoutName, Math, Platform,
    Precision, Stage, Storage, SubgroupOp, Type,
};
use crate::link::{Modules, edit, has_default};
use crate::source::Span;

const X: u8 = 0;
const Y: u8 = 1;
const Z: u8 = 2;
const W: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    pub source: ClipSpace,
    pub target: ClipSpace,
    /// Whether to keep the rows in memory, instead of the picture on the screen.
    pub is_offscreen: bool,
}

impl Conversion {
    fn negates_y(self) -> bool {
        if self.is_offscreen {
            self.source.starts_at_positive_y() != self.target.starts_at_positive_y()
        } else {
            self.source.y_down != self.target.y_down
        }
    }

    fn changes_depth(self) -> bool {
        self.source.depth_zero_to_one != self.target.depth_zero_to_one
    }

    fn moves_vertices(self) -> bool {
        self.negates_y() || self.changes_depth()
    }

    fn changes_origin(self) -> bool {
        self.source.rows_from_top != self.target.rows_from_top
    }

    fn renumbers_rows(self) -> bool {
        self.changes_origin() && !self.is_offscreen
    }

    fn mirrors_picture(self) -> bool {
        self.changes_origin() && self.is_offscreen
    }
}

pub fn run(modules: &mut Modules, conversion: Conversion) -> Vec<Problem> {
    let mut problems = Vec::new();
    let stages = modules.iter().map(|(_, module)| module.target.stage);
    let last = stages.filter(|&stage| places_vertices(stage)).max();
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        let stage = module.target.stage;
        if Some(stage) == last && conversion.moves_vertices() {
            correct_position(module, conversion);
        }
        if stage == Stage::Mesh && conversion.moves_vertices() {
            problems.extend(correct_mesh(module, conversion));
        }
        if stage == Stage::TessEvaluation && conversion.changes_origin() {
            reverse_tessellation(module);
        }
        if stage == Stage::Fragment && conversion.changes_origin() {
            module.rewrite(&mut |r: &mut Rewriter, value| correct_rows(r, value, conversion));
        }
        let draws = stage <= Stage::Fragment;
        if draws && conversion.mirrors_picture() {
            artifacts.duties.push(Duty::ReverseWinding);
        }
    }
    problems
}

fn places_vertices(stage: Stage) -> bool {
    matches!(
        stage,
        Stage::Vertex | Stage::TessEvaluation | Stage::Geometry
    )
}

fn correct_position(module: &mut Module, conversion: Conversion) {
    let Some((variable, member)) = position(module) else {
        return;
    };
    // Returns the place of the position, and the value that it had.
    let correct = |b: &mut Builder| {
        let whole = b.place_of(variable);
        let place = member.map_or(whole, |index| b.field(whole, index));
        let old = b.load(place);
        for (lane, value) in corrected_lanes(b, old, b[place].precision, conversion) {
            b.store_masked(place, Mask::lane(lane), value);
        }
        (place, old)
    };
    if module.target.stage != Stage::Geometry {
        return edit::before_emit_points(module, &mut |b| _ = correct(b));
    }
    // Drivers keep an output across `EmitVertex`, and shaders rely on it, as in `gl_Position.x += 1.0`.
    // The next vertex must then start from the position that the source computed.
    module.rewrite(&mut |r: &mut Rewriter, value| {
        if !r.emits_vertex(value) {
            return Action::Keep;
        }
        let (place, old) = correct(r);
        r.append(value);
        r.store(place, old);
        Action::Remove
    });
}

/// A mesh stage cannot read its outputs back, so each position is corrected as it is stored. The result
/// is an error for each store to a part of a position.
fn correct_mesh(module: &mut Module, conversion: Conversion) -> Vec<Problem> {
    let mut problems = Vec::new();
    module.rewrite(&mut |r: &mut Rewriter, store| {
        let Op::Store(mask) = r.op(store) else {
            return Action::Keep;
        };
        let (place, old) = (r.operand(store, 0), r.operand(store, 1));
        if is_position(r, place) && mask == Mask::ALL {
            let mut lanes = [X, Y, Z, W].map(|index| lane(r, old, index));
            let precision = r[place].precision;
            for (lane, value) in corrected_lanes(r, old, precision, conversion) {
                lanes[usize::from(lane)] = value;
            }
            let ty = r.ty(old);
            let new = r.construct(ty, &lanes);
            r.set_operand(store, 1, new);
            r.changed = true;
        } else if is_position(r, place)
            || r.operands(place)
                .first()
                .is_some_and(|&whole| is_position(r, whole))
        {
            let problem = Problem::error(
                "a part of a mesh's `gl_Position` cannot be converted to the target's clip space",
            );
            problems.push(
                problem
                    .at(r[store].span)
                    .help("assign the whole `vec4` at once"),
            );
        }
        Action::Keep
    });
    problems
}

/// Whether `place` is the member `gl_Position` of a block.
fn is_position(module: &Module, place: Value) -> bool {
    let Op::FieldPlace(index) = module.op(place) else {
        return false;
    };
    let members = module.types.fields(module.ty(module.operand(place, 0)));
    members[index as usize].builtin() == Some(BuiltIn::Position)
}

/// The lanes of the position `old` that change, with their new values.
fn corrected_lanes(
    b: &mut Builder,
    old: Value,
    precision: Precision,
    conversion: Conversion,
) -> Vec<(u8, Value)> {
    let mut lanes = Vec::new();
    if conversion.negates_y() {
        let y = lane(b, old, Y);
        lanes.push((Y, b.math(Math::Neg, &[y], precision)));
    }
    if conversion.changes_depth() {
        let (z, w) = (lane(b, old, Z), lane(b, old, W));
        let depth = if conversion.source.depth_zero_to_one {
            let two = b.number(Type::FLOAT, 2.0);
            let doubled = b.math(Math::Mul, &[z, two], precision);
            b.math(Math::Sub, &[doubled, w], precision)
        } else {
            let sum = b.math(Math::Add, &[z, w], precision);
            let half = b.number(Type::FLOAT, 0.5);
            b.math(Math::Mul, &[sum, half], precision)
        };
        lanes.push((Z, depth));
    }
    lanes
}

/// The tessellator's domain has its origin at the lower left in OpenGL, and at the upper left in Vulkan.
/// That mirrors its triangles, so `cw` and `ccw` change places.
fn reverse_tessellation(module: &mut Module) {
    // Without either, the order is `ccw`.
    let reversed = match has_default(module, LayoutName::Cw) {
        true => LayoutName::Ccw,
        false => LayoutName::Cw,
    };
    module.globals.retain_mut(|global| {
        let Global::Layout(Storage::Input, layout, _) = global else {
            return true;
        };
        layout.remove(&[LayoutName::Cw, LayoutName::Ccw]);
        !layout.0.is_empty()
    });
    let layout = Layout(vec![LayoutItem::new(reversed, None)]);
    let span = module[module.main()].span;
    module
        .globals
        .push(Global::Layout(Storage::Input, layout, span));
}

/// Rewrites an instruction of a fragment stage whose result depends on the direction of y.
fn correct_rows(r: &mut Rewriter, value: Value, conversion: Conversion) -> Action {
    let precision = r[value].precision;
    match r.op(value) {
        Op::Intrinsic(intrinsic) if conversion.renumbers_rows() => match intrinsic.kind {
            IntrinsicKind::Derivative(Axis::Y, _) => {
                let derivative = r.duplicate(value);
                let derivative = r.append(derivative);
                Action::Replace(r.math(Math::Neg, &[derivative], precision))
            }
            IntrinsicKind::InterpolateAtOffset => {
                let offset = r.operand(value, 1);
                let mirrored = mirror(r, offset, 0.0);
                r.set_operand(value, 1, mirrored);
                r.changed = true;
                Action::Keep
            }
            _ => Action::Keep,
        },
        Op::Load if conversion.mirrors_picture() => {
            let (place, variable) = (r.operand(value, 0), r.root(r.operand(value, 0)));
            if !r[variable].is(BuiltIn::PointCoord) {
                return Action::Keep;
            }
            let whole = r.load_variable(variable);
            let mirrored = mirror(r, whole, 1.0);
            Action::Replace(match r.operands(place) {
                &[_, index] => r.element(mirrored, index),
                _ => mirrored,
            })
        }
        _ => Action::Keep,
    }
}

/// `vec2(point.x, height - point.y)`
fn mirror(b: &mut Builder, point: Value, height: f64) -> Value {
    let (x, y, height) = (
        lane(b, point, X),
        lane(b, point, Y),
        b.number(Type::FLOAT, height),
    );
    let (ty, precision) = (b.ty(point), b[point].precision);
    let y = b.math(Math::Sub, &[height, y], precision);
    b.construct(ty, &[x, y])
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

/// For a program without the option `clip_space`: an error if two of its targets would show different
/// pictures, because it writes `gl_Position` or depends on the edge from which rows are counted.
pub fn check_agreement(modules: &Modules, targets: &[Platform]) -> Option<Problem> {
    let first = targets.first()?;
    for other in targets
        .iter()
        .filter(|it| it.clip_space() != first.clip_space())
    {
        let conversion = Conversion {
            source: first.clip_space(),
            target: other.clip_space(),
            is_offscreen: false,
        };
        let mut stages = modules.iter().map(|(_, module)| module);
        if let Some((span, label)) = stages.find_map(|it| first_disagreement(it, conversion)) {
            let message = format!("the targets `{first}` and `{other}` have different clip spaces");
            let help = "say which one the source follows: `clip_space = \"opengl\"`, `\"vulkan\"` or `\"webgpu\"` (`--clip-space`)";
            return Some(Problem::error(message).label(span, label).help(help));
        }
    }
    None
}

/// The first place at which a stage needs `conversion`, with a label for it.
fn first_disagreement(module: &Module, conversion: Conversion) -> Option<(Span, &'static str)> {
    if let Some((variable, _)) = position(module) {
        let span = module[variable].first_write.unwrap_or(Span::NONE);
        return Some((span, "one of them would show this position wrongly"));
    }
    let is_corrected = |value: Value| {
        conversion.renumbers_rows()
            && matches!(module.op(value), Op::Intrinsic(intrinsic) if matches!(
                intrinsic.kind,
                IntrinsicKind::Derivative(Axis::Y, _) | IntrinsicKind::InterpolateAtOffset
            ))
    };
    let counts_rows = |&&value: &&Value| {
        is_corrected(value) || changed_row_number(module, value, conversion).is_some()
    };
    let &value = module.instructions().iter().find(counts_rows)?;
    Some((
        module[value].span,
        "they count rows from opposite edges of the picture",
    ))
}

/// A use of a row's number that no rewrite can convert.
#[derive(Clone, Copy, PartialEq)]
enum RowNumber {
    /// The y of this built-in.
    Position(BuiltIn),
    /// The index that `subgroupQuadBroadcast` takes, where 0 and 1 are the row with the lower y. Changing
    /// the index would make it disagree with `gl_SubgroupInvocationID`.
    QuadIndex,
}

/// An error for each kind of [`RowNumber`] that the conversion changes.
pub fn check_rows(module: &Module, conversion: Conversion) -> Vec<Problem> {
    let mut found: Vec<(RowNumber, Value)> = Vec::new();
    for &value in module.instructions() {
        if let Some(number) = changed_row_number(module, value, conversion)
            && found.iter().all(|&(known, _)| known != number)
        {
            found.push((number, value));
        }
    }
    let problem = |(number, value): (RowNumber, Value)| {
        let (name, substitute) = match number {
            RowNumber::Position(name) => (format!("{name}.y"), "a varying"),
            RowNumber::QuadIndex => (
                "subgroupQuadBroadcast".to_owned(),
                "derivatives or `subgroupQuadSwap*`",
            ),
        };
        let alternative = if conversion.is_offscreen {
            "leave out `origin_upper_left`"
        } else {
            "add `offscreen = true` (`--offscreen`) if only a later pass reads the picture"
        };
        Problem::error(format!(
            "`{name}` cannot be converted to the target's clip space"
        ))
        .at(module[value].span)
        .note("the target counts the rows of the picture from its other edge")
        .help(format!("use {substitute} in its place, or {alternative}"))
    };
    found.into_iter().map(problem).collect()
}

fn changed_row_number(module: &Module, value: Value, conversion: Conversion) -> Option<RowNumber> {
    let Op::Intrinsic(intrinsic) = module.op(value) else {
        return changed_position(module, value, conversion).map(RowNumber::Position);
    };
    let is_changed = intrinsic.kind == IntrinsicKind::Subgroup(SubgroupOp::QuadBroadcast)
        && module.target.stage == Stage::Fragment
        && conversion.renumbers_rows();
    is_changed.then_some(RowNumber::QuadIndex)
}

fn changed_position(module: &Module, load: Value, conversion: Conversion) -> Option<BuiltIn> {
    let variable = &module[module.loaded(load)?];
    let name = variable.builtin?;
    let is_changed = match name {
        // It counts from the top of the screen in every API.
        BuiltIn::FragCoord if variable.qualifiers.layout.has(LayoutName::OriginUpperLeft) => {
            conversion.mirrors_picture()
        }
        BuiltIn::FragCoord | BuiltIn::SamplePosition => conversion.renumbers_rows(),
        _ => false,
    };
    (is_changed && is_y_used(module, load)).then_some(name)
}

fn is_y_used(module: &Module, vector: Value) -> bool {
    let avoids_y = |&&user: &&Value| {
        matches!(module.op(user), Op::Swizzle(swizzle) if !swizzle.mask().has(Y))
            && module.operand(user, 0) == vector
    };
    let harmless = module.instructions().iter().filter(avoids_y).count();
    harmless < module.use_counts()[vector] as usize
}
