//! The environment of an invocation: its inputs, and how the simulated GPU rounds.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::group::GroupMemory;
use crate::artifacts::Artifacts;
use crate::ir::{Bits, fold};
use crate::language::Scalar;

/// One scalar that can be seen from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub scalar: Scalar,
    pub bits: Bits,
}

/// Cells by their names, such as `lights[1].color[2]`.
pub type Cells = BTreeMap<String, Cell>;

#[derive(Clone, Default)]
pub struct World {
    pub seed: u64,
    /// The GL calls that the application makes (each a [`Duty`](crate::Duty)), and the uniforms
    /// that it precomputes.
    pub artifacts: Rc<Artifacts>,
    /// Tells the invocations of a stage apart.
    pub invocation: u64,
    /// The outputs of the previous stage for the three vertices of a triangle.
    pub vertices: Vec<Cells>,
    /// The outputs of a tessellation control stage. They are used instead of `vertices`.
    pub patch: Option<Cells>,
    /// What the invocations of a group had written at each barrier that all have reached.
    pub at_barriers: Vec<GroupMemory>,
    /// If not 0, the seed for a random error of a few units in the last place on every float result.
    pub jitter: u64,
    /// `mediump` has 16 bits, and the first vertex of the triangle lies far off the screen.
    pub is_harsh: bool,
    /// `mediump` has 32 bits even if `is_harsh` is set, as it does on some GPUs.
    pub is_wide: bool,
    /// The run goes on after an infinity, a NaN or an undefined result, instead of ending.
    pub undefined_spreads: bool,
}

/// The factor by which the inputs of the far vertex are scaled. It is beyond the range of a 16-bit
/// float.
pub const FAR: f64 = 1_048_576.0;

impl World {
    pub fn hash(&self, name: &str, salt: u64) -> u64 {
        let words = name.bytes().map(u64::from).chain([salt, self.seed, 0]);
        words.fold(0, |hash, word| {
            let mixed = (hash ^ word)
                .wrapping_add(1)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15);
            mixed ^ mixed >> 29
        })
    }

    /// A value for the input `name`. Integers are 0 to 3, so that they can serve as indices and
    /// counts. Floats are between -1 and 2.
    pub fn made_up(&self, name: &str, salt: u64, scalar: Scalar) -> Bits {
        let hash = self.hash(name, salt);
        match scalar {
            Scalar::Bool => hash % 2,
            _ if scalar.is_float() => {
                fold::from_number(scalar, (hash % 2999) as f64 / 1000.0 - 1.0)
            }
            _ => hash % 4,
        }
    }

    /// Rounds a number to a 16-bit float. With jitter, it adds up to two units in the last place.
    pub(super) fn halved(&self, number: f64, site: u64) -> f64 {
        if self.is_wide {
            return number;
        }
        let error = match self.jitter {
            0 => 0.0,
            jitter => (self.hash("", jitter ^ site << 40) % 5) as f64 - 2.0,
        };
        let (fraction, exponent) = libm::frexp(number);
        let half = libm::ldexp((fraction * 2048.0).round() + error, exponent - 11);
        if half.abs() > fold::LARGEST_HALF {
            return number * f64::INFINITY;
        }
        half
    }

    /// Adds a rounding error such as another GPU might make. `site` identifies the operation, so
    /// that each gets its own error.
    pub(super) fn jittered(&self, scalar: Scalar, bits: Bits, site: u64) -> Bits {
        let error = match self.jitter {
            // Two runs have all errors in one direction. That can flip many comparisons at once,
            // which random errors rarely do.
            1 => -4.0,
            2 => 4.0,
            jitter => (self.hash("", jitter ^ bits << 8 ^ site << 40) % 9) as f64 - 4.0,
        };
        let number = fold::number(scalar, bits) * (1.0 + error * 1e-7);
        let is_flushed = !fold::has_literal(scalar, bits) && error < 0.0;
        if is_flushed || number == 0.0 {
            // Vary the sign of a zero too. The optimizer may change that sign, so a result that
            // depends on it, such as a bit cast, must count as unstable.
            fold::from_number(scalar, 0f64.copysign(error))
        } else {
            fold::from_number(scalar, number)
        }
    }
}
