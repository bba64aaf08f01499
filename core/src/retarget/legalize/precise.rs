//! Drops a `precise` copy whose value is stored straight into a `precise` variable. It is legal
//! because that variable tells the driver the same.

use crate::ir::{Action, Module, Op, Rewriter, Value};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let has_precise = (module.variables.iter()).any(|(_, variable)| variable.qualifiers.precise);
    has_precise && module.rewrite(&mut skip_copy)
}

fn skip_copy(r: &mut Rewriter, store: Value) -> Action {
    if let (Op::Store(_), &[place, value]) = (r.op(store), r.operands(store))
        && r[r.root(place)].qualifiers.precise
        && r.is_precise(value)
    {
        let source = r.operand(value, 0);
        r.set_operand(store, 1, source);
        r.changed = true;
    }
    Action::Keep
}
