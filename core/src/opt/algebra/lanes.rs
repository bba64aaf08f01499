//! Helpers that work on single components of vector operations.

use crate::ir::{Lane, Mask, Module, Rewriter, Value, fold};

/// Builds a copy of a componentwise operation that computes only the components in `mask`.
pub fn on_lanes(r: &mut Rewriter, value: Value, mask: Mask) -> Value {
    let narrow = r.duplicate(value);
    r[narrow].ty = r.ty(value).with_width(mask.count());
    for index in 0..r.operand_count(value) {
        let operand = r.operand(value, index);
        if r.ty(operand).is_vector() {
            let part = r.swizzle(operand, mask.swizzle());
            r.set_operand(narrow, index, part);
        }
    }
    r.insert(narrow)
}

/// The value of one component, if it is a constant.
pub fn number_in(module: &Module, value: Value, lane: u8) -> Option<f64> {
    match module.lane(value, lane) {
        Lane::Constant(bits) => Some(fold::number(module.scalar(value), bits)),
        _ => None,
    }
}
