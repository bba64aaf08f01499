//! Prints tokens roughly as rustfmt would. The text should be readable, because rustc quotes its
//! lines in errors and libraries commit it.

use std::fmt::Write;

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

const INDENT: &str = "    ";

pub fn print(items: TokenStream) -> String {
    print_nested(items, 0)
}

/// Prints `items` that stand inside `depth` modules.
pub fn print_nested(items: TokenStream, depth: usize) -> String {
    let mut printer = Printer {
        text: INDENT.repeat(depth),
        depth,
        spelling: String::new(),
    };
    printer.tokens(Vec::from_iter(items), true);
    printer.text + "\n"
}

struct Printer {
    text: String,
    depth: usize,
    /// The piece that is being read. An operator such as `::` is one piece, and so is a lifetime.
    spelling: String,
}

/// All that the layout depends on, about one piece.
#[derive(Clone, Copy)]
enum Kind {
    /// An identifier or a literal.
    Operand,
    /// A lifetime, or a keyword that needs a space before a following bracket, `&` or `::`. An
    /// identifier needs none: compare `in &list` with `list[0]`.
    Keyword,
    Braces,
    /// A group in round or square brackets.
    Brackets,
    Comma,
    Semicolon,
    Question,
    Colon,
    PathSeparator,
    Dot,
    Range,
    Hash,
    Bang,
    /// `&` or `-`, which may be unary or binary.
    MaybePrefix,
    Less,
    Greater,
    Assign,
    OtherSign,
}
use Kind::*;

impl Printer {
    /// Prints `tokens`. If `is_tall`, each item, statement, field or element gets a line of its
    /// own.
    fn tokens(&mut self, tokens: Vec<TokenTree>, is_tall: bool) {
        let mut before = Vec::with_capacity(tokens.len());
        for token in tokens {
            let kind = match &token {
                TokenTree::Punct(punct) => {
                    self.spelling.push(punct.as_char());
                    if matches!(punct.spacing(), Spacing::Joint) {
                        continue;
                    }
                    Kind::of_sign(&self.spelling)
                }
                TokenTree::Group(group) if is_braced(group) => Braces,
                TokenTree::Group(_) => Brackets,
                word => {
                    let _ = write!(self.spelling, "{word}");
                    Kind::of_word(&self.spelling)
                }
            };
            if is_tall && ends_line(&before, kind) {
                self.new_line();
            } else if has_space(&before, kind) {
                self.text.push(' ');
            }
            before.push(kind);
            if let TokenTree::Group(group) = token {
                self.group(group);
            } else {
                self.text.push_str(&self.spelling);
                self.spelling.clear();
            }
        }
    }

    fn group(&mut self, group: Group) {
        let (delimiter, inside) = (group.delimiter(), group.stream());
        // The stream is copied if the group still shares it.
        drop(group);
        let inside = Vec::from_iter(inside);
        let is_block = |token: &TokenTree| matches!(token, TokenTree::Group(it) if is_braced(it));
        let (open, close, is_tall) = match delimiter {
            Delimiter::Brace => ("{", "}", !inside.is_empty()),
            Delimiter::Bracket => ("[", "]", inside.iter().any(is_block)),
            Delimiter::Parenthesis => ("(", ")", false),
            Delimiter::None => ("", "", false),
        };
        self.text.push_str(open);
        if is_tall {
            self.depth += 1;
            self.new_line();
            self.tokens(inside, true);
            self.depth -= 1;
            self.new_line();
        } else {
            self.tokens(inside, false);
        }
        self.text.push_str(close);
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.push_str(&INDENT.repeat(self.depth));
    }
}

// These match on bytes, because comparing strings is slow in an unoptimized build script.
impl Kind {
    fn of_word(word: &str) -> Kind {
        match word.as_bytes() {
            b"as"
            | b"const"
            | b"else"
            | b"for"
            | b"if"
            | b"impl"
            | b"in"
            | b"let"
            | b"mut"
            | b"use"
            | [b'\'', ..] => Keyword,
            _ => Operand,
        }
    }

    fn of_sign(sign: &str) -> Kind {
        match sign.as_bytes() {
            b"," => Comma,
            b";" => Semicolon,
            b"?" => Question,
            b":" => Colon,
            b"::" => PathSeparator,
            b"." => Dot,
            b".." => Range,
            b"#" => Hash,
            b"!" => Bang,
            b"&" | b"-" => MaybePrefix,
            b"<" => Less,
            b">" => Greater,
            b"=" => Assign,
            _ => OtherSign,
        }
    }

    fn is_sign(self) -> bool {
        !matches!(self, Operand | Keyword | Braces | Brackets)
    }
}

fn is_braced(group: &Group) -> bool {
    matches!(group.delimiter(), Delimiter::Brace)
}

/// Whether to start a new line after the pieces `before`: after an attribute, a block, a `;` or a
/// `,`.
fn ends_line(before: &[Kind], next: Kind) -> bool {
    match before {
        [.., Hash, Brackets] | [.., Semicolon] => true,
        [.., Braces] => !matches!(next, Comma | Semicolon),
        [earlier @ .., Comma] => !is_in_generics(earlier),
        _ => false,
    }
}

/// Whether a `,` after `before` separates generic arguments.
fn is_in_generics(before: &[Kind]) -> bool {
    let is_boundary = |kind: &&Kind| matches!(kind, Less | Greater | Comma | Semicolon | Assign);
    matches!(before.iter().rfind(is_boundary), Some(Less))
}

/// Whether to print a space before `next`. Two operators get a space between them unless they
/// cannot merge into a different one, as `<` and `-` would.
fn has_space(before: &[Kind], next: Kind) -> bool {
    let [earlier @ .., last] = before else {
        return false;
    };
    let is_binary = matches!(earlier, [.., Operand | Braces | Brackets | Question]);
    match (*last, next) {
        (_, Comma | Semicolon | Question) | (PathSeparator | Dot | Hash, _) => false,
        (MaybePrefix | Bang, _) if !is_binary && !next.is_sign() => false,
        (MaybePrefix | Bang, PathSeparator) => is_binary,
        (Bang | Less | Range, _) => next.is_sign(),
        // These continue an operand.
        (
            Operand | Braces | Brackets,
            Brackets | Colon | Dot | Range | Bang | Less | Greater | PathSeparator,
        ) => false,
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
