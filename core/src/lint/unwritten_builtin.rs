//! Warns of a built-in output that the rasterizer needs and that the program never writes. GLSL
//! leaves it undefined (section 7.1).

use crate::diagnostic::{Lint, Problem};
use crate::ir::{Module, Op, Value};
use crate::language::{BuiltIn, Storage};

/// Checks the last stage before the rasterizer, given the fragment stage that follows it.
/// `is_es` says whether the driver will get GLSL ES.
pub fn check(last: &Module, fragment: &Module, is_es: &dyn Fn() -> bool) -> Vec<Problem> {
    let mut findings = Vec::new();
    let main = last[last.main()].span;
    // A program that only records its varyings has a fragment stage that does nothing.
    let draws = fragment
        .block_effects(&fragment[fragment.main()].body)
        .is_observable();
    if last.has_external_calls() || !draws {
        return findings;
    }
    if !mentions(last, BuiltIn::Position) {
        let warning = Lint::UnsetOutput.warning("the program never writes `gl_Position`");
        let note = "most drivers then draw nothing, and some refuse to link the program";
        findings.push(
            warning
                .at(main)
                .note(note)
                .help("write it in this function"),
        );
    }
    let reads_point = |&&load: &&Value| {
        (fragment.loaded(load)).is_some_and(|id| fragment[id].is(BuiltIn::PointCoord))
    };
    if let Some(&load) = fragment.instructions().iter().find(reads_point)
        && !mentions(last, BuiltIn::PointSize)
        && is_es()
    {
        let warning = Lint::UnsetOutput
            .warning("the program draws points, but never writes `gl_PointSize`")
            .label(fragment[load].span, "only points have this coordinate")
            .note(
                "desktop OpenGL then uses `glPointSize`, but in ES and WebGL the size is undefined",
            );
        findings.push(warning.help(format!("write it in the {} stage", last.target.stage)));
    }
    findings
}

/// Whether a stage accesses a built-in output, as a variable or as a member of `gl_PerVertex`.
fn mentions(module: &Module, builtin: BuiltIn) -> bool {
    let is_member = |&place: &Value| {
        let Op::FieldPlace(index) = module.op(place) else {
            return false;
        };
        let fields = module.types.fields(module.ty(module.operand(place, 0)));
        fields[index as usize].builtin() == Some(builtin)
            && module[module.root(place)].storage == Storage::Output
    };
    let mut variables = module.variables.iter();
    variables.any(|(id, variable)| variable.is(builtin) && module.is_used(id))
        || module.instructions().iter().any(is_member)
}
