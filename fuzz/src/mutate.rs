//! Changes to whole words and lines. Most changes to bytes end as a syntax error, and never reach
//! the optimizer.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use libfuzzer_sys::fuzzer_mutate;
use shaderopt_core::testing::tokenize;

/// Changes the first `size` bytes of `data`, and returns their new number.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Random(seed.into());
    let text = str::from_utf8(&data[..size]).ok();
    let edited = text.and_then(|text| match random.below(4) {
        0 => edit_line(text, &mut random),
        1 | 2 => edit_token(text, &mut random),
        _ => None,
    });
    match edited.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
}

/// Copies, moves or removes a line.
fn edit_line(text: &str, random: &mut Random) -> Option<String> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let line = *random.pick(&lines)?;
    match random.below(3) {
        0 => {}
        1 => lines.retain(|other| other.as_ptr() != line.as_ptr()),
        _ => return Some(text.replacen(line, "", 1)),
    }
    lines.insert(random.below(lines.len() + 1), line);
    Some(lines.concat())
}

/// Puts a name in place of a name, a number in place of a number, and so on.
fn edit_token(text: &str, random: &mut Random) -> Option<String> {
    let tokens = tokenize(text).into_iter();
    let mut ranges: Vec<Range<usize>> = tokens.map(|token| token.range).collect();
    let class = |range: &Range<usize>| Class::of(text.as_bytes()[range.start]);
    ranges.retain(|range| class(range).is_some());
    let old = random.pick(&ranges)?.clone();
    ranges.retain(|range| class(range) == class(&old));
    let new = &text[random.pick(&ranges)?.clone()];
    Some([&text[..old.start], new, &text[old.end..]].concat())
}

#[derive(PartialEq)]
enum Class {
    Name,
    Number,
    Operator,
}

impl Class {
    fn of(first: u8) -> Option<Class> {
        match first {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Some(Class::Name),
            b'0'..=b'9' => Some(Class::Number),
            _ => b"+-*/%<>=!&|^".contains(&first).then_some(Class::Operator),
        }
    }
}

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        self.0.hash(&mut hasher);
        self.0 = hasher.finish();
        self.0 as usize % end
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len().max(1)))
    }
}
