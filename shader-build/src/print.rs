//! Prints tokens roughly as rustfmt would. The text should be readable, because rustc quotes its
//! lines in errors and libraries commit it.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// The keywords that need a space before a following bracket, `&` or `::`. An identifier needs
/// none: compare `in &list` with `list[0]`.
const KEYWORDS: [&str; 10] = [
    "as", "const", "else", "for", "if", "impl", "in", "let", "mut", "use",
];

pub fn print(items: TokenStream) -> String {
    let mut printer = Printer::default();
    printer.tokens(items, true);
    printer.text + "\n"
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
}

/// A token, except that an operator of several characters, such as `::`, is one piece.
enum Piece {
    Word(String),
    Sign(String),
    Group(Group),
}

impl Printer {
    /// Prints `tokens`. If `is_tall`, each item, statement, field or element gets a line of its
    /// own.
    fn tokens(&mut self, tokens: TokenStream, is_tall: bool) {
        let pieces = pieces(tokens);
        for (at, piece) in pieces.iter().enumerate() {
            let before = &pieces[..at];
            if is_tall && ends_line(before, piece) {
                self.new_line();
            } else if has_space(before, piece) {
                self.text.push(' ');
            }
            match piece {
                Piece::Word(text) | Piece::Sign(text) => self.text.push_str(text),
                Piece::Group(group) => self.group(group),
            }
        }
    }

    fn group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::None => ("", ""),
        };
        let mut inside = group.stream().into_iter();
        let is_tall = match group.delimiter() {
            Delimiter::Brace => inside.next().is_some(),
            Delimiter::Bracket => {
                inside.any(|token| matches!(token, TokenTree::Group(inner) if is_braced(&inner)))
            }
            _ => false,
        };
        self.text.push_str(open);
        if is_tall {
            self.depth += 1;
            self.new_line();
            self.tokens(group.stream(), true);
            self.depth -= 1;
            self.new_line();
        } else {
            self.tokens(group.stream(), false);
        }
        self.text.push_str(close);
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.push_str(&"    ".repeat(self.depth));
    }
}

impl Piece {
    fn sign(&self) -> &str {
        match self {
            Piece::Sign(sign) => sign,
            _ => "",
        }
    }

    /// Whether this piece can be the end of an operand, so that a following `::`, `(` or `[`
    /// continues it.
    fn ends_operand(&self) -> bool {
        match self {
            Piece::Word(word) => !KEYWORDS.contains(&word.as_str()) && !word.starts_with('\''),
            Piece::Sign(sign) => sign == "?",
            Piece::Group(_) => true,
        }
    }
}

fn pieces(tokens: TokenStream) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut joint = String::new();
    for token in tokens {
        match token {
            TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint => {
                joint.push(punct.as_char())
            }
            TokenTree::Punct(last) => {
                pieces.push(Piece::Sign(format!("{}{last}", std::mem::take(&mut joint))))
            }
            TokenTree::Group(group) => pieces.push(Piece::Group(group)),
            // The only punctuation that can be joined to a word is the `'` of a lifetime.
            word => pieces.push(Piece::Word(format!("{}{word}", std::mem::take(&mut joint)))),
        }
    }
    pieces
}

fn is_braced(group: &Group) -> bool {
    group.delimiter() == Delimiter::Brace
}

/// Whether to start a new line after the pieces `before`: after an attribute, a block, a `;` or a
/// `,`.
fn ends_line(before: &[Piece], next: &Piece) -> bool {
    match before {
        [.., hash, Piece::Group(_)] if hash.sign() == "#" => true,
        [.., Piece::Group(group)] => is_braced(group) && !matches!(next.sign(), "," | ";"),
        [.., last] => last.sign() == ";" || last.sign() == "," && !is_in_generics(before),
        [] => false,
    }
}

/// Whether the `,` at the end of `before` separates generic arguments.
fn is_in_generics(before: &[Piece]) -> bool {
    let mut signs = before.iter().rev().skip(1).map(Piece::sign);
    signs.find(|&sign| matches!(sign, "<" | ">" | "," | ";" | "=")) == Some("<")
}

/// Whether to print a space before `next`. Two operators get a space between them unless they
/// cannot merge into a different one, as `<` and `-` would.
fn has_space(before: &[Piece], next: &Piece) -> bool {
    let Some((last, earlier)) = before.split_last() else {
        return false;
    };
    let is_prefix = !earlier.last().is_some_and(Piece::ends_operand);
    match (last.sign(), next.sign()) {
        (_, "," | ";" | "?") | ("::" | "." | "#", _) => false,
        ("&" | "-" | "!", "" | "::") if is_prefix => false,
        ("!" | "<" | "..", "") => false,
        ("", ":" | "." | ".." | "!" | "<" | ">" | "::") => !last.ends_operand(),
        ("", "") => {
            !(last.ends_operand() && matches!(next, Piece::Group(group) if !is_braced(group)))
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    #[test]
    fn items_read_as_they_were_written() {
        let printed = super::print(quote! {
            #[doc = "a"]
            pub const A: &[::b::C<f32, 1>] = &[C { d: -1, e: x.y[0] - f(&z)? }];
            fn g(h: &'static [u8]) -> bool { h[1..] < -1 }
        });
        let expected = "#[doc = \"a\"]
pub const A: &[::b::C<f32, 1>] = &[
    C {
        d: -1,
        e: x.y[0] - f(&z)?
    }
];
fn g(h: &'static [u8]) -> bool {
    h[1..]< -1
}
";
        assert_eq!(printed, expected);
    }
}
