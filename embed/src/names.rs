//! Makes valid and unique identifiers for generated items from arbitrary text.

use std::collections::{HashMap, HashSet};

/// How an identifier is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// `light_count`, for modules and fields.
    Snake,
    /// `LIGHT_COUNT`, for constants.
    Upper,
    /// `LightCount`, for types and enum variants.
    Camel,
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "_", "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The identifier for `text`. A Rust keyword gets a trailing `_`.
pub fn identifier(text: &str, case: Case) -> String {
    let mut name = String::new();
    for word in words(text) {
        let joins_numbers = name.ends_with(is_digit) && word.starts_with(is_digit);
        if !name.is_empty() && (case != Case::Camel || joins_numbers) {
            name.push('_');
        }
        let upper = match case {
            Case::Snake => 0,
            Case::Camel => 1,
            Case::Upper => word.len(),
        };
        name.push_str(&word[..upper].to_ascii_uppercase());
        name.push_str(&word[upper..].to_ascii_lowercase());
    }
    if name.is_empty() || name.starts_with(is_digit) {
        name.insert(0, if case == Case::Snake { 'v' } else { 'V' });
    }
    unreserved(name)
}

/// The identifiers that are taken in one scope.
#[derive(Debug, Default)]
pub struct Scope {
    taken: HashSet<String>,
}

impl Scope {
    /// A scope in which these names are already taken.
    pub fn with(items: &[&str]) -> Scope {
        let taken = items.iter().map(|&item| item.to_owned()).collect();
        Scope { taken }
    }

    /// Takes `name` and returns it. If it is already taken, `_` is appended until it is free.
    pub fn add(&mut self, mut name: String) -> String {
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    /// Takes an identifier for each text. If two texts would get the same one in this `case`, as
    /// `scale` and `Scale` would, both keep their original spelling.
    pub fn add_all<'a>(&mut self, texts: impl Iterator<Item = &'a str>, case: Case) -> Vec<String> {
        let texts: Vec<&str> = texts.collect();
        let names: Vec<String> = texts.iter().map(|text| identifier(text, case)).collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for name in &names {
            *uses.entry(name).or_default() += 1;
        }
        let mut chosen = Vec::new();
        for (&text, name) in texts.iter().zip(&names) {
            let keeps_spelling = uses[name.as_str()] > 1 && is_identifier(text);
            let name = if keeps_spelling { text } else { name };
            chosen.push(self.add(unreserved(name.to_owned())));
        }
        chosen
    }
}

/// Whether `text` is an identifier in GLSL and C.
pub fn is_identifier(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    !text.is_empty() && !text.starts_with(is_digit) && text.chars().all(is_part)
}

fn unreserved(mut name: String) -> String {
    if KEYWORDS.contains(&name.as_str()) {
        name.push('_');
    }
    name
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Splits `text` into words. A word ends at any character that is not an ASCII letter or digit, and
/// before a capital that starts a new word: `uMVPMatrix` gives `u`, `MVP` and `Matrix`.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_ascii_alphanumeric()) {
        let bytes = run.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let after_lower = bytes[at - 1].is_ascii_lowercase();
            let before_lower = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            if bytes[at].is_ascii_uppercase() && (after_lower || before_lower) {
                words.push(&run[start..at]);
                start = at;
            }
        }
        if !run.is_empty() {
            words.push(&run[start..]);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_an_identifier() {
        for (text, case, expected) in [
            ("uMVPMatrix", Case::Upper, "U_MVP_MATRIX"),
            ("lights[0].color", Case::Upper, "LIGHTS_0_COLOR"),
            ("sTexture2D", Case::Upper, "S_TEXTURE2D"),
            ("per_frame", Case::Camel, "PerFrame"),
            ("0.5", Case::Camel, "V0_5"),
            ("self", Case::Camel, "Self_"),
            ("post/tone-map", Case::Snake, "post_tone_map"),
            ("type", Case::Snake, "type_"),
            ("é\"", Case::Snake, "v"),
        ] {
            assert_eq!(identifier(text, case), expected);
        }
    }

    #[test]
    fn names_that_collide_keep_their_spelling() {
        let texts = ["color", "Color", "a.b", "a[b]", "tint"];
        let names = Scope::default().add_all(texts.into_iter(), Case::Upper);
        assert_eq!(names, ["color", "Color", "A_B", "A_B_", "TINT"]);
    }
}
