//! The duties of an edited program, which may differ from those of the build.

use shaderopt_core as compiler;

use crate::Duty;

/// Those of `duties` that concern a pipeline or a draw. The others concern declarations, which an edit
/// cannot change, or initializers, which [`Edits`](super::Edits) has.
pub fn drawing_duties(duties: &[compiler::Duty]) -> Vec<Duty> {
    let converted = duties.iter().filter_map(|duty| match duty {
        compiler::Duty::EnablePointSize => Some(Duty::EnablePointSize),
        compiler::Duty::EnablePointSprite => Some(Duty::EnablePointSprite),
        compiler::Duty::UseFirstProvokingVertex => Some(Duty::UseFirstProvokingVertex),
        compiler::Duty::BroadcastColor => Some(Duty::BroadcastColor),
        compiler::Duty::DrawFromInstanceZero => Some(Duty::DrawFromInstanceZero),
        compiler::Duty::ReverseWinding => Some(Duty::ReverseWinding),
        _ => None,
    });
    converted.collect()
}
