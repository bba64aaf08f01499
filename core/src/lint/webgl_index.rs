//! Warns of an index that an ES 1.00 driver may refuse, and that WebGL 1 does refuse (Appendix A,
//! section 5).

use crate::diagnostic::{Lint, Problem};
use crate::ir::{Module, Value};
use crate::language::Fact;

pub fn check(module: &Module) -> Vec<Problem> {
    if !module.target.version.has(Fact::OnlyCountedIndices) {
        return Vec::new();
    }
    let finding = |&access: &Value| {
        Lint::WebglIndex
            .warning("WebGL 1 refuses this index")
            .at(module[access].span)
            .note("most native drivers accept it, but a browser accepts only constants and loop counters")
            .help("`target = \"100\"` (`--target 100`) rewrites it")
    };
    let sizes = module.index_expression_sizes();
    let is_refused = |&&value: &&Value| module.unmet_demand(value, &sizes).is_some();
    let refused = module.instructions().iter().filter(is_refused);
    refused.map(finding).collect()
}
