//! Text as a tree of lines. An opening brace and its closing brace are one piece, so that no `#if`
//! separates them.

use std::borrow::Cow;

use super::Settings;
use super::align::align;
use crate::arena::Handle;
use crate::conditions::Condition;
use crate::emit::glsl::Run;

pub struct Piece<'a> {
    /// The lines of the piece, such as `if (a) {`, `} else {` and `}`, each with the pieces that
    /// follow it.
    pub parts: Vec<(&'a str, Vec<Piece<'a>>)>,
    /// The configurations that get it.
    pub when: Condition,
    /// The condition of the `#if`s around it, in the text of its own specialization.
    path: Condition,
    /// Two pieces can be joined if their keys are equal.
    key: String,
}

impl<'a> Piece<'a> {
    pub fn line(text: &'a str, when: Condition) -> Self {
        Piece {
            parts: vec![(text, Vec::new())],
            when,
            path: when,
            key: String::new(),
        }
    }

    fn size(&self) -> usize {
        let size = |(line, inner): &(&str, Vec<Piece>)| {
            line.trim().len() + inner.iter().map(Piece::size).sum::<usize>()
        };
        self.parts.iter().map(size).sum()
    }
}

pub fn cut<'a>(runs: &'a [Run], configurations: Condition, settings: &Settings) -> Vec<Piece<'a>> {
    // The pieces whose closing braces have yet to come. The first is a root that holds everything.
    let mut open = vec![Piece::line("", configurations)];
    for run in runs {
        let when = settings.conditions.and(configurations, run.when);
        if when == Condition::NEVER {
            continue;
        }
        let path = if when == configurations {
            Condition::ALWAYS
        } else {
            run.when
        };
        for line in lines(&run.text, settings.minify) {
            let is_code = !line.starts_with('#');
            let closed = open.pop_if(|_| is_code && line.contains('}'));
            let mut piece = closed.unwrap_or_else(|| Piece {
                parts: Vec::new(),
                when,
                path,
                key: path.index().to_string() + ":",
            });
            piece.parts.push((line, Vec::new()));
            piece.key += &without_halving(line);
            if is_code && line.trim_end().ends_with('{') {
                open.push(piece);
            } else if let Some((_, inner)) =
                open.last_mut().and_then(|outer| outer.parts.last_mut())
            {
                inner.push(piece);
            }
        }
    }
    open.remove(0).parts.remove(0).1
}

/// Makes `x / 2.0` and `x * 0.5` compare equal. The optimizer keeps the first at reduced precision
/// and writes the second elsewhere, but both are exact, so either serves.
fn without_halving(line: &str) -> Cow<'_, str> {
    const FORMS: [(&str, &str); 6] = [
        ("/ 2.0", "* 0.5"),
        ("/ 4.0", "* 0.25"),
        ("/ 8.0", "* 0.125"),
        ("/2.", "*.5"),
        ("/4.", "*.25"),
        ("/8.", "*.125"),
    ];
    let mut line = Cow::Borrowed(line);
    for (quotient, product) in FORMS {
        let ends_number =
            |at: usize| !line[at..].starts_with(|next: char| next.is_ascii_alphanumeric());
        let starts = line.rmatch_indices(quotient).map(|(at, _)| at);
        for at in Vec::from_iter(starts.filter(|at| ends_number(at + quotient.len()))) {
            line.to_mut()
                .replace_range(at..at + quotient.len(), product);
        }
    }
    line
}

/// In minified text, a statement counts as a line.
fn lines(text: &str, minify: bool) -> Vec<&str> {
    let mut lines = Vec::new();
    for line in text.split_inclusive('\n') {
        if !minify || line.starts_with('#') {
            lines.push(line);
            continue;
        }
        let mut depth = 0;
        lines.extend(line.split_inclusive(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0 && matches!(character, ';' | '{' | '}')
        }));
    }
    lines
}

/// Merges two lists, so that a piece that both have appears once.
pub fn join<'a>(old: Vec<Piece<'a>>, new: Vec<Piece<'a>>, settings: &Settings) -> Vec<Piece<'a>> {
    let pairs = shared(&old, &new, settings.minify);
    let (mut old, mut new) = (old.into_iter(), new.into_iter());
    let (mut joined, mut next) = (Vec::new(), (0, 0));
    for (i, j) in pairs {
        let gaps = [old.by_ref().take(i - next.0), new.by_ref().take(j - next.1)];
        interleave(gaps.map(Vec::from_iter), &mut joined);
        let twins = old.next().zip(new.next());
        joined.extend(twins.map(|(a, b)| join_twins(a, b, settings)));
        next = (i + 1, j + 1);
    }
    interleave([old.collect(), new.collect()], &mut joined);
    joined
}

/// Adds the pieces that two lists do not share, keeping those of the same open arm together.
fn interleave<'a>([mut old, new]: [Vec<Piece<'a>>; 2], joined: &mut Vec<Piece<'a>>) {
    let mut waiting = Vec::new();
    for piece in new {
        let is_in_arm = |other: &Piece| other.path == piece.path;
        if let Some(first) = old.iter().position(is_in_arm) {
            let run = old[first..].iter().take_while(|p| is_in_arm(p)).count();
            joined.extend(old.drain(..first));
            joined.append(&mut waiting);
            joined.extend(old.drain(..run));
        }
        waiting.push(piece);
    }
    joined.extend(old.into_iter().chain(waiting));
}

fn join_twins<'a>(mut old: Piece<'a>, new: Piece<'a>, settings: &Settings) -> Piece<'a> {
    old.when = settings.conditions.or(old.when, new.when);
    for ((_, inner), (_, more)) in old.parts.iter_mut().zip(new.parts) {
        if !more.is_empty() {
            *inner = join(std::mem::take(inner), more, settings);
        }
    }
    old
}

fn shared(old: &[Piece], new: &[Piece], minify: bool) -> Vec<(usize, usize)> {
    // A shared stretch that is shorter than this is printed twice, as the directives around it
    // would cost more than it saves.
    let least = if minify { 32 } else { 3 };
    let [old_keys, new_keys] =
        [old, new].map(|all| Vec::from_iter(all.iter().map(|piece| &*piece.key)));
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for run in align(&old_keys, &new_keys).chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b) {
        let (first, unmatched) = (run[0].1, pairs.last().map_or(0, |last| last.1 + 1));
        let is_inside = first > unmatched && first + run.len() < new.len();
        let size: usize = new[first..][..run.len()].iter().map(Piece::size).sum();
        if !is_inside || size >= least {
            pairs.extend(run);
        }
    }
    pairs
}
