//! Removes the parameters of a label that always receive the same value. In SSA terms, these are
//! the redundant phi nodes. The label just after an `if`, a `switch` or a loop is its *merge*.

use std::cell::OnceCell;

use crate::ir::{Block, Label, Loop, Module, Op, Rewriter, Value};
use crate::sort::sort;

/// The value that `param` always has, given the `values` that it receives. The parameter itself and
/// `Unused` values do not count.
pub fn sole_value(
    module: &Module,
    values: impl Iterator<Item = Value>,
    param: Value,
) -> Option<Value> {
    let (mut sole, mut unused) = (None, None);
    for value in values {
        if module.op(value) == Op::Unused {
            unused = Some(value);
        } else if value != param && *sole.get_or_insert(value) != value {
            return None;
        }
    }
    sole.or(unused)
}

/// The values that are defined anywhere inside some blocks. The list is built when it is first
/// needed.
pub struct Definitions<'a> {
    blocks: Vec<&'a Block>,
    sorted: OnceCell<Vec<Value>>,
}

impl<'a> Definitions<'a> {
    pub fn within(blocks: impl IntoIterator<Item = &'a Block>) -> Self {
        Definitions {
            blocks: Vec::from_iter(blocks),
            sorted: OnceCell::new(),
        }
    }

    pub fn has(&self, module: &Module, value: Value) -> bool {
        let sorted = || self.sorted.get_or_init(|| self.list(module));
        !module.is_floating(value) && sorted().binary_search(&value).is_ok()
    }

    fn list(&self, module: &Module) -> Vec<Value> {
        let mut values = Vec::new();
        for block in &self.blocks {
            module.list_definitions(block, &mut values);
        }
        sort(&mut values);
        values
    }
}

/// Removes each parameter of a label for whose position `stand_in` returns a replacement.
pub fn drop_params(
    r: &mut Rewriter,
    label: Label,
    stand_in: &mut dyn FnMut(&mut Rewriter, usize) -> Option<Value>,
) {
    let mut keep = Vec::new();
    for position in 0..r[label].params.len() {
        let (param, value) = (r[label].params[position], stand_in(r, position));
        keep.push(value.is_none());
        if let Some(value) = value {
            r.replace(param, value);
        }
    }
    if keep.contains(&false) {
        r.retain_params(label, &keep);
    }
}

/// The value that all jumps to a label pass at one position, if they agree.
fn agreed(r: &Rewriter, label: Label, position: usize) -> Option<Value> {
    let values = r.incoming(label, position).map(|value| r.resolve(value));
    sole_value(r, values, r[label].params[position])
}

/// An earlier parameter of the label that receives the same value from every jump. Only the nearest
/// 32 are compared, which keeps the search linear.
pub fn earlier_twin(module: &Module, label: Label, position: usize) -> Option<Value> {
    let params = &module[label].params;
    let is_twin = |&other: &usize| {
        (module.incoming(label, other)).eq(module.incoming(label, position))
            && module[params[other]].precision == module[params[position]].precision
    };
    (position.saturating_sub(32)..position)
        .find(is_twin)
        .map(|other| params[other])
}

/// Removes the redundant parameters from the merge of the loop or `switch` that was built last.
pub fn drop_agreeing(r: &mut Rewriter, merge: Label) {
    if !r.is_reachable() || r[merge].params.is_empty() {
        return;
    }
    let Some(construct) = r.built().pop() else {
        return;
    };
    let inside = Definitions::within(construct.blocks());
    let mut params: Vec<Value> = r.params_of(&construct).collect();
    sort(&mut params);
    drop_params(r, merge, &mut |r, position| {
        let is_outside =
            |&value: &Value| params.binary_search(&value).is_err() && !inside.has(r, value);
        agreed(r, merge, position)
            .filter(is_outside)
            .or(earlier_twin(r, merge, position))
    });
    r.built().push(construct);
}

/// Removes the parameters of a loop that no iteration changes. The loop must not be rewritten yet.
pub fn drop_unchanging(r: &mut Rewriter, repeat: &mut Loop) {
    let inside = Definitions::within([&repeat.body]);
    drop_params(r, repeat.next, &mut |r, position| {
        let value = agreed(r, repeat.next, position)?;
        (!inside.has(r, value)).then_some(value)
    });
    drop_params(r, repeat.header, &mut |r, position| {
        let first = r[repeat.entry].args[position];
        agreed(r, repeat.header, position).filter(|&value| value == first)
    });
}
