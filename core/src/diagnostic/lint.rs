//! The names of the lints, by which their warnings can be silenced.

use super::{Problem, nearest};
use crate::source::{Sources, Span};

macro_rules! lints {
    ($($variant:ident: $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Lint {
            $($variant,)*
        }

        impl Lint {
            pub const ALL: &[Lint] = &[$(Lint::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Lint::$variant => $name,)*
                }
            }
        }
    };
}

lints! {
    UnsetRead: "unset_read",
    UnsetVarying: "unset_varying",
    UnsetOutput: "unset_output",
    MissingReturn: "missing_return",
    DivergentDerivative: "divergent_derivative",
    OutOfDomain: "out_of_domain",
    DivisionByZero: "division_by_zero",
    ShiftOutOfRange: "shift_out_of_range",
    ConstantOutOfRange: "constant_out_of_range",
    MediumpFragCoord: "mediump_frag_coord",
    MediumpHash: "mediump_hash",
    WebglLoop: "webgl_loop",
    WebglIndex: "webgl_index",
    BeyondLimits: "beyond_limits",
    LostInTranslation: "lost_in_translation",
}

impl Lint {
    pub fn named(name: &str) -> Result<Lint, Problem> {
        let found = Lint::ALL.iter().find(|lint| lint.name() == name);
        found.copied().ok_or_else(|| {
            let names: Vec<&str> = Lint::ALL.iter().map(|lint| lint.name()).collect();
            let help = match nearest(name, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the lints are {}", names.join(", ")),
            };
            Problem::error(format!("there is no lint `{name}`")).help(help)
        })
    }

    pub fn warning(self, message: impl Into<String>) -> Problem {
        Problem {
            lint: Some(self),
            ..Problem::warning(message)
        }
    }
}

/// A lint that a `#pragma shaderopt allow` silences, and the code that the pragma applies to.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub lint: Lint,
    pub span: Span,
}

impl Allowance {
    /// Whether this silences a warning. It does if the warning is from this lint, and points into
    /// the code or into a macro that the code uses.
    pub fn covers(&self, warning: &Problem, sources: &Sources) -> bool {
        let uses = |span| {
            std::iter::successors(Some(span), |inner: &Span| {
                Some(sources.step(inner.trace)?.at)
            })
        };
        let is_inside = |span: Span| {
            span.file == self.span.file
                && self.span.start <= span.start
                && span.end <= self.span.end
        };
        let mut spans = warning.labels.iter().flat_map(|label| uses(label.span));
        warning.lint == Some(self.lint) && spans.any(is_inside)
    }
}
