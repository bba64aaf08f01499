//! Makes a failing program small, by dropping lines and blocks for as long as it still fails.

use super::Subject;

/// A smaller valid subject for which `fails` still holds.
pub fn shrink(mut subject: Subject, fails: &dyn Fn(&Subject) -> bool) -> Subject {
    loop {
        let before = subject.program.clone();
        for stage in (0..subject.program.stages.len()).rev() {
            shrink_stage(&mut subject, stage, fails);
        }
        if subject.program == before {
            return subject;
        }
    }
}

fn shrink_stage(subject: &mut Subject, stage: usize, fails: &dyn Fn(&Subject) -> bool) {
    let mut position = subject.program.stages[stage].1.lines().count();
    // The first line is the version.
    while position > 1 {
        position -= 1;
        let lines: Vec<&str> = subject.program.stages[stage].1.lines().collect();
        let attempts = without(&lines, position).into_iter().map(|lines| {
            let mut smaller = subject.clone();
            smaller.program.stages[stage].1 = lines.join("\n") + "\n";
            smaller
        });
        if let Some(smaller) = attempts.into_iter().find(|s| s.is_valid() && fails(s)) {
            *subject = smaller;
        }
    }
}

/// The text without one line; if that opens a block, without the block, or without its brackets.
fn without<'a>(lines: &[&'a str], start: usize) -> Vec<Vec<&'a str>> {
    let Some(line) = lines.get(start) else {
        return Vec::new();
    };
    if !line.ends_with('{') || line.trim_start().starts_with('}') {
        return vec![[&lines[..start], &lines[start + 1..]].concat()];
    }
    let mut depth = 0;
    let closes = |line: &&str| {
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        depth == 0
    };
    let Some(length) = lines[start..].iter().position(closes) else {
        return Vec::new();
    };
    let (head, inside, tail) = (
        &lines[..start],
        &lines[start + 1..start + length],
        &lines[start + length + 1..],
    );
    vec![[head, tail].concat(), [head, inside, tail].concat()]
}
