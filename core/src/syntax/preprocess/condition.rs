//! The integer expressions of `#if`, `#elif` and `#line`.
//!
//! A macro that is set at run time is first treated as an unknown value. Only if the result depends
//! on it is the expression evaluated again for each of its possible values. So `defined(OPEN) && 0`
//! is simply false.

use std::rc::Rc;

use super::directive::split_line;
use super::macros::{Meaning, TARGET_IS_ES};
use super::{Preprocessor, over_limit};
use crate::conditions::Condition;
use crate::diagnostic::Problem;
use crate::limits;
use crate::syntax::parse::binary_operator;
use crate::syntax::token::{Kind, Token};
use crate::syntax::{Symbol, number};

#[derive(Clone)]
enum Value {
    Known(i64),
    /// The value is unknown. It depends at least on whether this condition holds.
    Depends(Condition),
    /// The value is known only to be non-zero. An operation that needs more gives this error.
    True(Rc<Problem>),
    /// An error, unless `&&` or `||` skips it.
    Invalid(Rc<Problem>),
}

/// A token of an expression, with its value if it is an operand.
type Item = (Token, Option<Value>);

impl Preprocessor<'_> {
    /// The configurations in which the test of an `#if` or `#elif` is true.
    pub(super) fn condition(&mut self) -> Condition {
        let line = self.line();
        let (written, end) = split_line(&line);
        self.spent.cases = 0;
        self.truth(end, &|this| this.evaluate(written, end))
    }

    /// The configurations in which the test of an `#ifdef` or `#ifndef` is true.
    pub(super) fn defined_condition(&mut self, is_wanted: bool) -> Condition {
        let line = self.line();
        if line[0].kind != Kind::Identifier {
            self.expected("the name of a macro", line[0]);
            return Condition::NEVER;
        }
        self.expect_end(line[1]);
        self.spent.cases = 0;
        self.in_condition = true;
        let defined = self.truth(line[0], &|this| this.is_defined(line[0].symbol));
        self.in_condition = false;
        let conditions = &self.path.conditions;
        conditions.arm(Condition::ALWAYS, defined, is_wanted)
    }

    /// The configurations in which `evaluate` gives a non-zero value.
    fn truth(&mut self, at: Token, evaluate: &dyn Fn(&mut Self) -> Value) -> Condition {
        self.spent.cases += 1;
        if self.spent.cases > limits::CONDITION_CASES {
            let problem = over_limit("this condition", limits::CONDITION_CASES, "cases");
            let problem = problem.at(at.span).unsupported();
            self.problems.extend((!self.has_stopped).then_some(problem));
            self.stop();
        }
        if self.has_stopped {
            return Condition::NEVER;
        }
        match evaluate(self) {
            Value::Known(0) => {}
            Value::Known(_) | Value::True(_) => return Condition::ALWAYS,
            Value::Invalid(problem) => self.fail(Rc::unwrap_or_clone(problem)),
            // This tests a driver's macro. The answer decides which features the optimizer may use,
            // so the stage is compiled once for each answer.
            Value::Depends(test) if self.path.conditions.asks_driver(test) => self.fork(test),
            Value::Depends(test) => {
                let then = self.assuming(test, true, |this| this.truth(at, evaluate));
                let otherwise = self.assuming(test, false, |this| this.truth(at, evaluate));
                return self.path.conditions.choose(test, then, otherwise);
            }
        }
        Condition::NEVER
    }

    fn evaluate(&mut self, written: &[Token], end: Token) -> Value {
        let items = self.items(written, end);
        if let Some(test) = self.undecided.take() {
            return Value::Depends(test);
        }
        let mut reader = Reader::new(&items);
        let value = reader.expression(0);
        reader.expect(Kind::EndOfLine, "an operator");
        let Some((what, found)) = reader.fault else {
            return value;
        };
        self.expected(what, found);
        Value::Known(0)
    }

    /// The one or two numbers of a `#line`, whose macros are already expanded.
    pub(super) fn line_numbers(
        &mut self,
        tokens: &[Token],
        end: Token,
    ) -> Option<(i64, Option<i64>)> {
        let items = self.items(tokens, end);
        let mut reader = Reader::new(&items);
        let line = reader.expression(0);
        let file = (reader.peek().kind != Kind::EndOfLine).then(|| reader.expression(0));
        reader.expect(Kind::EndOfLine, "the end of the line");
        let has_name = tokens.iter().any(|token| token.kind == Kind::Identifier);
        match (reader.fault, line, file) {
            (Some((what, found)), ..) => self.expected(what, found),
            (_, Value::Known(line), None) if !has_name => return Some((line, None)),
            (_, Value::Known(line), Some(Value::Known(file))) if !has_name => {
                return Some((line, Some(file)));
            }
            _ => self.expected("a line number", tokens[0]),
        }
        None
    }

    fn items(&mut self, written: &[Token], end: Token) -> Vec<Item> {
        let defined = self.symbols.intern("defined");
        let mut items = Vec::with_capacity(written.len() + 1);
        self.in_condition = true;
        self.read_next(written, end);
        loop {
            let token = self.next_expanded();
            let value = match token.kind {
                Kind::End => break,
                Kind::Identifier if token.symbol == defined => Some(self.defined_operand()),
                Kind::Identifier => Some(self.leftover_name(token)),
                Kind::Number => {
                    let read = number::integer(self.symbols.text(token.symbol));
                    read.map(|(literal, _)| Value::Known(literal.bits as i64))
                }
                _ => None,
            };
            items.push((token, value));
        }
        self.in_condition = false;
        items.push((end, None));
        items
    }

    fn defined_operand(&mut self) -> Value {
        let mut name = self.next_raw();
        let has_parentheses = name.kind == Kind::LeftParen;
        if has_parentheses {
            name = self.next_raw();
        }
        if name.kind != Kind::Identifier
            || has_parentheses && self.next_raw().kind != Kind::RightParen
        {
            self.fail(Problem::error("`defined` takes the name of one macro").at(name.span));
            return Value::Known(0);
        }
        self.is_defined(name.symbol)
    }

    fn is_defined(&mut self, symbol: Symbol) -> Value {
        self.tested.reads_family |= self.symbols.text(symbol) == "GL_ES";
        let mut cases = self.cases(symbol);
        let count = cases.len();
        cases.retain(|(_, meaning)| !matches!(meaning, Meaning::Undefined));
        self.note_test(symbol, cases.len() < count);
        let each = cases.iter().map(|&(when, _)| when);
        let defined = self.path.conditions.any(each);
        let known = self.path.decide(defined);
        known.map_or(Value::Depends(defined), |holds| Value::Known(holds.into()))
    }

    /// The value of a name that is still in a condition after macro expansion.
    fn leftover_name(&mut self, name: Token) -> Value {
        match self.meaning(name.symbol) {
            Err(test) => return Value::Depends(test),
            Ok(Meaning::Unlisted { is_zero: true }) => return Value::Known(0),
            Ok(Meaning::Unlisted { .. }) => return Value::True(Rc::new(self.unlisted(name))),
            Ok(_) => self.is_defined(name.symbol),
        };
        let text = self.symbols.text(name.symbol);
        // This macro counts as 0 even in ES, so that both `#if` and `#ifdef` can test it.
        let is_our_flag = text == TARGET_IS_ES && self.input.target.is_some();
        if !self.input.version.is_es() || is_our_flag {
            return Value::Known(0);
        }
        let problem = Problem::error(format!("the macro `{text}` is not defined")).at(name.span);
        let problem = problem.note("in GLSL ES, an undefined name does not count as 0");
        let remedy = if self.input.open.iter().any(|open| open.name() == text) {
            format!(
                "list its values if the application always defines it: `open = {{ {text} = [0, 1] }}`"
            )
        } else {
            "define it with `defines` (`-D`), list it in `open` if the application defines it"
                .to_owned()
        };
        let help = format!("{remedy}, or test `defined({text})` first");
        Value::Invalid(Rc::new(problem.help(help)))
    }
}

/// Parses an expression, and evaluates it at the same time.
struct Reader<'a> {
    /// The last item is the end of the line.
    items: &'a [Item],
    at: usize,
    depth: usize,
    /// What was expected at the first syntax error, and what was found.
    fault: Option<(&'static str, Token)>,
}

impl<'a> Reader<'a> {
    fn new(items: &'a [Item]) -> Self {
        Reader {
            items,
            at: 0,
            depth: 0,
            fault: None,
        }
    }

    fn peek(&self) -> Token {
        self.items[self.at].0
    }

    /// Skips to the end, so that parsing ends.
    fn give_up(&mut self, expected: &'static str) -> Value {
        self.fault.get_or_insert((expected, self.peek()));
        self.at = self.items.len() - 1;
        Value::Known(0)
    }

    fn expect(&mut self, kind: Kind, expected: &'static str) {
        if self.peek().kind != kind {
            self.give_up(expected);
        } else if kind != Kind::EndOfLine {
            self.at += 1;
        }
    }

    /// Reads the operators whose precedence is higher than `floor`.
    fn expression(&mut self, floor: u8) -> Value {
        let mut left = self.operand();
        loop {
            let operator = self.peek();
            let power = binding_power(operator.kind);
            if power <= floor {
                return left;
            }
            self.at += 1;
            let right = self.expression(power);
            left = combine(operator, left, right);
        }
    }

    fn operand(&mut self) -> Value {
        let kind = match &self.items[self.at] {
            (_, Some(value)) => {
                self.at += 1;
                return value.clone();
            }
            (token, None) => token.kind,
        };
        let is_prefix = matches!(kind, Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang);
        if !is_prefix && kind != Kind::LeftParen {
            return self.give_up("an integer expression");
        }
        if self.depth == limits::BRACKET_DEPTH {
            return self.give_up("a condition within the nesting limit");
        }
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        let inner = match kind {
            Kind::LeftParen => self.expression(0),
            _ => self.operand(),
        };
        self.depth -= 1;
        match (kind, inner) {
            (Kind::LeftParen, inner) => {
                self.expect(Kind::RightParen, "`)`");
                inner
            }
            (Kind::Minus, Value::Known(value)) => Value::Known(value.wrapping_neg()),
            (Kind::Tilde, Value::Known(value)) => Value::Known(!value),
            (Kind::Bang, Value::Known(value)) => Value::Known((value == 0).into()),
            (Kind::Bang, Value::True(_)) => Value::Known(0),
            (Kind::Tilde, Value::True(problem)) => Value::Invalid(problem),
            (_, inner) => inner,
        }
    }
}

/// The precedence of a binary operator, or 0 for any other token. The preprocessor has no `^^`.
fn binding_power(kind: Kind) -> u8 {
    let operator = binary_operator(kind).filter(|_| kind != Kind::Xor);
    operator.map_or(0, |(_, precedence)| precedence)
}

fn combine(operator: Token, left: Value, right: Value) -> Value {
    use Value::{Depends, Invalid, Known, True};
    match (operator.kind, left, right) {
        (Kind::And | Kind::Or, True(_), right)
        | (Kind::Equal | Kind::NotEqual, True(_), right @ Known(0)) => {
            combine(operator, Known(1), right)
        }
        (Kind::And | Kind::Or, left, True(_))
        | (Kind::Equal | Kind::NotEqual, left @ Known(0), True(_)) => {
            combine(operator, left, Known(1))
        }
        (_, True(_), Depends(test)) => Depends(test),
        (_, True(problem), _) | (_, Known(_), True(problem)) => Invalid(problem),
        (Kind::And, Known(0), _) | (Kind::And, Depends(_), Known(0)) => Known(0),
        (Kind::Or, Known(value), _) | (Kind::Or, Depends(_), Known(value)) if value != 0 => {
            Known(1)
        }
        (Kind::Slash | Kind::Percent, Known(_), Known(0)) => Invalid(Rc::new(
            Problem::error("division by zero in a condition").at(operator.span),
        )),
        (kind, Known(a), Known(b)) => Known(compute(kind, a, b)),
        (_, Known(_), unknown) | (_, unknown, _) => unknown,
    }
}

fn compute(operator: Kind, a: i64, b: i64) -> i64 {
    match operator {
        Kind::Or => (a != 0 || b != 0).into(),
        Kind::And => (a != 0 && b != 0).into(),
        Kind::Bar => a | b,
        Kind::Caret => a ^ b,
        Kind::Ampersand => a & b,
        Kind::Equal => (a == b).into(),
        Kind::NotEqual => (a != b).into(),
        Kind::Less => (a < b).into(),
        Kind::Greater => (a > b).into(),
        Kind::LessEqual => (a <= b).into(),
        Kind::GreaterEqual => (a >= b).into(),
        Kind::ShiftLeft => a.wrapping_shl(b as u32),
        Kind::ShiftRight => a.wrapping_shr(b as u32),
        Kind::Plus => a.wrapping_add(b),
        Kind::Minus => a.wrapping_sub(b),
        Kind::Star => a.wrapping_mul(b),
        Kind::Slash => a.wrapping_div(b),
        _ => a.wrapping_rem(b),
    }
}
