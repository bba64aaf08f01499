//! The second program that the option `usually` makes, and the test for when to use it.

use crate::Numbers;
use crate::internal::Leaves;

/// A second program, in which the uniforms that the option `usually` lists are constants. Use it in place
/// of its variant while [`Shader::is_usual`](crate::Shader::is_usual) is true.
///
/// Only the code differs. The duties, the uniforms, the vertex layout and any pipeline layout are those
/// of the variant. `Code` is `str` for text, and `[u32]` for SPIR-V.
#[derive(Debug)]
pub struct Specialized<Code: ?Sized + 'static> {
    /// Takes the place of the variant's `stages`.
    pub stages: &'static [(u32, &'static Code)],
    /// Takes the place of the variant's `digest`.
    pub digest: &'static str,
    /// The values that the code relies on, ordered by leaf.
    #[doc(hidden)]
    pub values: &'static [UsualScalar],
}

/// The value that one scalar of `Uniforms` must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UsualScalar {
    /// The index of its leaf.
    pub leaf: usize,
    /// Its position among the scalars of the leaf.
    pub index: usize,
    /// A `bool` is 0 or 1.
    pub bits: u64,
}

/// Whether `uniforms` has all of `values`, which are ordered by leaf.
///
/// It compares bits, because a shader can tell `-0.0` from `0.0`.
#[inline]
pub fn has_values(uniforms: &impl Leaves, mut values: &[UsualScalar]) -> bool {
    let mut leaf = 0;
    uniforms.each(&mut |_, numbers| {
        // Remove each leading value that matches. A mismatch stays at the front, so the list ends up
        // empty only if all values match.
        while let [value, rest @ ..] = values
            && value.leaf == leaf
            && bits(numbers, value.index) == Some(value.bits)
        {
            values = rest;
        }
        leaf += 1;
    });
    values.is_empty()
}

#[inline]
fn bits(numbers: Numbers, index: usize) -> Option<u64> {
    Some(match numbers {
        Numbers::Bool(all) => (*all.get(index)?).into(),
        Numbers::Int(all) => all.get(index)?.cast_unsigned().into(),
        Numbers::Uint(all) => (*all.get(index)?).into(),
        Numbers::Float(all) => all.get(index)?.to_bits().into(),
        Numbers::Double(all) => all.get(index)?.to_bits(),
        Numbers::Int64(_) | Numbers::Uint64(_) | Numbers::Unit(_) => return None,
    })
}
