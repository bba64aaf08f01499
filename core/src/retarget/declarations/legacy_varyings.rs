//! Turns the built-in varyings of the fixed-function pipeline into ordinary ones.
//!
//! ```text
//! gl_FrontColor = c;             legacy_Color = clamp(c, 0.0, 1.0);
//! gl_TexCoord[1] = uv;     =>    legacy_TexCoord1 = uv;
//! ```
//!
//! It is legal in GL's initial state: colours are clamped and smooth, and both faces take the front
//! colour. A target without these varyings has no other state. So a back colour that differs from
//! the front colour is an error, as it shows that the application switches two-sided colours on.

use super::fresh::FreshNames;
use super::split::{Part, split};
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Value, Variable, VariableId};
use crate::language::{BuiltIn, Length, Math, Stage};
use crate::link::{Boundary, Modules, edit};

/// The length of `gl_TexCoord` on every driver.
const TEXTURE_COORDINATES: u32 = 8;

struct Color {
    front: BuiltIn,
    back: BuiltIn,
    input: BuiltIn,
    varying: &'static str,
}

const COLORS: [Color; 2] = [
    Color {
        front: BuiltIn::FrontColor,
        back: BuiltIn::BackColor,
        input: BuiltIn::Color,
        varying: "legacy_Color",
    },
    Color {
        front: BuiltIn::FrontSecondaryColor,
        back: BuiltIn::BackSecondaryColor,
        input: BuiltIn::SecondaryColor,
        varying: "legacy_SecondaryColor",
    },
];

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    let mut names = FreshNames::new(modules);
    let may_be_read =
        COLORS.map(|color| boundaries.is_empty() || !is_ignored(modules, color.input));
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        for (color, may_be_read) in COLORS.iter().zip(may_be_read) {
            let loss = drop_back(module, color);
            artifacts.losses.extend(loss.filter(|_| may_be_read));
            if let Some(front) = lacking(module, color.front) {
                clamp(module, front, &mut names, color.varying);
            }
            // In a vertex stage, this name is an attribute.
            if module.target.stage == Stage::Fragment
                && let Some(input) = lacking(module, color.input)
            {
                module.adopt(input, names.of(color.varying));
            }
        }
        if let Some(fog) = lacking(module, BuiltIn::FogFragCoord) {
            module.adopt(fog, names.of("legacy_FogFragCoord"));
        }
        if let Some(coordinates) = lacking(module, BuiltIn::TexCoord) {
            split_coordinates(module, coordinates, &mut names);
        }
    }
}

fn lacking(module: &Module, name: BuiltIn) -> Option<VariableId> {
    let id = module.find_builtin(name)?;
    (module.is_used(id) && !module.target.keeps_variable(name)).then_some(id)
}

/// Whether the program has a fragment stage, and that stage does not read `input`.
fn is_ignored(modules: &Modules, input: BuiltIn) -> bool {
    let all = modules.iter().map(|(_, module)| module);
    let mut fragments = all
        .filter(|it| it.target.stage == Stage::Fragment)
        .peekable();
    let reads = |module: &Module| {
        module
            .find_builtin(input)
            .is_some_and(|id| module.is_used(id))
    };
    fragments.peek().is_some() && !fragments.any(reads)
}

/// Removes the back colour. The result is an error if it differs from the front colour.
fn drop_back(module: &mut Module, color: &Color) -> Option<Problem> {
    let back = lacking(module, color.back)?;
    let front = module.find_builtin(color.front);
    let differs = front.map(|front| stored(module, front)) != Some(stored(module, back));
    let title = module.target.version.title();
    let span = module[back].first_write.unwrap_or(module[back].span);
    module.retire(back);
    differs.then(|| {
        Problem::error(format!("`{}` cannot be translated to {title}", color.back))
            .at(span)
            .note(format!("back faces would get `{}`", color.front))
            .help("pass both colours as varyings, and choose by `gl_FrontFacing`")
    })
}

/// The values that the code stores in a variable.
fn stored(module: &Module, id: VariableId) -> Vec<Value> {
    let is_store = |&&value: &&Value| {
        matches!(module.op(value), Op::Store(_)) && module.root(module.operand(value, 0)) == id
    };
    let stores = module.instructions().iter().filter(is_store);
    stores.map(|&store| module.operand(store, 1)).collect()
}

fn clamp(module: &mut Module, front: VariableId, names: &mut FreshNames, name: &str) {
    let varying = module.variables.push(module[front].clone());
    module.retire(front);
    module.adopt(varying, names.of(name));
    edit::before_emit_points(module, &mut |b| {
        let color = b.load_variable(front);
        let [zero, one] = [0.0, 1.0].map(|bound| b.number(b.ty(color).with_width(1), bound));
        let clamped = b.math(Math::Clamp, &[color, zero, one], b[color].precision);
        b.store_variable(varying, clamped);
    });
}

/// Makes one varying for each element of `gl_TexCoord`, so that the stages need not agree on a
/// length.
fn split_coordinates(module: &mut Module, array: VariableId, names: &mut FreshNames) {
    let (ty, mut parts) = (module[array].ty, Vec::new());
    let element = module.types.part(ty, 0);
    let indices = module.fixed_elements(array).unwrap_or_else(|| {
        let count = module.types.part_count(ty).unwrap_or(TEXTURE_COORDINATES);
        let sized = module.types.array(element, Length::Known(count));
        module.set_variable_type(array, sized);
        (0..count).collect()
    });
    for index in indices {
        let variable = module.variables.push(Variable {
            ty: element,
            ..module[array].clone()
        });
        let name = names.of(&format!("legacy_TexCoord{index}"));
        module.adopt(variable, name);
        let path = vec![index];
        parts.push(Part { path, variable });
    }
    split(module, array, &parts);
}
