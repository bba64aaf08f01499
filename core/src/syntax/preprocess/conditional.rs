//! `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`.
//!
//! A branch whose test is known is either read or skipped. A branch whose test is *open*, which
//! means decided at run time, is read and enclosed in marker tokens for the parser. An `#elif`
//! after an open branch becomes an `#if` inside its `#else`.

use super::Preprocessor;
use super::macros::Reliance;
use crate::arena::Handle;
use crate::conditions::Condition;
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::At;
use crate::syntax::{DecidedArm, Symbol};

/// An `#if` whose `#endif` has not come yet.
pub struct Conditional {
    pub span: Span,
    /// The condition under which the `#if` is reached.
    outer: Condition,
    /// The tests of its open branches.
    open: Vec<Condition>,
    /// While an open branch is being read, the condition under which it is not taken.
    past_branch: Option<Condition>,

    /// While a decided branch is being read, its test and the index of its first token. A branch is
    /// *decided* if its test was open, but the stage has [forked](crate::conditions) and is now
    /// read only for the configurations that take the branch.
    decided: Option<(Condition, usize)>,
    has_taken_branch: bool,
    has_else: bool,

    /// The macro that its test was the first to find undefined, until a second branch begins.
    first_tested: Option<Symbol>,
    /// Whether it has defined that macro as empty, as an include guard does.
    is_include_guard: bool,
}

impl Preprocessor<'_> {
    pub(super) fn begin_conditional(&mut self, span: Span, test: fn(&mut Self) -> Condition) {
        let mut conditional = Conditional {
            span,
            outer: self.path.condition,
            open: Vec::new(),
            past_branch: None,

            decided: None,
            has_taken_branch: false,
            has_else: false,
            first_tested: None,
            is_include_guard: false,
        };
        self.relied_on = Condition::ALWAYS;
        let known = self.found_undefined.len();
        let test = test(self);
        conditional.first_tested = self.found_undefined.get(known).copied();
        let is_read = self.begin_branch(&mut conditional, test, span);
        if self.has_stopped {
            return;
        }
        self.conditionals.push(conditional);
        if !is_read {
            self.skip_branches();
        }
    }

    /// Handles `#elif`, `#else` or `#endif`. Returns whether the text after it should be read.
    pub(super) fn continue_conditional(&mut self, name: Token, span: Span) -> bool {
        let word = self.symbols.text(name.symbol);
        let (is_end, is_else) = (word == "endif", word == "else");
        let mut conditional = match self.conditionals.pop() {
            Some(conditional) if is_end || !conditional.has_else => conditional,
            other => {
                let fault = other.map_or("has no `#if`", |_| "follows `#else`");
                self.fail(Problem::error(format!("this `#{word}` {fault}")).at(span));
                return true;
            }
        };
        if let Some((test, start)) = conditional.decided.take() {
            self.note_decided_arm(test, start);
        }
        if let Some((past, &test)) = conditional.past_branch.take().zip(conditional.open.last()) {
            self.mark(Kind::OpenElse, test, span);
            self.path.condition = past;
        }
        if is_end || is_else {
            let next = self.line()[0];
            self.expect_end(next);
        }
        let first_tested = conditional.first_tested.take();
        if is_end {
            if let Some(guard) = first_tested.filter(|_| conditional.is_include_guard) {
                self.macros[guard].reliance = Reliance::None;
            }
            self.end_conditional(&conditional, span);
            return true;
        }
        let test = match (conditional.has_taken_branch, is_else) {
            (true, true) => Condition::NEVER,
            (true, false) => {
                self.lexer.skip_line();
                Condition::NEVER
            }
            (false, true) => Condition::ALWAYS,
            (false, false) => self.condition(),
        };
        let is_read = self.begin_branch(&mut conditional, test, span);
        if !self.has_stopped {
            conditional.has_else = is_else;
            self.conditionals.push(conditional);
        }
        is_read
    }

    pub(super) fn note_empty_definition(&mut self, name: Symbol) {
        if let Some(innermost) = self.conditionals.last_mut() {
            innermost.is_include_guard |= innermost.first_tested == Some(name);
        }
    }

    /// Returns whether the branch should be read.
    fn begin_branch(&mut self, conditional: &mut Conditional, test: Condition, span: Span) -> bool {
        if let Some(holds) = self.path.decide(test) {
            if holds && self.relied_on != Condition::ALWAYS {
                conditional.decided = Some((self.relied_on, self.tokens.len()));
            }
            conditional.has_taken_branch |= holds;
            return holds;
        }
        self.mark(Kind::OpenIf, test, span);
        let before = self.path.enter(test, true);
        conditional.open.push(test);
        conditional.past_branch = Some(self.path.conditions.without(before, test));
        true
    }

    fn note_decided_arm(&mut self, test: Condition, start: usize) {
        let tokens = self.tokens.get(start..).unwrap_or_default();
        if let Some((first, last)) = tokens.first().zip(tokens.last()) {
            let first = first.span;
            let arms = self.header.decided_arms.get_or_default(last.span);
            arms.push(DecidedArm { test, first });
        }
    }

    /// Ends each open branch. An `#if` that contains only directives leaves no tokens.
    fn end_conditional(&mut self, conditional: &Conditional, span: Span) {
        for &test in conditional.open.iter().rev() {
            let start = self.tokens.len().saturating_sub(2);
            let kinds = self.tokens[start..].iter().map(|token| token.kind);
            if kinds.eq([Kind::OpenIf, Kind::OpenElse]) && !self.has_pragma_after(start) {
                self.tokens.truncate(start);
            } else {
                self.mark(Kind::OpenEnd, test, span);
            }
        }
        self.path.condition = conditional.outer;
    }

    /// Whether a `#pragma shaderopt` comes after the token at `index`.
    fn has_pragma_after(&self, index: usize) -> bool {
        let hint = self.header.hints.last().map(|hint| hint.before);
        let allowed = self.header.allowed.last().map(|allowed| allowed.code);
        let mut places = hint.into_iter().chain(allowed);
        places.any(|at| at.first as usize > index)
    }

    /// Emits a marker token for an open `#if`, `#else` or `#endif`.
    pub(super) fn mark(&mut self, kind: Kind, test: Condition, span: Span) {
        // The `#if` is among the arguments of a macro call. Their tokens are emitted only after the
        // closing `)`, so the marker would land in front of the tokens that it should enclose.
        if self.in_call {
            return self.fork(test);
        }
        // A `max_iterations` that ends an arm is for the loop after `#endif`, but only in the
        // configurations of that arm.
        let here = At::token(self.tokens.len());
        if (self.header.hints.last()).is_some_and(|hint| hint.before == here) {
            return self.fork(test);
        }
        let symbol = self.symbols.intern(&format!("#{}", test.index()));
        self.tests[symbol] = Some(test);
        self.tokens.push(Token::new(kind, symbol, span));
    }

    /// Skips to the next branch that should be read, or past `#endif`, without tokenizing the text
    /// in between.
    pub(super) fn skip_branches(&mut self) {
        let mut depth = 0usize;
        loop {
            self.lexer.in_directive = false;
            self.lexer.skip_to_directive();
            let hash = self.lexer.next(&mut self.symbols);
            if hash.kind == Kind::End {
                return;
            }
            let name = self.directive_name();
            match name.spelling(&self.symbols).as_bytes() {
                b"if" | b"ifdef" | b"ifndef" => depth += 1,
                b"endif" if depth > 0 => depth -= 1,
                b"elif" | b"else" | b"endif" if depth == 0 => {
                    let span = hash.span.to(name.span);
                    if self.continue_conditional(name, span) {
                        return;
                    }
                }
                _ => {}
            }
            self.lexer.skip_line();
        }
    }
}
