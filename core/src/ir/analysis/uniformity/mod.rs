//! Uniformity analysis: how each component of each value differs between the invocations of a draw
//! call, and which instructions only some of those invocations run.
//!
//! # The lattice
//!
//! Each component has a [`Rate`]. An operation has the least upper bound of its operands' rates.
//!
//! ```text
//!        Varying
//!       /       \
//!    Flat       Affine
//!       \       /
//!        Uniform
//! ```
//!
//! Three rules raise a rate further:
//!
//! - An operation that is not affine in its `Affine` operands gives `Varying`.
//! - What has passed through a merge (a phi node), a call, a variable or a built-in such as
//!   `texture` is at least `Flat`. So `Uniform` and `Affine` follow from a value's own expression
//!   and from nothing else.
//! - A test that is `Affine` or `Varying` is *divergent*: invocations take different paths from it.
//!   What they bring to a merge, return or store on those paths is `Varying`.
//!
//! A `discard` does not count as divergence. The specification says that it does, but every GPU in
//! use keeps the pixel running for its neighbours, and most shaders with a `discard` rely on that.
//!
//! # An example
//!
//! ```text
//! float gain = 2.0 * exposure;       Uniform, as `exposure` is a uniform
//! vec2 at = vec2(uv.x * gain, id);   x is Affine; y is Flat, as `id` is a flat input
//! float level = 0.0;
//! if (at.x > 0.5)                    Varying, so the test is divergent
//!   level = sin(gain);               Uniform, but only some invocations run it
//! color = vec4(level);               Varying, as it depends on the path that was taken
//! ```

mod propagate;

use crate::arena::Table;
use crate::ir::{Module, Value};
use crate::source::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rate {
    /// Arithmetic on uniforms and constants alone, which gives the same result wherever it runs.
    #[default]
    Uniform,
    /// The same for all fragments of a primitive. In any other stage, the same for all invocations.
    Flat,
    /// A sum of interpolated inputs, each with a `Uniform` factor, and of a `Uniform` offset.
    Affine,
    Varying,
}

impl Rate {
    /// The least upper bound.
    fn join(self, other: Rate) -> Rate {
        match (self, other) {
            (Rate::Uniform, rate) | (rate, Rate::Uniform) => rate,
            (Rate::Flat, Rate::Flat) | (Rate::Affine, Rate::Affine) => self,
            _ => Rate::Varying,
        }
    }

    /// Whether neighbouring pixels can have different values.
    pub fn is_divergent(self) -> bool {
        matches!(self, Rate::Affine | Rate::Varying)
    }
}

/// The rate of each component of a vector. A value of any other type has its one rate four times.
type Rates = [Rate; 4];

fn join_all(rates: Rates) -> Rate {
    rates[0].join(rates[1]).join(rates[2]).join(rates[3])
}

#[derive(Debug, Default)]
pub struct Uniformity {
    rates: Table<Value, Rates>,
    divergent_tests: Table<Value, Option<Span>>,
}

impl Uniformity {
    pub(super) fn new(module: &Module) -> Uniformity {
        propagate::run(module)
    }

    /// The least upper bound of the rates of a value's components.
    pub fn rate(&self, value: Value) -> Rate {
        join_all(self.rates[value])
    }

    /// The rate of one component. A scalar stands for every component.
    pub fn rate_of_lane(&self, value: Value, lane: u8) -> Rate {
        self.rates[value][lane as usize]
    }

    /// If only some invocations run an instruction, the test at which the others left them.
    pub fn divergent_test(&self, instruction: Value) -> Option<Span> {
        self.divergent_tests[instruction]
    }
}
