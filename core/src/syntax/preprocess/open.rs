//! Macros whose meaning depends on the configuration: those that are set at run time, and those
//! that the source defines inside an `#if` on one of those.

use super::Preprocessor;
use super::macros::Meaning;
use crate::conditions::{Choices, Condition, Flag, Unknown};
use crate::diagnostic::Problem;
use crate::syntax::Symbol;
use crate::syntax::token::{Kind, Token};

impl Preprocessor<'_> {
    /// Stops, so that the stage is read again with `test` decided.
    pub(super) fn fork(&mut self, test: Condition) {
        if !self.has_stopped {
            self.path.fork(test);
        }
        self.stop();
    }

    /// [Forks](crate::conditions) if the current place is inside an arm of a run-time `#if`. It is
    /// for constructs that cannot be handled there.
    pub(super) fn fork_if_conditional(&mut self) {
        if !self.has_stopped {
            self.path.fork_if_conditional();
        }
        if self.path.forked().is_some() {
            self.stop();
        }
    }

    /// Runs `read` under the assumption that `test` is true, or false if `holds` is false.
    pub(super) fn assuming<T>(
        &mut self,
        test: Condition,
        holds: bool,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.path.enter(test, holds);
        let result = read(self);
        self.path.condition = outer;
        result
    }

    /// The meaning of a macro that is set at run time, with one case for each of its possible
    /// values.
    pub(super) fn leave_open(&mut self, unknown: Unknown) -> Meaning {
        let meanings = match &unknown {
            Unknown::Listed(_, values) => values.iter().copied().map(Meaning::Given).collect(),
            _ => Vec::from([Flag::Undefined, Flag::One, Flag::Zero, Flag::Other].map(of_flag)),
        };
        let case = |choice| self.path.conditions.is(&unknown, Choices::one(choice));
        let cases = (0..unknown.count()).map(case).zip(meanings).collect();
        self.tested.open.push(unknown);
        Meaning::Varies(cases)
    }

    /// The meanings that a name can have at the current place, each with its condition.
    pub(super) fn cases(&mut self, symbol: Symbol) -> Vec<(Condition, Meaning)> {
        let mut cases = self.all_cases(symbol);
        if cases.len() > 1 {
            self.rely_on(&cases);
        }
        cases.retain(|&(when, _)| self.path.decide(when) != Some(false));
        cases
    }

    /// Adds to `relied_on` which of these cases are still possible in this specialization.
    fn rely_on(&mut self, cases: &[(Condition, Meaning)]) {
        let conditions = &self.path.conditions;
        let each = cases.iter().map(|&(when, _)| when);
        let possible = conditions.any(each.filter(|&when| self.path.is_possible(when)));
        if !conditions.asks_driver(possible) {
            self.relied_on = conditions.and(self.relied_on, possible);
        }
    }

    fn all_cases(&mut self, symbol: Symbol) -> Vec<(Condition, Meaning)> {
        self.look_at(symbol);
        match &self.macros[symbol].meaning {
            Meaning::Varies(cases) => cases.to_vec(),
            only => vec![(Condition::ALWAYS, only.clone())],
        }
    }

    /// What a name means at the current place. If that varies, the error is a test that it depends
    /// on.
    pub(super) fn meaning(&mut self, symbol: Symbol) -> Result<Meaning, Condition> {
        match &self.cases(symbol)[..] {
            [] => Ok(Meaning::Undefined),
            [(_, only)] => Ok(only.clone()),
            [(first, _), ..] => Err(*first),
        }
    }

    /// Gives a name a meaning in the configurations that reach the current place.
    pub(super) fn assign(&mut self, symbol: Symbol, meaning: Meaning) {
        let (conditions, here) = (self.path.conditions.clone(), self.path.condition);
        if here == Condition::ALWAYS {
            self.macros[symbol].meaning = meaning;
            return;
        }
        let (mut assigned, mut cases) = (here, Vec::new());
        for (when, old) in self.all_cases(symbol) {
            if old.is_same_as(&meaning) {
                assigned = conditions.or(assigned, when);
            } else {
                cases.push((conditions.without(when, here), old));
            }
        }
        cases.push((assigned, meaning));
        cases.retain(|&(when, _)| when != Condition::NEVER);
        self.macros[symbol].meaning = Meaning::Varies(cases.into());
    }

    /// Expands a macro whose meaning varies, and returns whether `name` was consumed. In an `#if`,
    /// a macro that can only be a number is left for the evaluation, which may not need its value.
    pub(super) fn expand_varying(&mut self, name: Token) -> bool {
        let test = match self.meaning(name.symbol) {
            Ok(meaning) => return self.expand_as(name, meaning),
            Err(test) => test,
        };
        if !self.in_condition {
            self.expand_in_arms(name, test);
            return true;
        }
        let is_text = |(_, meaning): &(_, Meaning)| matches!(meaning, Meaning::Macro(_));
        if self.argument_depth > 0 || self.cases(name.symbol).iter().any(is_text) {
            self.undecided.get_or_insert(test);
        }
        false
    }

    /// Expands a macro and its arguments twice, as if the source had them in both arms of an `#if
    /// test`.
    fn expand_in_arms(&mut self, name: Token, test: Condition) {
        let is_in_code = self.argument_depth == 0 && !self.lexer.in_directive;
        if !is_in_code || self.path.conditions.asks_driver(test) {
            return self.fork(test);
        }
        let cases = self.cases(name.symbol);
        let mut call = vec![name];
        if cases.iter().any(|(_, meaning)| may_take_arguments(meaning)) {
            let Some(length) = self.length_of_arguments() else {
                return self.fork(test);
            };
            call.extend((0..length).map(|_| self.next_raw()));
        }
        for (holds, kind) in [(true, Kind::OpenIf), (false, Kind::OpenElse)] {
            self.mark(kind, test, name.span);
            self.assuming(test, holds, |this| {
                this.read_next(&call, name);
                this.read_to_end();
            });
        }
        self.mark(Kind::OpenEnd, test, name.span);
    }

    /// The number of tokens in the argument list that comes next, with its parentheses, or 0 if
    /// none does. Returns `None` if a directive, or the end of a macro or of the file, interrupts
    /// it.
    fn length_of_arguments(&mut self) -> Option<usize> {
        let mut pending = self.pending.iter().rev().copied();
        let mut lexer = self.lexer.clone();
        let (mut length, mut depth) = (0, 0);
        loop {
            let next = pending.next();
            match next.unwrap_or_else(|| lexer.next(&mut self.symbols)).kind {
                Kind::Directive | Kind::EndOfMacro | Kind::UnclosedComment => return None,
                Kind::LeftParen => depth += 1,
                _ if depth == 0 => return Some(length),
                Kind::End => return None,
                Kind::RightParen => depth -= 1,
                _ => {}
            }
            length += 1;
        }
    }

    /// The error for the configurations in which an open macro has a value that the options do not
    /// list.
    pub(super) fn unlisted(&self, name: Token) -> Problem {
        let text = self.symbols.text(name.symbol);
        let message = format!("the open macro `{text}` is built only for the value 1");
        let help = format!("list its values: `open = {{ {text} = [1, 2] }}` (`--open {text}=1,2`)");
        let problem = Problem::error(message).label(name.span, "its value is used here");
        problem.help(help)
    }
}

/// Whether a macro has parameters, or its expansion may end in the name of a macro that has.
fn may_take_arguments(meaning: &Meaning) -> bool {
    let Meaning::Macro(definition) = meaning else {
        return false;
    };
    let mut kinds = definition.body.iter().map(|token| token.kind);
    definition.parameters.is_some()
        || kinds.clone().next_back() == Some(Kind::Identifier)
        || kinds.any(|kind| kind == Kind::HashHash)
}

fn of_flag(flag: Flag) -> Meaning {
    match flag {
        Flag::Undefined => Meaning::Undefined,
        Flag::One => Meaning::Given(1),
        Flag::Zero => Meaning::Unlisted { is_zero: true },
        Flag::Other => Meaning::Unlisted { is_zero: false },
    }
}
