//! Shrinks a failing program, in steps that keep its behaviour defined. It removes lines and
//! blocks, except those marked [`NEEDED`], and replaces values with constants.

use super::{Check, Checked, Fault, NEEDED, Subject};
use crate::program::Program;

const TYPES: [&str; 13] = [
    "float", "int", "uint", "bool", "vec2", "vec3", "vec4", "ivec2", "ivec3", "ivec4", "uvec2",
    "uvec3", "uvec4",
];
/// An expression that is shorter than this is not worth replacing with a constant.
const SHORT: usize = 16;

/// A smaller valid subject that still fails the check `failed` when it is given to `run`.
pub fn shrink(
    mut subject: Subject,
    failed: Check,
    run: &dyn Fn(&Subject) -> Result<Checked, Fault>,
) -> Subject {
    let fails = |subject: &Subject| run(subject).is_err_and(|fault| fault.check == failed);
    loop {
        let before = subject.program.clone();
        for stage in (0..subject.program.stages.len()).rev() {
            for position in (0..subject.program.stages[stage].1.lines().count()).rev() {
                shrink_line(&mut subject, stage, position, &fails);
            }
        }
        if subject.program == before {
            return subject;
        }
    }
}

fn shrink_line(
    subject: &mut Subject,
    stage: usize,
    position: usize,
    fails: &dyn Fn(&Subject) -> bool,
) {
    let lines: Vec<&str> = subject.program.stages[stage].1.lines().collect();
    let Some(line) = lines.get(position) else {
        return;
    };
    let mut texts = if is_needed(&subject.program, line) {
        Vec::new()
    } else {
        without(&lines, position)
    };
    for simpler in with_constant(line) {
        texts.push(joined(&[
            &lines[..position],
            &[&simpler],
            &lines[position + 1..],
        ]));
    }
    let mut attempts = texts.into_iter().map(|text| {
        let mut smaller = subject.clone();
        smaller.program.stages[stage].1 = text;
        smaller
    });
    if let Some(smaller) = attempts.find(|smaller| smaller.is_valid() && fails(smaller)) {
        *subject = smaller;
    }
}

fn is_needed(program: &Program, line: &str) -> bool {
    let Some((_, reason)) = line.split_once(NEEDED) else {
        return false;
    };
    let Some(name) = reason.strip_prefix(" by ") else {
        return true;
    };
    // The line can go if it and the declaration are the only mentions of the name.
    let lines = program.stages.iter().flat_map(|(_, text)| text.lines());
    lines.filter(|other| other.contains(name)).count() > 2
}

/// The candidates for removing one line. If it opens a block, they remove either the whole block or
/// just its braces.
fn without(lines: &[&str], start: usize) -> Vec<String> {
    let (head, line) = (&lines[..start], lines[start]);
    if !line.ends_with('{') || line.trim_start().starts_with('}') {
        return vec![joined(&[head, &lines[start + 1..]])];
    }
    let mut depth = 0;
    let closes = |line: &&str| {
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        depth == 0
    };
    let Some(length) = lines[start..].iter().position(closes) else {
        return Vec::new();
    };
    let inside = &lines[start + 1..start + length];
    let tail = &lines[start + length + 1..];
    vec![joined(&[head, tail]), joined(&[head, inside, tail])]
}

/// The candidates for replacing a long value that the line assigns or returns, with a constant of
/// each type.
fn with_constant(line: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let starts = line
        .match_indices("= ")
        .chain(line.match_indices("return "));
    for start in starts.map(|(position, mark)| position + mark.len()) {
        let length = line[start..].find(';').unwrap_or(0);
        if length >= SHORT && !line.ends_with('{') && !line.contains("gl_Position =") {
            let (head, tail) = (&line[..start], &line[start + length..]);
            lines.extend(TYPES.map(|ty| format!("{head}{ty}(1){tail}")));
        }
    }
    lines
}

fn joined(parts: &[&[&str]]) -> String {
    parts.concat().join("\n") + "\n"
}
