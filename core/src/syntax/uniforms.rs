//! Finds the names of uniforms without preprocessing.

use super::directives::directives;
use super::lexer::Lexer;
use super::token::Kind;
use super::{Symbols, has_word};

/// The uniforms and specialization constants that `text` declares outside blocks, in any arm of any
/// `#if`. Names that some `#if` tests are left out.
pub fn uniform_names(text: &str) -> Vec<String> {
    let mut names = declared(text);
    for directive in directives(text) {
        if matches!(&*directive.name, "if" | "ifdef" | "ifndef" | "elif") {
            names.retain(|name| !has_word(&directive.rest, name));
        }
    }
    names
}

fn declared(text: &str) -> Vec<String> {
    let mut lexer = Lexer::of_text(text);
    let (mut symbols, mut names) = (Symbols::new(), Vec::new());
    let (mut depth, mut is_uniform, mut in_initializer) = (0, false, false);
    let mut previous = lexer.clone().next(&mut symbols);
    loop {
        let token = lexer.next(&mut symbols);
        let ends_name = previous.kind == Kind::Identifier
            && matches!(token.kind, Kind::Semicolon | Kind::Comma | Kind::Assign);
        if is_uniform && depth == 0 && !in_initializer && ends_name {
            names.push(previous.spelling(&symbols).to_owned());
        }
        match token.kind {
            Kind::End => return names,
            Kind::Directive => lexer.skip_line(),
            Kind::LeftParen | Kind::LeftBracket => depth += 1,
            Kind::RightParen | Kind::RightBracket => depth -= 1,
            Kind::Semicolon | Kind::LeftBrace => (is_uniform, in_initializer) = (false, false),
            Kind::Comma | Kind::Assign if depth == 0 => in_initializer = token.kind == Kind::Assign,
            _ => is_uniform |= matches!(token.spelling(&symbols), "uniform" | "constant_id"),
        }
        previous = token;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_untested_declarators_count() {
        let text = "uniform P int a, b = N, list[M]; uniform B { int member; } instance;
            layout(constant_id = ID) const int c = 1; const int plain = 1;
            #ifndef TESTED\n uniform int TESTED;\n#endif";
        assert_eq!(super::uniform_names(text), ["a", "b", "c"]);
    }
}
