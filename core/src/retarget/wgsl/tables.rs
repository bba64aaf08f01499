//! Decides which constant arrays are declared as `var<private>` instead of `const`.
//!
//! To index a `const` at run time, naga first copies all of it into a local variable, at each use. A
//! shader with a few dozen uses of large tables then takes a driver minutes to compile.

use crate::ir::Module;
use crate::language::{Stage, Type};

/// A copy of this many scalars costs little.
const MOST_COPIED: usize = 32;

/// Whether the constants of this type are variables.
///
/// WGSL does not take a variable for uniform, so it could then refuse a barrier in a compute stage. Nor
/// can an expression over overrides, such as `table[MODE]`, read one.
pub fn is_variable(module: &Module, ty: Type) -> bool {
    matches!(ty, Type::Array(_))
        && module.types.components(ty) > Some(MOST_COPIED)
        && module.target.stage != Stage::Compute
        && module.specialization_constants.len() == 0
}
