//! Names for new varyings, which must be the same in two stages and free in all.

use std::collections::{HashMap, HashSet};

use super::varying::global_names;
use super::{Modules, Settings};
use crate::ir::Global;
use crate::language::{Name, Types, is_reserved};

/// A name made of the packed varyings' own is dropped for a plain one past this length.
const LONGEST_JOINED: usize = 20;

pub struct Names {
    taken: HashSet<Name>,
    minify: bool,
    /// How many short names have been tried.
    short: usize,
    /// The next number for each fallback.
    numbers: HashMap<&'static str, usize>,
}

impl Names {
    /// Every declared varying keeps its claim, so that no name comes back with another meaning.
    pub fn new(modules: &Modules, settings: &Settings) -> Names {
        let mut taken: HashSet<Name> = settings.reserved.iter().map(Name::from).collect();
        for (_, module) in modules.iter() {
            for global in &module.globals {
                if let Global::Variable(variable) = *global {
                    taken.extend(global_names(module, variable));
                }
            }
            let Types {
                structs,
                subroutines,
                ..
            } = &module.types;
            let functions = module.functions.iter();
            taken.extend(functions.map(|(_, own)| own.name.clone()));
            taken.extend(structs.iter().map(|(_, own)| own.name.clone()));
            taken.extend(subroutines.iter().map(|(_, name)| name.clone()));
        }
        Names {
            taken,
            minify: settings.minify,
            short: 0,
            numbers: HashMap::new(),
        }
    }

    /// `v_uv` and `v_fog` give `v_uv_fog`; what is too long or taken gives `fallback` and a number.
    pub fn joined(&mut self, parts: &[&str], fallback: &'static str) -> Name {
        if self.minify {
            return self.shortest();
        }
        let joined = join(parts);
        if !joined.is_empty() && joined.len() <= LONGEST_JOINED && self.claim(&joined) {
            return joined.into();
        }
        loop {
            let number = self.numbers.entry(fallback).or_default();
            let name = format!("{fallback}{number}");
            *number += 1;
            if self.claim(&name) {
                return name.into();
            }
        }
    }

    /// Capitals, which leaves the small letters to each stage's own variables.
    pub fn shortest(&mut self) -> Name {
        loop {
            let (letter, number) = (char::from(b'A' + (self.short % 26) as u8), self.short / 26);
            self.short += 1;
            let name = if number == 0 {
                letter.to_string()
            } else {
                format!("{letter}{number}")
            };
            if self.claim(&name) {
                return name.into();
            }
        }
    }

    fn claim(&mut self, name: &str) -> bool {
        let is_forbidden = is_reserved(name)
            || ["gl_", "GL_", "webgl_"]
                .iter()
                .any(|prefix| name.starts_with(prefix));
        !is_forbidden && name.starts_with(char::is_alphabetic) && self.taken.insert(name.into())
    }
}

fn join(parts: &[&str]) -> String {
    let mut words: Vec<String> = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        let part = part.replace(['[', ']'], "");
        let part = if position == 0 {
            &part
        } else {
            without_prefix(&part, parts[0])
        };
        words.extend(
            part.split(['_', '.'])
                .filter(|word| !word.is_empty())
                .map(str::to_owned),
        );
    }
    words.join("_")
}

/// `name` without a first word that `first` has too, such as the `v_` of `v_fog` or the `v` of `vFog`.
fn without_prefix<'a>(name: &'a str, first: &str) -> &'a str {
    let end = name.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(0);
    let (word, rest) = name.split_at(end);
    let is_shared = first
        .strip_prefix(word)
        .is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    if is_shared && rest.contains(char::is_alphabetic) {
        rest
    } else {
        name
    }
}
