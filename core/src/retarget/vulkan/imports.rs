//! Renames a struct that one stage got from another, if its name means something else there.
//!
//! OpenGL matches structs by name, so it gets the new name in all stages. It is legal because no GL
//! call takes the name of a struct.

use super::FreshNames;
use crate::arena::{Handle, Map};
use crate::language::{Name, Type, Types};
use crate::link::Modules;
use crate::retarget::declarations::fresh::lasting_names;

/// How many structs each module had before any was imported.
pub struct Imports(Vec<usize>);

impl Imports {
    pub fn begin(modules: &Modules) -> Imports {
        let counts = modules.iter().map(|(_, module)| module.types.structs.len());
        Imports(counts.collect())
    }

    pub fn rename_clashes(self, modules: &mut Modules, names: &mut FreshNames) {
        let mut new_names: Map<String, Name> = Map::default();
        for (id, module) in modules.iter() {
            let taken = lasting_names(module);
            for (ty, definition) in module.types.structs.iter().skip(self.0[id.index()]) {
                if taken
                    .iter()
                    .filter(|&name| *name == definition.name)
                    .count()
                    > 1
                {
                    let key = signature(&module.types, Type::Struct(ty));
                    new_names.get_or_insert_with(key, || names.like(&definition.name));
                }
            }
        }
        if new_names.is_empty() {
            return;
        }
        for id in modules.handles() {
            let old = modules[id].types.clone();
            for ty in old.structs.handles() {
                if let Some(name) = new_names.get(&signature(&old, Type::Struct(ty))) {
                    modules[id].types.structs[ty].name = name.clone();
                }
            }
        }
    }
}

/// A text that is the same for the types of two stages if the types are.
fn signature(types: &Types, ty: Type) -> String {
    let mut text = types.name(ty);
    for field in types.fields(types.innermost(ty)) {
        text += &format!("({} {})", signature(types, field.ty), field.name);
    }
    text
}
