//! Helpers for the lints that look at one operation and its operands.

use crate::ir::{Module, Range, Site, Value, fold};

/// The instructions that can run, and the constant expressions that they use and that we did not
/// fold. An expression with an undefined result, such as `1 / 0`, is never folded.
pub fn computations(module: &Module) -> Vec<Value> {
    let mut found = module.instructions().to_vec();
    for (_, site) in module.block_tree().sites() {
        match site {
            Site::Inst(value) => add_unfolded(module, module.operands(*value), &mut found),
            Site::Control(value) => add_unfolded(module, &[*value], &mut found),
        }
    }
    found
}

fn add_unfolded(module: &Module, values: &[Value], found: &mut Vec<Value>) {
    for &value in values {
        if module.is_floating(value) && module.operand_count(value) > 0 {
            found.push(value);
            add_unfolded(module, module.operands(value), found);
        }
    }
}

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
