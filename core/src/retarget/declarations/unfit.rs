//! Drops the unused declarations that the target cannot have. It is legal because no result depends
//! on them. On another target, the application could still have looked them up.

use crate::ir::{Global, Module};
use crate::language::Storage;
use crate::link::edit;
use crate::opt::Settings;
use crate::retarget::check;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    if module.origin.is_none() {
        return false;
    }
    let mut unfit = module.interface();
    unfit.retain(|&id| !module.is_used(id) && !check::fits(module, id));
    edit::undeclare(module, &unfit);
    let mut globals = std::mem::take(&mut module.globals);
    globals.retain(|global| !is_idle(module, global));
    module.globals = globals;
    let mut last_elements = std::mem::take(&mut module.last_elements);
    last_elements.retain(|last| {
        let builtin = module[last.variable].builtin;
        last.member.is_some() || builtin.is_some_and(|name| module.target.keeps_variable(name))
    });
    module.last_elements = last_elements;
    false
}

/// Whether a declaration such as `precise gl_Position;` uses a keyword that the target lacks.
fn is_idle(module: &Module, global: &Global) -> bool {
    let lacks = |word| !module.target.has_keyword(word);
    match global {
        Global::Layout(Storage::Buffer, _, _) => lacks("buffer"),
        Global::AtomicLayout(_) => lacks("atomic_uint"),
        Global::Invariant(_) => lacks("invariant"),
        Global::Precise(_) => lacks("precise"),
        _ => false,
    }
}
