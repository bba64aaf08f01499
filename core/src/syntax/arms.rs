//! Inspects the open `#if`s in a list of tokens: those that cannot be decided until run time.

use super::token::{Kind, Token};

impl Kind {
    pub fn is_of_conditional(self) -> bool {
        matches!(self, Kind::OpenIf | Kind::OpenElse | Kind::OpenEnd)
    }
}

/// Finds the open `#if` that may have caused an error at `index`, and returns one of its tokens.
/// That is the token at or just before `index` if it belongs to one, or else the innermost
/// enclosing `#if`. If there is none, the error occurs in every configuration.
pub fn to_blame(tokens: &[Token], index: usize) -> Option<Token> {
    let beside = &tokens[index.saturating_sub(1)..=index];
    if let Some(&token) = beside.iter().rfind(|token| token.kind.is_of_conditional()) {
        return Some(token);
    }
    let mut closed = 0;
    for &token in tokens[..index].iter().rev() {
        match token.kind {
            Kind::OpenEnd => closed += 1,
            Kind::OpenIf if closed == 0 => return Some(token),
            Kind::OpenIf => closed -= 1,
            _ => {}
        }
    }
    None
}

/// The token that ends the first arm whose braces do not balance.
pub fn unbalanced(tokens: &[Token]) -> Option<Token> {
    let (mut depth, mut at_arms) = (0isize, Vec::new());
    for &token in tokens {
        match token.kind {
            Kind::LeftBrace => depth += 1,
            Kind::RightBrace => depth -= 1,
            Kind::OpenIf => at_arms.push(depth),
            Kind::OpenElse | Kind::OpenEnd if at_arms.last() != Some(&depth) => return Some(token),
            Kind::OpenEnd => _ = at_arms.pop(),
            _ => {}
        }
    }
    None
}
