//! Prints each chain of sums or products that feeds `gl_Position` as one expression.
//!
//! Drivers regroup such a chain within an expression, but not across a variable that has other
//! uses. Two programs with the same position could then round differently. So a part of the chain
//! that is also needed elsewhere is computed twice:
//!
//! ```text
//! t = view * model; gl_Position = t * p; eye = t[3];
//!     =>   gl_Position = view * model * p; eye = (view * model)[3];
//! ```
//!
//! It is legal because arithmetic has no effects.

use crate::arena::Table;
use crate::emit::tree::{Hints, Printing};
use crate::ir::{Exactness, Module, Value};
use crate::opt::exactness::feeding_position;
use crate::retarget::legalize::swizzles::continues;

/// The most operations that are repeated for one use.
const MAX_LENGTH: u32 = 8;

pub fn run(module: &mut Module, hints: &mut Hints) -> bool {
    let mut lengths: Table<Value, u32> = Table::default();
    let mut links = Vec::new();
    for &user in module.instructions() {
        if !matches!(module[user].exactness, Exactness::Invariant) {
            continue;
        }
        for &part in module.operands(user) {
            let is_link = hints[part] != Printing::Held
                && (continues(module, user, part)
                    || module[user].precision == module[part].precision
                        && has_two_constants(module, part, hints));
            if is_link && lengths[part] < MAX_LENGTH {
                lengths[user] += lengths[part] + 1;
                links.push((user, part));
            }
        }
    }
    let is_shared = |module: &Module, part| module.use_counts()[part] > 1;
    if !links.iter().any(|&(_, part)| is_shared(module, part)) {
        return false;
    }
    let feeds_position = feeding_position(module);
    let mut changed = false;
    for (user, part) in links.into_iter().rev() {
        let is_repeated = hints[user] == Printing::Repeated;
        if feeds_position[user] && (is_repeated || is_shared(module, part)) {
            hints[part] = Printing::Repeated;
            changed = true;
        }
    }
    changed
}

/// Whether a chain has two constants, as `x + 1.7 - 3.0` has. Mesa folds them or not depending on
/// the statement around them.
fn has_two_constants(module: &Module, value: Value, hints: &Hints) -> bool {
    let is_constant = |&operand: &Value| module.is_floating(operand);
    let has_constant = |value| module.operands(value).iter().any(is_constant);
    let parts = module.operands(value).iter();
    let mut parts = parts.filter(|&&part| hints[part] != Printing::Held);
    parts.any(|&part| continues(module, value, part) && has_constant(part) && has_constant(value))
}
