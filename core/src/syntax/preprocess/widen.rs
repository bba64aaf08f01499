//! Widens an `#if` that is decided at run time, and lies inside a statement, so that it encloses
//! the whole statement. That avoids compiling the stage separately for each arm, which is called a
//! fork.
//!
//! ```text
//! x = a #if(A) * b #else #endif;    =>    #if(A) x = a * b; #else x = a; #endif
//! if (a #if(A) && b #else #endif) { ... }    =>    if (#if(A) a && b #else a #endif) { ... }
//! while (a #if(A) && b #else #endif) { ... }    =>    #if(A) while (a && b) { ... } #else ... #endif
//! ```
//!
//! Every configuration still gets the same tokens. So this code need not know the grammar exactly:
//! if it guesses a statement's bounds wrongly, the parser just forks.

use super::Preprocessor;
use crate::arena::Map;
use crate::limits;
use crate::sort::sort_by_key;
use crate::source::Span;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::At;
use crate::syntax::{Allowed, Hint};

/// A statement that would need more copies than this is not widened, and so causes a fork.
const MOST_COPIES: usize = 8;
/// A statement whose body has more items than this is not widened either.
const LONGEST_BODY: usize = 1024;

enum Item {
    Token(Token),
    /// Its `#if`, and its two arms.
    Conditional(Token, [Vec<Item>; 2]),
}

impl Preprocessor<'_> {
    pub(super) fn widen_conditionals(&mut self) {
        if self.has_stopped || self.tested.open.is_empty() {
            return;
        }
        let original = std::mem::take(&mut self.tokens);
        self.add_statements(&items(&mut original.iter()), MOST_COPIES);
        if self.tokens.len() > limits::TOKENS {
            self.tokens = original;
        } else if !self.header.hints.is_empty() || !self.header.allowed.is_empty() {
            self.move_pragmas(&original);
        }
    }

    /// Emits `items`, widening the `#if`s in each statement. A statement with a body may be copied
    /// at most `room` times.
    fn add_statements(&mut self, mut items: &[Item], room: usize) {
        while let Some(head) = items.split_off(..self.head_length(items)) {
            let is_whole = matches!(head, [Item::Conditional(_, arms)] if are_whole(arms));
            let ends_in = |kind| head.last().is_some_and(|last| ends_with(last, &[kind]));
            let copies = copies(head);
            if !is_whole && ends_in(Kind::Semicolon) && (2..=MOST_COPIES).contains(&copies) {
                self.add_copies(Vec::new(), head.iter().rev().collect(), &|_| {});
            } else if (2..=MOST_COPIES).contains(&copies)
                && let Some([before, test, after]) = self.split_at_test(head)
            {
                before.iter().for_each(|item| self.add_item(item, room));
                self.add_copies(Vec::new(), test.iter().rev().collect(), &|_| {});
                after.iter().for_each(|item| self.add_item(item, room));
            } else if ends_in(Kind::LeftBrace)
                && (2..=room).contains(&copies)
                && let Some(length) = self.body_length(items)
                && let Some(body) = items.split_off(..length)
            {
                let add_body = |this: &mut Self| this.add_statements(body, room / copies);
                self.add_copies(Vec::new(), head.iter().rev().collect(), &add_body);
            } else {
                head.iter().for_each(|item| self.add_item(item, room));
            }
        }
    }

    /// The number of items up to the first `;` or brace. A `case` label counts as a statement by
    /// itself, because a copy of it inside an arm would cause a fork.
    fn head_length(&self, items: &[Item]) -> usize {
        let head = &items[..first_length(items)];
        let is_label = |first| self.is_word(first, "case") || self.is_word(first, "default");
        if head.first().is_some_and(is_label)
            && let Some(colon) = head.iter().position(|item| self.is_word(item, ":"))
        {
            return colon + 1;
        }
        head.len().max(1)
    }

    fn add_item(&mut self, item: &Item, room: usize) {
        match item {
            Item::Token(token) => self.tokens.push(*token),
            Item::Conditional(start, arms) => {
                self.add_arms(*start, &|this, arm| this.add_statements(&arms[arm], room));
            }
        }
    }

    /// Splits `if (a) {` into the items before `a`, `a` itself, and the items after it.
    fn split_at_test<'i>(&self, head: &'i [Item]) -> Option<[&'i [Item]; 3]> {
        let start = 2 + usize::from(self.is_word(head.first()?, "else"));
        let (before, rest) = head.split_at_checked(start)?;
        let (test, after) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
        let is_branch = self.is_word(&before[start - 2], "if")
            && never_closes(test)
            && self.is_word(&after[0], ")")
            && self.is_word(&after[1], "{");
        is_branch.then_some([before, test, after])
    }

    fn is_word(&self, item: &Item, word: &str) -> bool {
        matches!(item, Item::Token(token) if token.spelling(&self.symbols) == word)
    }

    /// The number of items from after a `{` to the matching `}`, including any `else` that follows.
    fn body_length(&self, items: &[Item]) -> Option<usize> {
        let is_else = |item| self.is_word(item, "else");
        let mut depth = 1;
        for (index, item) in items.iter().enumerate().take(LONGEST_BODY) {
            depth += i32::from(ends_with(item, &[Kind::LeftBrace]));
            depth -=
                i32::from(matches!(item, Item::Token(token) if token.kind == Kind::RightBrace));
            let has_ended = depth == 0 && ends_with(item, Kind::BOUNDARIES);
            if has_ended && !items.get(index + 1).is_some_and(is_else) {
                return Some(index + 1);
            }
        }
        None
    }

    /// Emits one copy of a statement for each combination of its arms. `done` has the tokens of the
    /// copy so far, and `rest` is a stack of the remaining items. `finish` is called at the end of
    /// each copy.
    fn add_copies(
        &mut self,
        mut done: Vec<Token>,
        mut rest: Vec<&Item>,
        finish: &dyn Fn(&mut Self),
    ) {
        while let Some(item) = rest.pop() {
            match item {
                Item::Token(token) => done.push(*token),
                Item::Conditional(start, arms) => {
                    return self.add_arms(*start, &|this, arm| {
                        let rest = rest.iter().copied().chain(arms[arm].iter().rev());
                        this.add_copies(done.clone(), rest.collect(), finish);
                    });
                }
            }
        }
        self.tokens.extend(done);
        finish(self);
    }

    /// Emits an `#if` with both arms, or only one arm if an enclosing `#if` now decides the test.
    fn add_arms(&mut self, start: Token, add: &dyn Fn(&mut Self, usize)) {
        let test = self.tests[start.symbol].expect("a conditional has a test");
        if let Some(holds) = self.path.decide(test) {
            return add(self, usize::from(!holds));
        }
        self.tokens.push(start);
        for (arm, kind) in [Kind::OpenElse, Kind::OpenEnd].into_iter().enumerate() {
            self.assuming(test, arm == 0, |this| add(this, arm));
            self.tokens.push(Token { kind, ..start });
        }
    }

    /// Updates the position of each pragma. That is the index of the token after it, which may have
    /// moved or been copied.
    fn move_pragmas(&mut self, original: &[Token]) {
        let mut places: Map<(Span, u8), Vec<At>> = Map::default();
        let key = |token: &Token| (token.span, token.kind as u8);
        for (index, token) in self.tokens.iter().enumerate() {
            places.get_or_default(key(token)).push(At::token(index));
        }
        let moved = |at: At| {
            let places = places.get(&key(&original[at.first as usize]));
            places.into_iter().flatten().copied()
        };
        let header = &mut self.header;
        for hint in std::mem::take(&mut header.hints) {
            let copies = moved(hint.before).map(|before| Hint { before, ..hint });
            header.hints.extend(copies);
        }
        for allowed in std::mem::take(&mut header.allowed) {
            let copies = moved(allowed.code).map(|code| Allowed { code, ..allowed });
            header.allowed.extend(copies);
        }
        sort_by_key(&mut header.allowed, |allowed| allowed.code.first);
    }
}

/// Groups tokens into items, up to the end of the current arm.
fn items(tokens: &mut std::slice::Iter<Token>) -> Vec<Item> {
    let mut list = Vec::new();
    while let Some(&token) = tokens.next() {
        list.push(match token.kind {
            Kind::OpenIf => Item::Conditional(token, [items(tokens), items(tokens)]),
            Kind::OpenElse | Kind::OpenEnd => break,
            _ => Item::Token(token),
        });
    }
    list
}

/// How many items there are up to the first `;` or brace.
fn first_length(items: &[Item]) -> usize {
    let mut depth = 0;
    for (index, item) in items.iter().enumerate() {
        match item {
            Item::Conditional(_, arms) if index == 0 && are_whole(arms) => return 1,
            Item::Token(token) if token.kind == Kind::LeftParen => depth += 1,
            Item::Token(token) if token.kind == Kind::RightParen => depth -= 1,
            _ if depth <= 0 && ends_with(item, Kind::BOUNDARIES) => return index + 1,
            _ => {}
        }
    }
    items.len()
}

/// Whether a `(` just before `items` stays open through all of them. It does not in `if (a) for
/// (;;)`.
fn never_closes(items: &[Item]) -> bool {
    let mut depth = 0;
    items.iter().all(|item| {
        depth += i32::from(ends_with(item, &[Kind::LeftParen]));
        depth -= i32::from(matches!(item, Item::Token(token) if token.kind == Kind::RightParen));
        depth >= 0
    })
}

/// Whether each arm is empty, or ends at the end of a statement.
fn are_whole(arms: &[Vec<Item>; 2]) -> bool {
    let mut last_items = arms.iter().flat_map(|arm| arm.last());
    last_items.all(|last| match last {
        Item::Token(token) => Kind::BOUNDARIES.contains(&token.kind),
        Item::Conditional(_, arms) => are_whole(arms),
    })
}

/// Whether an item ends with one of these tokens in every configuration.
fn ends_with(item: &Item, kinds: &[Kind]) -> bool {
    match item {
        Item::Token(token) => kinds.contains(&token.kind),
        Item::Conditional(_, arms) => arms
            .iter()
            .all(|arm| arm.last().is_some_and(|last| ends_with(last, kinds))),
    }
}

/// How many different sequences of tokens the items stand for.
fn copies(items: &[Item]) -> usize {
    let of_item = |item: &Item| match item {
        Item::Token(_) => 1,
        Item::Conditional(_, [then, otherwise]) => copies(then).saturating_add(copies(otherwise)),
    };
    items.iter().map(of_item).fold(1, usize::saturating_mul)
}
