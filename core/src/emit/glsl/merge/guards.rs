//! The directives that protect the output from the macros that the application defines.

use crate::conditions::Unknown;
use crate::sort::sort;
use crate::syntax::{has_word, word_positions};

/// An `#error` line. Old drivers refuse characters outside GLSL's character set even in an arm that
/// they skip, so those are replaced.
pub fn error_line(message: &str) -> String {
    let is_safe = |c: &char| c.is_ascii_alphanumeric() || " _.,:()[]<>=+-".contains(*c);
    format!(
        "#error {}\n",
        message.chars().filter(is_safe).collect::<String>()
    )
}

/// The `#error` lines for a macro, or a version, that has none of the values that the user listed.
pub fn value_checks(tested: &[Unknown]) -> String {
    let mut text = String::new();
    for unknown in tested {
        let name = unknown.name();
        let test = match unknown {
            Unknown::Listed(_, values) => format!("!defined({name}) || {}", unlisted(name, values)),
            Unknown::Version(versions) => unlisted(name, &Unknown::numbers(versions)),
            Unknown::Flag(_) | Unknown::Driver(..) => continue,
        };
        text += &format!("#if {test}\n#error unlisted {name}\n#endif\n");
    }
    text
}

/// The `#error` lines for macros that the stage was compiled without. If the application defined
/// one all the same, it would silently get the picture without that macro.
pub fn absence_checks(names: &[&str]) -> String {
    let check = |name| format!("#ifdef {name}\n#error {name} needs the option open\n#endif\n");
    names.iter().map(check).collect()
}

/// An `#if` expression for "none of `values`". It tests either each value or the gaps between them,
/// whichever is shorter.
fn unlisted(name: &str, values: &[i32]) -> String {
    let mut sorted: Vec<i64> = values.iter().map(|&value| value.into()).collect();
    sort(&mut sorted);
    let each: Vec<String> = sorted
        .iter()
        .map(|value| format!("{name} != {value}"))
        .collect();
    let (lowest, highest) = (sorted[0], sorted[sorted.len() - 1]);
    let mut gaps = vec![format!("{name} < {lowest} || {name} > {highest}")];
    for pair in sorted.windows(2) {
        match pair[1] - pair[0] {
            1 => {}
            2 => gaps.push(format!("{name} == {}", pair[0] + 1)),
            _ => gaps.push(format!("{name} > {} && {name} < {}", pair[0], pair[1])),
        }
    }
    std::cmp::min_by_key(each.join(" && "), gaps.join(" || "), String::len)
}

/// Undefines each macro of the option `open` whose name is also an identifier in the code, as the
/// source must have done. If the text tests that macro too, a new macro first takes over its value.
pub fn shield(mut text: String, open: &[Unknown]) -> String {
    let mut header = String::new();
    for unknown in open
        .iter()
        .filter(|unknown| !unknown.name().starts_with("GL_"))
    {
        let name = unknown.name();
        let mut code = text.lines().filter(|line| !line.starts_with('#'));
        if !code.any(|line| has_word(line, name)) {
            continue;
        }
        let tests = text
            .lines()
            .filter(|line| is_test(line) && has_word(line, name));
        let tests: Vec<&str> = tests.collect();
        if !tests.is_empty() {
            let stand_in = format!("SHADEROPT_OPEN_{}", name.trim_start_matches('_'));
            header += &copy(unknown, &stand_in, &tests);
            text = renamed(&text, name, &stand_in);
        }
        header += &format!("#undef {name}\n");
    }
    header + &text
}

fn is_test(line: &str) -> bool {
    line.starts_with("#if") || line.starts_with("#elif")
}

/// Defines `stand_in` so that each of `tests` gives the same result for it as for the macro.
fn copy(unknown: &Unknown, stand_in: &str, tests: &[&str]) -> String {
    let name = unknown.name();
    let defined = format!("defined({name})");
    let needs_value = |line: &&str| {
        !line.starts_with("#ifdef")
            && !line.starts_with("#ifndef")
            && has_word(&line.replace(&defined, ""), name)
    };
    let cases = match unknown {
        Unknown::Listed(_, values) => values
            .iter()
            .map(|&value| (format!("{name} == {value}"), value))
            .collect(),
        _ if tests.iter().any(needs_value) => vec![
            (format!("{defined} && {name} == 1"), 1),
            (format!("{defined} && {name}"), 2),
            (defined.clone(), 0),
        ],
        _ => vec![(defined.clone(), 1)],
    };
    let case = |(test, value): &(String, i32)| format!("{test}\n#define {stand_in} {value}\n");
    let cases: Vec<String> = cases.iter().map(case).collect();
    format!("#if {}#endif\n", cases.join("#elif "))
}

fn renamed(text: &str, name: &str, stand_in: &str) -> String {
    let mut result = String::new();
    for line in text.split_inclusive('\n') {
        let mut copied = 0;
        for at in word_positions(line, name).filter(|_| is_test(line)) {
            result.extend([&line[copied..at], stand_in]);
            copied = at + name.len();
        }
        result += &line[copied..];
    }
    result
}
