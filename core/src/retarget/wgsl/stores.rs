//! Splits each store to several components of a vector, as WGSL cannot assign to a swizzle.
//!
//! ```text
//! v.xz = a;   =>   v.x = a.x; v.z = a.y;
//! ```

use crate::ir::{Action, Mask, Module, Op, Rewriter, Value};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let is_swizzled = |module: &Module, store| swizzle_of(module, store).is_some();
    module.rewrite_if_any(&is_swizzled, &mut |r: &mut Rewriter, store| {
        let Some(mask) = swizzle_of(r, store) else {
            return Action::Keep;
        };
        let (place, value) = (r.operand(store, 0), r.operand(store, 1));
        for (position, &lane) in (0..).zip(mask.swizzle().lanes()) {
            let component = r.part(value, position);
            r.store_masked(place, Mask::lane(lane), component);
        }
        Action::Remove
    })
}

/// The components that a store writes, if they are several but not the whole place.
fn swizzle_of(module: &Module, store: Value) -> Option<Mask> {
    match module.op(store) {
        Op::Store(mask) if mask != Mask::ALL && mask.count() > 1 => Some(mask),
        _ => None,
    }
}
