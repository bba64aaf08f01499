//! Edits a rendered diagnostic. It is for callers that combine several compilations, such as the
//! variants of a program.

use super::Diagnostic;

/// `diagnostic` with `new` in place of the first `old`.
pub fn replaced(diagnostic: &Diagnostic, old: &str, new: &str) -> Diagnostic {
    Diagnostic {
        message: diagnostic.message.replacen(old, new, 1),
        plain: diagnostic.plain.replacen(old, new, 1),
        colored: diagnostic.colored.replacen(old, new, 1),
        ..diagnostic.clone()
    }
}

/// `diagnostic` with one more note below it.
pub fn noted(diagnostic: &Diagnostic, note: &str) -> Diagnostic {
    // Align the `=` with the `|` to the right of the line numbers, if the message shows source
    // lines.
    let mut below_title = diagnostic.plain.lines().skip(1);
    let bar = below_title.find_map(|line| line.find('|').filter(|_| line.trim() == "|"));
    let line = format!("\n{}= note: {note}", " ".repeat(bar.unwrap_or(2)));
    let mut noted = diagnostic.clone();
    noted.plain.push_str(&line);
    noted.colored.push_str(&line);
    noted
}
