//! Helpers for the lints that look at one operation and its operands.

use crate::ir::{Module, Range, Value, fold};

/// Whether `test` holds for some component of an operation. It is given the range of that component
/// in each of the first `N` operands.
pub fn in_some_lane<const N: usize>(
    module: &Module,
    value: Value,
    test: impl Fn([Range; N]) -> bool,
) -> bool {
    let ranges = module.ranges();
    (0..module.ty(value).width().unwrap_or(0)).any(|lane| {
        let range = |index| ranges.of_lane(module, module.operand(value, index), lane);
        test(std::array::from_fn(range))
    })
}

/// The components of a constant scalar, vector or matrix. For any other value the list is empty.
pub fn numbers(module: &Module, value: Value) -> impl Iterator<Item = f64> {
    let bits = module.constant(value).unwrap_or_default().iter();
    bits.filter_map(move |&bits| Some(fold::number(module.ty(value).scalar()?, bits)))
}
