//! Drops the `#extension` lines that the output has no use for.

use std::cell::LazyCell;

use crate::emit::tree::Unit;
use crate::ir::{Module, Op};
use crate::language::{BuiltIn, Directive, DirectiveKind, ExtensionSet};

/// The directives that stay. An `enable` goes if its extension only adds names, and `unit` uses
/// none of them. A `require` always stays, since it also makes a driver without the extension
/// refuse the shader.
pub fn needed_directives<'m>(module: &'m Module, unit: &Unit) -> Vec<&'m Directive> {
    let used = LazyCell::new(|| used_extensions(module, unit));
    let is_needed = |directive: &&Directive| match directive.kind {
        DirectiveKind::Enable(extension) if extension.only_adds_names() => used.contains(extension),
        _ => true,
    };
    module.directives.iter().filter(is_needed).collect()
}

/// The extensions that offer a type, a variable or a function that `unit` uses.
fn used_extensions(module: &Module, unit: &Unit) -> ExtensionSet {
    let mut used = ExtensionSet::EMPTY;
    for (_, symbol) in unit.symbols.iter() {
        used |= module.types.extensions(symbol.ty);
        if let Some(builtin) =
            BuiltIn::named(&symbol.name).and_then(|name| name.find(&module.target))
        {
            used |= builtin.availability.extensions();
        }
    }
    for &value in module.instructions() {
        if let Op::Intrinsic(intrinsic) = module.op(value) {
            used |= intrinsic.extensions();
        }
    }
    used
}
