//! Macro expansion.
//!
//! A macro's replacement is pushed onto the stack of pending tokens, above an end marker. The macro
//! is *active* until that marker is read. Any occurrence of an active macro's name is flagged
//! ("painted"), so that it is never expanded.

use super::macros::{Macro, Meaning};
use super::{Preprocessor, over_limit};
use crate::diagnostic::Problem;
use crate::limits;
use crate::source::{Step, StepKind};
use crate::syntax::Symbol;
use crate::syntax::lexer::scan;
use crate::syntax::token::{Kind, Token};

struct Argument {
    written: Vec<Token>,
    expanded: Option<Vec<Token>>,
}

impl Preprocessor<'_> {
    /// Takes a pending token, unless it is a marker.
    pub(super) fn next_pending(&mut self) -> Option<Token> {
        let mut token = self.pending.pop()?;
        match token.kind {
            Kind::EndOfMacro => {
                self.macros[token.symbol].is_active = false;
                return None;
            }
            Kind::Identifier => token.is_painted |= self.macros[token.symbol].is_active,
            _ => {}
        }
        Some(token)
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_raw();
            if token.kind != Kind::Identifier || token.is_painted || !self.expand(token) {
                return token;
            }
        }
    }

    /// Makes `tokens` the next to be read, followed by [`Kind::End`].
    pub(super) fn read_next(&mut self, tokens: &[Token], end: Token) {
        self.pending.push(Token {
            kind: Kind::End,
            ..end
        });
        let mut index = tokens.len();
        while index > 0 {
            index -= 1;
            self.pending.push(tokens[index]);
        }
    }

    /// Expands `tokens` in isolation from the text after them. `end` gives the span of their end.
    pub(super) fn expand_all(&mut self, tokens: &[Token], end: Token) -> Vec<Token> {
        self.read_next(tokens, end);
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            let token = self.next_expanded();
            if token.kind == Kind::End {
                return expanded;
            }
            expanded.push(token);
        }
    }

    /// Returns whether `name` was consumed. If so, its expansion is the next thing to be read.
    fn expand(&mut self, name: Token) -> bool {
        match &self.macros[name.symbol].meaning {
            Meaning::Undefined => false,
            meaning => self.expand_as(name, meaning.clone()),
        }
    }

    pub(super) fn expand_as(&mut self, name: Token, meaning: Meaning) -> bool {
        let number = match meaning {
            Meaning::Undefined => return false,
            Meaning::Macro(definition) => return self.call(name, &definition),
            Meaning::Unseen => {
                self.look_at(name.symbol);
                return self.expand(name);
            }
            Meaning::Varies(_) => return self.expand_varying(name),
            Meaning::Unlisted { .. } => {
                if !self.in_condition {
                    self.fail(self.unlisted(name));
                }
                return false;
            }
            Meaning::Given(value) => value.into(),
            Meaning::Line => self.line_of(name),
            Meaning::File => self.file_number,
            Meaning::Version => {
                self.tested.reads_version = true;
                self.input.version.macro_value().into()
            }
        };
        let symbol = self.symbols.intern(&number.unsigned_abs().to_string());
        self.pending
            .push(Token::new(Kind::Number, symbol, name.span));
        if number < 0 {
            self.pending
                .push(Token::new(Kind::Minus, Symbol::NONE, name.span));
        }
        true
    }

    /// The value of `__LINE__` at a token. A macro's argument is expanded only after the whole call
    /// has been read, so the lexer may already be some lines further on.
    fn line_of(&mut self, token: Token) -> i64 {
        let mut span = token.span;
        while let Some(step) = self.sources.step(span.trace)
            && step.kind == StepKind::Macro
        {
            span = step.at;
        }
        if self.argument_depth > 0 && span.file == self.lexer.file() {
            return self.lexer.line_at(span.start as usize);
        }
        self.lexer.line()
    }

    fn call(&mut self, name: Token, definition: &Macro) -> bool {
        let mut arguments = Vec::new();
        if let Some(parameters) = &definition.parameters {
            let outer = std::mem::replace(&mut self.in_call, true);
            let next = self.next_raw();
            let given = (next.kind == Kind::LeftParen).then(|| self.arguments(name));
            self.in_call = outer;
            let Some(given) = given else {
                self.pending.push(next);
                return false;
            };
            arguments = given;
            if parameters.is_empty() && matches!(&arguments[..], [only] if only.written.is_empty())
            {
                arguments.clear();
            }
            if arguments.len() != parameters.len() {
                self.refuse_argument_count(name, definition, parameters.len(), arguments.len());
                return true;
            }
        }
        let replacement = self.substitute(name, definition, &mut arguments);
        if self.spend(replacement.len() + 1, name) {
            self.macros[name.symbol].is_active = true;
            let marker = self.pending.len();
            self.read_next(&replacement, name);
            self.pending[marker].kind = Kind::EndOfMacro;
        }
        true
    }

    fn refuse_argument_count(
        &mut self,
        name: Token,
        definition: &Macro,
        wanted: usize,
        given: usize,
    ) {
        let plural = if wanted == 1 { "" } else { "s" };
        let text = self.symbols.text(name.symbol);
        let message = format!("the macro `{text}` takes {wanted} argument{plural}, not {given}");
        let problem = Problem::error(message).at(name.span);
        self.report(problem.label(definition.name, "defined here"));
    }

    /// Reads up to the `)` that closes a call.
    fn arguments(&mut self, name: Token) -> Vec<Argument> {
        let (mut arguments, mut written, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.next_raw();
            match token.kind {
                Kind::End => {
                    self.fail(Problem::error("this macro call has no closing `)`").at(name.span));
                    return arguments;
                }
                Kind::Comma | Kind::RightParen if depth == 0 => {
                    self.spend(written.len(), name);
                    arguments.push(Argument {
                        written: std::mem::take(&mut written),
                        expanded: None,
                    });
                    if token.kind == Kind::RightParen {
                        return arguments;
                    }
                    continue;
                }
                Kind::LeftParen => depth += 1,
                Kind::RightParen => depth -= 1,
                _ => {}
            }
            written.push(token);
        }
    }

    fn substitute(
        &mut self,
        name: Token,
        definition: &Macro,
        arguments: &mut [Argument],
    ) -> Vec<Token> {
        let trace = self.sources.add_step(Step {
            kind: StepKind::Macro,
            at: name.span,
        });
        let body = definition.body.as_slice();
        let parameters = definition.parameters.as_deref().unwrap_or(&[]);
        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        // Where the left operand of a `##` would start; an empty argument leaves none.
        let mut operand = 0;
        let mut index = 0;
        while index < body.len() && !self.has_stopped {
            let mut token = body[index];
            let is_right_operand = index > 0 && body[index - 1].kind == Kind::HashHash;
            let is_left_operand = index + 1 < body.len() && body[index + 1].kind == Kind::HashHash;
            index += 1;
            if token.kind == Kind::HashHash {
                continue;
            }
            let start = result.len();
            token.span.trace = trace;
            match parameters.iter().position(|&name| name == token.symbol) {
                Some(position) => {
                    let is_pasted = is_left_operand || is_right_operand;
                    self.append_argument(&mut arguments[position], is_pasted, name, &mut result);
                }
                None => result.push(token),
            }
            if !is_right_operand {
                operand = start;
            } else if operand < start && start < result.len() {
                let right = result.remove(start);
                result[start - 1] = self.paste(result[start - 1], right);
            }
        }
        result
    }

    fn append_argument(
        &mut self,
        argument: &mut Argument,
        is_pasted: bool,
        name: Token,
        result: &mut Vec<Token>,
    ) {
        if !is_pasted && argument.expanded.is_none() {
            if self.argument_depth == limits::BRACKET_DEPTH {
                let limit = limits::BRACKET_DEPTH;
                let message = format!("macro calls are over the nesting limit of {limit}");
                return self.fail(Problem::error(message).at(name.span));
            }
            self.argument_depth += 1;
            argument.expanded = Some(self.expand_all(&argument.written, name));
            self.argument_depth -= 1;
        }
        match &argument.expanded {
            Some(expanded) if !is_pasted => result.extend_from_slice(expanded),
            _ => result.extend_from_slice(&argument.written),
        }
        if result.len() > limits::MACRO_TOKENS {
            self.spend(result.len(), name);
        }
    }

    fn paste(&mut self, left: Token, right: Token) -> Token {
        let text = [left.spelling(&self.symbols), right.spelling(&self.symbols)].concat();
        let (kind, length) = scan(text.as_bytes(), 0);
        if length < text.len() || matches!(kind, Kind::LineComment | Kind::BlockComment) {
            let message = format!("`##` gives `{text}`, which is not one token");
            self.error(left.span, message);
            return left;
        }
        self.spend(text.len(), left);
        let has_spelling = matches!(kind, Kind::Identifier | Kind::Number);
        let symbol = self.symbols.intern(if has_spelling { &text } else { "" });
        Token {
            kind,
            symbol,
            is_painted: false,
            ..left
        }
    }

    /// Counts tokens towards the limit on macro expansion. Returns whether expansion may go on.
    fn spend(&mut self, tokens: usize, name: Token) -> bool {
        self.spent.macro_tokens += tokens;
        if self.spent.macro_tokens > limits::MACRO_TOKENS {
            self.fail(over_limit("macro expansion", limits::MACRO_TOKENS, "tokens").at(name.span));
        }
        !self.has_stopped
    }
}
