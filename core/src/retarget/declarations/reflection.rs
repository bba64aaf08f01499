//! Reflects a stage before translation changes its declarations. So reflection describes the source
//! whatever the target, and the other passes only add their duties to it.

use crate::artifacts::Artifacts;
use crate::ir::Module;
use crate::opt::Settings;
use crate::reflect;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    artifacts.reflection = Some(reflect::active(module, artifacts));
    false
}
