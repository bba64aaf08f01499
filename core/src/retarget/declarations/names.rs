//! Renames what has a name that the target reserves, if the application cannot see that name:
//! varyings, instances of blocks, structs, and the fields of structs that are no uniforms. The
//! printer renames other variables and functions.
//!
//! It is legal because no GL call takes such a name, and every stage chooses the same new one.

use super::fresh::{FreshNames, lasting_names};
use crate::arena::Table;
use crate::ir::Module;
use crate::language::{Name, Storage, StructId, Type, is_reserved};
use crate::link::{Boundary, Modules};

pub fn run(modules: &mut Modules, _: &[Boundary]) {
    let mut names = FreshNames::new(modules);
    for id in modules.handles() {
        let module = &mut modules[id];
        rename(module, &mut names);
        // Renaming changes which built-in functions are hidden, and so does a block that became a
        // uniform.
        let mut hiding = lasting_names(module);
        hiding.retain(|name| is_reserved(name) && !name.starts_with("gl_"));
        if module.has_external_calls() {
            hiding.append(&mut module.hidden_builtins);
        }
        module.hidden_builtins = hiding;
    }
}

fn rename(module: &mut Module, names: &mut FreshNames) {
    let target = module.target.clone();
    let mut free = |name: &mut Name, is_global: bool| {
        if target.reserves(name) || is_global && target.reserves_globally(name) {
            *name = names.of(name);
        }
    };
    let mut is_seen: Table<StructId, bool> = Table::default();
    let mut has_global_members: Table<StructId, bool> = Table::default();
    for id in module.interface() {
        let ty = module[id].ty;
        let is_block = module.types.block(ty).is_some();
        let is_private =
            module.is_varying(id) && !module[id].keep || module[id].storage == Storage::Shared;
        if is_private || is_block && !module[id].is_builtin() {
            free(&mut module[id].name, true);
        }
        if let Type::Struct(block) = ty {
            has_global_members[block] = module[id].name.is_empty();
        }
        if !is_private {
            mark_seen(module, ty, &mut is_seen);
        }
    }
    for id in module.types.structs.handles() {
        let definition = &mut module.types.structs[id];
        if !(definition.is_builtin || definition.is_block && is_seen[id]) {
            free(&mut definition.name, true);
        }
        for field in definition.fields.iter_mut().filter(|_| !is_seen[id]) {
            free(&mut field.name, has_global_members[id]);
        }
    }
}

fn mark_seen(module: &Module, ty: Type, is_seen: &mut Table<StructId, bool>) {
    if let Type::Struct(id) = module.types.innermost(ty)
        && !std::mem::replace(&mut is_seen[id], true)
    {
        for field in &module.types.structs[id].fields {
            mark_seen(module, field.ty, is_seen);
        }
    }
}
