//! Names for the declarations that translation adds.

use crate::arena::{Map, Set};
use crate::ir::Module;
use crate::language::{Name, is_reserved};
use crate::limits;
use crate::link::Modules;

/// Gives one thing the same name in every stage, and no two things the same.
pub struct FreshNames {
    taken: Set<Name>,
    given: Map<String, Name>,
}

impl FreshNames {
    pub fn new(modules: &Modules) -> FreshNames {
        let names = modules.iter().flat_map(|(_, module)| lasting_names(module));
        FreshNames {
            taken: names.collect(),
            given: Map::default(),
        }
    }

    /// The name for what the author would write as `path`: `light.color` gives `light_color`.
    pub fn of(&mut self, path: &str) -> Name {
        if let Some(name) = self.given.get(path) {
            return name.clone();
        }
        let name = self.like(path);
        self.given.insert(path.to_owned(), name.clone());
        name
    }

    /// A new name each time, even for the same `path`.
    pub fn like(&mut self, path: &str) -> Name {
        let words = path.split(['.', '_']).filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_");
        stem.truncate(limits::NAME_STEM);
        let stem = stem.trim_end_matches('_').to_owned();
        let is_plain = stem.starts_with(char::is_alphabetic)
            && !["gl_", "GL_", "webgl_"]
                .iter()
                .any(|prefix| stem.starts_with(prefix));
        let stem = if is_plain { stem } else { format!("v{stem}") };
        let mut name = Name::from(&stem);
        let mut number = 1;
        while is_reserved(&name) || !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}").into();
        }
        name
    }
}

/// The global names that the printer is not free to change.
pub fn lasting_names(module: &Module) -> Vec<Name> {
    let variables = module.interface().into_iter();
    let mut names: Vec<Name> = variables.flat_map(|id| module.global_names(id)).collect();
    names.extend(
        module
            .types
            .structs
            .iter()
            .map(|(_, definition)| definition.name.clone()),
    );
    names
}
