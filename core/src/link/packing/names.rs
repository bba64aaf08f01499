//! Chooses names for new varyings. A name must be the same in both stages, and must not be used for
//! anything else in any stage.

use crate::arena::{Map, Set};
use crate::language::{Name, Stage, is_reserved};
use crate::link::interface::Modules;
use crate::link::{Link, Settings};

/// If joining the names of the packed varyings gives a longer name than this, a numbered name is
/// used instead.
const LONGEST_JOINED: usize = 20;

/// Two stages may have several boundaries, of which only one is used in any configuration. Those
/// boundaries may reuse each other's names, so that the texts of their modules share more lines
/// when they are merged into one.
#[derive(Clone)]
pub struct Names {
    /// The names that the source declares, and the macros that the application defines.
    taken: Set<Name>,
    /// For each new name, the producing stage and the indices of the boundaries that use it.
    given: Map<Name, (Stage, Vec<usize>)>,
    /// For each boundary and series of names, the number of the next name to try.
    tried: Map<(usize, &'static str), usize>,
    /// The numbered names in use, such as `packed0`. They describe nothing, so no other name is
    /// built from them.
    numbered: Set<Name>,
    minify: bool,
}

impl Names {
    /// The names of all original varyings stay reserved, even after they are removed, so that no
    /// name is reused with another meaning.
    pub fn new(modules: &Modules, settings: &Settings) -> Names {
        let mut taken: Vec<Name> = settings.reserved.iter().map(Name::from).collect();
        for (_, module) in modules.iter() {
            for variable in module.interface() {
                taken.extend(module.global_names(variable));
            }
            let (structs, subroutines) = (&module.types.structs, &module.types.subroutines);
            let functions = module.functions.iter();
            taken.extend(functions.map(|(_, function)| function.name.clone()));
            taken.extend(structs.iter().map(|(_, ty)| ty.name.clone()));
            taken.extend(subroutines.iter().map(|(_, name)| name.clone()));
        }
        Names {
            taken: Set::from_iter(taken),
            given: Map::default(),
            tried: Map::default(),
            numbered: Set::default(),
            minify: settings.minify,
        }
    }

    /// Joins names: `v_uv` and `v_fog` give `v_uv_fog`. If the result is too long or is taken,
    /// returns `fallback` with a number.
    pub fn joined(&mut self, link: &Link, parts: &[&str], fallback: &'static str) -> Name {
        if self.minify {
            return self.shortest(link);
        }
        let joined = join(parts);
        let is_telling = parts.iter().all(|&part| !self.numbered.contains(part));
        if is_telling && joined.len() <= LONGEST_JOINED && self.reserve(link, &joined) {
            return joined.into();
        }
        let name = self.next_free(link, fallback, &|number| format!("{fallback}{number}"));
        self.numbered.insert(name.clone());
        name
    }

    /// The shortest free name. It starts with a capital, which leaves the lower-case letters for
    /// each stage's own variables.
    pub fn shortest(&mut self, link: &Link) -> Name {
        self.next_free(link, "", &|number| {
            let letter = char::from(b'A' + (number % 26) as u8);
            match number / 26 {
                0 => letter.to_string(),
                suffix => format!("{letter}{suffix}"),
            }
        })
    }

    fn next_free(
        &mut self,
        link: &Link,
        series: &'static str,
        spell: &dyn Fn(usize) -> String,
    ) -> Name {
        loop {
            let tried = self.tried.get_or_default((link.position, series));
            let name = spell(*tried);
            *tried += 1;
            if self.reserve(link, &name) {
                return name.into();
            }
        }
    }

    /// Whether a name is a valid identifier that is not reserved by the language, the source or the
    /// application.
    pub fn is_free(&self, name: &str) -> bool {
        name.starts_with(char::is_alphabetic)
            && !name.starts_with("GL_")
            && !name.starts_with("webgl_")
            && !is_reserved(name)
            && !self.taken.contains(name)
    }

    fn reserve(&mut self, link: &Link, name: &str) -> bool {
        if !self.is_free(name) {
            return false;
        }
        let (stage, links) = self
            .given
            .get_or_insert(name.into(), (link.producer, Vec::new()));
        let is_free = *stage == link.producer && !links.contains(&link.position);
        links.extend(is_free.then_some(link.position));
        is_free
    }
}

fn join(parts: &[&str]) -> String {
    let mut words: Vec<String> = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        let part = part.replace(['[', ']'], "");
        let part = match position {
            0 => &part,
            _ => without_prefix(&part, parts[0]),
        };
        words.extend(part.split(['_', '.']).map(str::to_owned));
    }
    words.retain(|word| !word.is_empty());
    words.join("_")
}

/// `name` without a first word that `first` has too, such as the `v_` of `v_fog` or the `v` of
/// `vFog`.
fn without_prefix<'a>(name: &'a str, first: &str) -> &'a str {
    let end = name.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(0);
    let (word, rest) = name.split_at(end);
    let after = first.strip_prefix(word);
    let is_shared = after.is_some_and(|after| !after.starts_with(char::is_lowercase));
    if is_shared && rest.contains(char::is_alphabetic) {
        rest
    } else {
        name
    }
}
