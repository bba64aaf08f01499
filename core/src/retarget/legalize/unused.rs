//! Drops the declarations that nothing uses, unless the application or another stage could tell.

use crate::ir::{Global, Module, Variable};
use crate::language::{Feature, LayoutName, OpaqueClass, Stage, Storage, Type};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    if module.has_external_calls() {
        return false;
    }
    let mut globals = std::mem::take(&mut module.globals);
    let count = globals.len();
    globals.retain(|global| match *global {
        Global::Variable(id) => module.is_used(id) || matters_unused(module, &module[id]),
        _ => true,
    });
    module.globals = globals;
    module.globals.len() < count
}

/// Whether the application or another stage could tell that an unused declaration is gone.
fn matters_unused(module: &Module, variable: &Variable) -> bool {
    if variable.keep || variable.is_builtin() {
        return true;
    }
    let layout = &variable.qualifiers.layout;
    match (variable.storage, module.types.innermost(variable.ty)) {
        (Storage::Output | Storage::Framebuffer, _) => true,
        // Separable programs match their interfaces exactly, unused inputs included.
        (Storage::Input, _) => {
            module.target.stage != Stage::Vertex
                && module.target.accepts(Feature::SeparablePrograms)
        }
        // A block is active whether it is used or not, unless it is `packed`.
        (_, Type::Struct(id)) if module.types.structs[id].is_block => {
            !layout.has(LayoutName::Packed)
        }
        // Removing one of these would change the index or offset of the declarations after it.
        (_, Type::Subroutine(_)) => true,
        (_, Type::Opaque(opaque)) if opaque.class == OpaqueClass::AtomicCounter => true,
        // Another stage may use the uniform, and rely on what only this one says about it.
        (Storage::Uniform, _) => variable.initializer.is_some() || !layout.0.is_empty(),
        _ => false,
    }
}
