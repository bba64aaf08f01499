//! What lies outside an invocation.

use std::collections::BTreeMap;

use super::group::Common;
use crate::artifacts::Artifacts;
use crate::ir::{Bits, fold};
use crate::language::Scalar;
use std::rc::Rc;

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
    /// The duties that the application does, and the uniforms that it precomputes.
    pub artifacts: Rc<Artifacts>,
    /// Tells the invocations of a stage apart.
    pub invocation: u64,
    /// What an earlier stage gave for the three vertices of a triangle.
    pub vertices: Vec<Cells>,
    /// What a tessellation control stage gave, in place of `vertices`.
    pub patch: Option<Cells>,
    /// What the invocations of a group had written at each barrier that all have reached.
    pub at_barriers: Vec<Common>,
    /// Unless 0, seeds an error of a few units in the last place on every float result.
    pub jitter: u64,
    /// `mediump` has 16 bits, and the first vertex of the triangle lies far off the screen.
    pub is_harsh: bool,
    /// In spite of that, `mediump` has 32 bits, as it may.
    pub is_wide: bool,
    /// An infinity or NaN does not end the run.
    pub overflow_spreads: bool,
}

/// How many times larger the inputs of a far vertex are. No 16-bit float holds them.
pub const FAR: f64 = 1_048_576.0;
const LARGEST_HALF: f64 = 65504.0;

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

    /// Small integers, so that they can serve as indices and counts, and floats around the unit.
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

    /// A float in 16 bits. With jitter, also as another phone might have rounded it.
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
        if half.abs() > LARGEST_HALF {
            return number * f64::INFINITY;
        }
        half
    }

    /// A float as another GPU might have rounded it. `site` tells the roundings of a run apart.
    pub(super) fn jittered(&self, scalar: Scalar, bits: Bits, site: u64) -> Bits {
        let error = match self.jitter {
            // Errors that all go one way tip many comparisons at once, as random ones rarely do.
            1 => -4.0,
            2 => 4.0,
            jitter => (self.hash("", jitter ^ bits << 8 ^ site << 40) % 9) as f64 - 4.0,
        };
        let number = fold::number(scalar, bits) * (1.0 + error * 1e-7);
        let is_flushed = !fold::has_literal(scalar, bits) && error < 0.0;
        if is_flushed || number == 0.0 {
            // The sign of a zero is not promised, and a bit cast shows it.
            fold::from_number(scalar, 0f64.copysign(error))
        } else {
            fold::from_number(scalar, number)
        }
    }
}
