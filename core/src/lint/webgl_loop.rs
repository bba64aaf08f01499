//! Warns of a loop that an ES 1.00 driver may refuse, and that WebGL 1 does refuse (Appendix A,
//! section 4).

use crate::diagnostic::{Lint, Problem};
use crate::ir::Module;
use crate::source::Span;

pub fn check(module: &Module) -> Vec<Problem> {
    let finding = |span: Span| {
        Lint::WebglLoop
            .warning("WebGL 1 refuses this loop")
            .at(span)
            .note("most native drivers accept it, but a browser accepts only a `for` that counts between constants")
            .help("`target = \"100\"` (`--target 100`) rewrites it, if it has a bound")
    };
    module.refused_loops().into_iter().map(finding).collect()
}
