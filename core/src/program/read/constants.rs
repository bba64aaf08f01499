//! Finds the GLSL constants that the `constants` option names.

use crate::diagnostic::Problem;
use crate::ir::Value;
use crate::language::Name;
use crate::lower::Lowered;
use crate::{Constant, reflect};

/// The constants in `names` that a stage declares with a value that Rust can hold. A name comes
/// more than once if the arms of a run-time `#if` give it different values.
pub fn chosen(lowered: &Lowered, names: &[String]) -> Vec<Constant> {
    let module = &lowered.module;
    let constant = |(name, value): &(Name, Value)| {
        let bits = &module.evaluate_constant(*value)?;
        Some(Constant {
            name: name.as_str().to_owned(),
            value: reflect::constant(&module.types, module.ty(*value), bits)?,
        })
    };
    let mut chosen = Vec::new();
    for name in names {
        let declared = lowered
            .constants
            .iter()
            .filter(|(declared, _)| declared == name);
        chosen.extend(declared.filter_map(constant));
    }
    chosen
}

/// An error for each of `names` that is not among the constants that were `found`.
pub fn missing<'a>(found: impl Iterator<Item = &'a Constant>, names: &[String]) -> Vec<Problem> {
    let found: Vec<&String> = found.map(|constant| &constant.name).collect();
    let error = |name| {
        Problem::error(format!(
            "`constants` names `{name}`, which no stage has a value for"
        ))
        .note("it must be a global `const` of numbers or booleans that do not depend on the driver")
    };
    let absent = names.iter().filter(|name| !found.contains(name));
    absent.map(error).collect()
}
