//! The switches that desktop GL needs in order to draw points as ES does.

use glow::{Context, HasContext};

use super::context;
use crate::Duty;

/// `GL_POINT_SPRITE`. glow has no name for it, because core profiles have removed it.
const POINT_SPRITE: u32 = 0x8861;

/// The arguments to `glEnable` that these `duties` ask for on this context.
pub fn capabilities(gl: &Context, duties: &[Duty]) -> Vec<u32> {
    let capability = |duty: &Duty| match duty {
        Duty::EnablePointSize => Some(glow::PROGRAM_POINT_SIZE),
        Duty::EnablePointSprite if context::is_compatibility_profile(gl) => Some(POINT_SPRITE),
        _ => None,
    };
    duties.iter().filter_map(capability).collect()
}

/// These switches belong to the context and not to the program, so `bind` sets them every time.
#[inline]
pub fn enable(gl: &Context, capabilities: &[u32]) {
    for &capability in capabilities {
        // SAFETY: `capabilities` lists only what the context has.
        unsafe { gl.enable(capability) };
    }
}
