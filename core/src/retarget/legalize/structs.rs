//! Adreno 3xx gets the constructors of some structs wrong, so authors fill them field by field. In
//! ES, a struct that the author never constructs is filled in that way again.
//!
//! ```text
//! return Ray(tint, reach);   =>   Ray t; t.tint = tint; t.reach = reach; return t;
//! ```
//!
//! It is legal anywhere, as the variable is new.

use crate::ir::{Action, Module, Op, Rewriter, Value};
use crate::language::Precision;
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let is_es = module.target.version.is_es();
    let mut instructions = module.instructions().iter();
    is_es
        && instructions.any(|&value| is_new_constructor(module, value))
        && module.rewrite(&mut fill)
}

fn is_new_constructor(module: &Module, value: Value) -> bool {
    matches!(module[value].op, Op::Construct) && module.is_never_constructed(module.ty(value))
}

fn fill(r: &mut Rewriter, construct: Value) -> Action {
    if !is_new_constructor(r, construct) {
        return Action::Keep;
    }
    let inst = r[construct];
    let variable = r.temporary(inst.ty, Precision::None);
    if let Some(named) = inst.name {
        r[variable].name = r[named].name.clone();
    }
    let whole = r.place_of(variable);
    let blank = r.unused(inst.ty);
    r.store(whole, blank);
    for (index, part) in (0..).zip(r.operands(construct).to_vec()) {
        let field = r.field(whole, index);
        r.store(field, part);
    }
    Action::Replace(r.load(whole))
}
