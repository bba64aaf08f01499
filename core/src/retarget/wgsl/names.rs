//! Gives the interface and the members of structs names that WGSL allows. The back end chooses all other
//! names, and makes these unique where they need to be.

use crate::arena::Set;
use crate::ir::Module;
use crate::language::{Name, Type, wgsl};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    for id in module.variables.handles() {
        let variable = &module[id];
        // WGSL has no block without an instance name: `uniform Camera { ... };` becomes `camera`.
        let name = match variable.ty {
            Type::Struct(block) if variable.name.is_empty() => {
                starting_in_lowercase(&module.types.structs[block].name)
            }
            _ => identifier(&variable.name),
        };
        module[id].name = name;
    }
    for id in module.types.structs.handles() {
        let fields = &mut module.types.structs[id].fields;
        let mut taken: Set<Name> = Set::default();
        for field in fields {
            let mut name = identifier(&field.name);
            while wgsl::is_keyword(&name) || !taken.insert(name.clone()) {
                name = if name.starts_with(char::is_alphabetic) {
                    format!("{name}_")
                } else {
                    format!("m{name}")
                }
                .into();
            }
            field.name = name;
        }
    }
    true
}

/// Turns a path such as `lights[0].map` into `lights_0_map`.
fn identifier(path: &str) -> Name {
    if !path.as_bytes().contains(&b'.') && !path.ends_with(']') {
        return path.into();
    }
    path.replace(']', "").replace(['[', '.'], "_").into()
}

fn starting_in_lowercase(name: &str) -> Name {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    (name[..capitals].to_ascii_lowercase() + &name[capitals..]).into()
}
