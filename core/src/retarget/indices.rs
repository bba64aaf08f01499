//! Replaces a run-time index that the target does not allow by a choice among the elements.
//!
//! ```text
//! x = a[n];   =>   x = n == 0 ? a[0] : n == 1 ? a[1] : a[2];
//! x = a[n];   =>   for (int i = 0; i < 64; i++) if (i == n) x = a[i];
//! ```
//!
//! It is legal because an index out of range is undefined.

use super::loops::for_each_element;
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{
    Action, Allowed, Builder, FunctionId, Inst, Label, Mask, Module, Op, Rewriter, Value,
};
use crate::language::{Direction, Math, Precision, Storage, Type};
use crate::opt::Settings;

/// Up to this length, each element gets a test. A longer array is searched by a loop, if a loop
/// counter is a valid index.
const LONGEST_CHAIN: u32 = 8;
/// The chains for `a[i].b[j]` nest, so their lengths multiply. Above this product, loops are used.
const MOST_NESTED_CHOICES: u32 = 16;
/// Up to this length, each element gets a test where only a constant is a valid index, as for
/// samplers.
const LONGEST_FORCED_CHAIN: u32 = 32;
pub const LONGEST_SEARCH: u32 = 1024;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    replace(module, artifacts, |op| !op.is_place())
}

/// Replaces only the indices on the way to a sampler in a struct, which Vulkan has as a variable of
/// its own. The other fields of that struct can still be loaded with any index.
pub fn run_for_samplers(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    replace(module, artifacts, |op| {
        matches!(op, Op::Intrinsic(_) | Op::Call(_))
    })
}

/// Replaces the indices in the instructions whose operation `is_user`, and in the places they take.
fn replace(module: &mut Module, artifacts: &mut Artifacts, is_user: fn(Op) -> bool) -> bool {
    let mut chooser = Chooser {
        sizes: module.index_expression_sizes(),
        artifacts,
    };
    let is_index =
        |module: &Module, value| matches!(module.op(value), Op::Element | Op::ElementPlace);
    module.rewrite_if_any(&is_index, &mut |r: &mut Rewriter, user| {
        if !is_user(r.op(user)) || chooser.obstacle(r, user).is_none() {
            return Action::Keep;
        }
        let result = match r.op(user) {
            Op::Call(callee) => chooser.call(r, user, callee),
            _ => chooser.build(r, user),
        };
        result.map_or(Action::Remove, Action::Replace)
    })
}

struct Chooser<'a> {
    artifacts: &'a mut Artifacts,
    sizes: Table<Value, u32>,
}

/// An access whose index the target does not allow.
#[derive(Clone, Copy)]
struct Obstacle {
    access: Value,
    length: u32,
    is_searched: bool,
}

impl Chooser<'_> {
    /// Lists such accesses in the places that `user` takes, and then `user` itself if it is one.
    /// Each comes with what the target demands of its index, and with the length of its array.
    fn accesses(&self, module: &Module, user: Value, found: &mut Vec<(Value, Allowed, u32)>) {
        for &operand in module.operands(user) {
            if module.op(operand).is_place() {
                self.accesses(module, operand, found);
            }
        }
        if let Some(demand) = module.unmet_demand(user, &self.sizes) {
            let length = module.types.part_count(module.ty(module.operand(user, 0)));
            found.extend(length.map(|length| (user, demand, length)));
        }
    }

    /// The first of those accesses that can be replaced.
    fn obstacle(&self, module: &Module, user: Value) -> Option<Obstacle> {
        let mut accesses = Vec::new();
        self.accesses(module, user, &mut accesses);
        let choices = (accesses.iter()).fold(1, |all, &(.., length)| length.saturating_mul(all));
        accesses.into_iter().find_map(|(access, demand, length)| {
            let is_long = length > LONGEST_CHAIN || choices > MOST_NESTED_CHOICES;
            let is_possible = match demand {
                Allowed::Counted => length <= LONGEST_SEARCH,
                // Only these chains can multiply without limit.
                _ => length <= LONGEST_FORCED_CHAIN && module.has_room_for(8 * length as usize),
            };
            let is_searched = demand == Allowed::Counted && is_long;
            is_possible.then_some(Obstacle {
                access,
                length,
                is_searched,
            })
        })
    }

    /// Inserts a call whose `out` or `inout` arguments have such indices. They are copied through
    /// local variables, so that the call stays outside the branches that choose an element. All
    /// pixels then still run it together, which a derivative inside it needs.
    fn call(&mut self, b: &mut Builder, call: Value, callee: FunctionId) -> Option<Value> {
        let mut copies = Vec::new();
        for (position, param) in b[callee].params.clone().into_iter().enumerate() {
            let place = b.operand(call, position);
            let (ty, precision) = (b.ty(place), b[place].precision);
            let is_written = b.op(place).is_place() && !b.types.contains_opaque(ty);
            if !is_written || self.obstacle(b, place).is_none() {
                continue;
            }
            let local = b.temporary(ty, precision);
            let local = b.place_of(local);
            if b[param].storage == Storage::Parameter(Direction::InOut) {
                let load = b.add(Op::Load, ty, precision, &[place]);
                let value = self.build(b, load)?;
                b.store(local, value);
            }
            b.set_operand(call, position, local);
            copies.push((place, local));
        }
        let call = b.duplicate(call);
        let result = self.build(b, call);
        for (place, local) in copies {
            let operands = [place, b.load(local)];
            let store = b.add(Op::Store(Mask::ALL), Type::Void, Precision::None, &operands);
            self.build(b, store);
        }
        result
    }

    /// Inserts the detached instruction `user`, and returns its value if it has one.
    fn build(&mut self, b: &mut Builder, user: Value) -> Option<Value> {
        let Some(obstacle) = self.obstacle(b, user) else {
            let value = b.insert(user);
            return (b.ty(user) != Type::Void).then_some(value);
        };
        self.artifacts.note_polyfill(
            "an index that is known only at run time",
            obstacle.length as usize,
        );
        if obstacle.is_searched {
            self.search(b, user, obstacle)
        } else {
            self.chain(b, user, obstacle, 0)
        }
    }

    /// Chooses among the elements from `first` on.
    fn chain(
        &mut self,
        b: &mut Builder,
        user: Value,
        obstacle: Obstacle,
        first: u32,
    ) -> Option<Value> {
        let index = b.int(first as i32);
        let take = |this: &mut Self, b: &mut Builder| {
            let fixed = with_index(b, user, obstacle.access, index);
            this.build(b, fixed)
        };
        if first + 1 == obstacle.length {
            return take(self, b);
        }
        let test = is_wanted(b, obstacle, index);
        let merge = b.add_label();
        let result = result_param(b, merge, user);
        b.open();
        let value = take(self, b);
        let then = b.close_to(merge, Vec::from_iter(value));
        b.open();
        let value = self.chain(b, user, obstacle, first + 1);
        let otherwise = b.close_to(merge, Vec::from_iter(value));
        b.push_if(test, then, otherwise, merge);
        result
    }

    fn search(&mut self, b: &mut Builder, user: Value, obstacle: Obstacle) -> Option<Value> {
        let Inst { ty, precision, .. } = b[user];
        let start = (ty != Type::Void).then(|| (b.uninitialized(ty), precision));
        for_each_element(b, obstacle.length, start, &mut |b, counter, so_far| {
            self.sizes[counter] = 1;
            let (test, after) = (is_wanted(b, obstacle, counter), b.add_label());
            let chosen = result_param(b, after, user);
            b.open();
            let fixed = with_index(b, user, obstacle.access, counter);
            let value = self.build(b, fixed);
            let then = b.close_to(after, Vec::from_iter(value));
            b.open();
            let otherwise = b.close_to(after, Vec::from_iter(so_far));
            b.push_if(test, then, otherwise, after);
            chosen
        })
    }
}

fn result_param(b: &mut Builder, label: Label, user: Value) -> Option<Value> {
    let inst = b[user];
    (inst.ty != Type::Void).then(|| b.add_param(label, inst.ty, inst.precision))
}

fn is_wanted(b: &mut Builder, obstacle: Obstacle, position: Value) -> Value {
    let index = b.operand(obstacle.access, 1);
    let (scalar, precision) = (b.scalar(index), b[index].precision);
    let position = b.convert(position, scalar, precision);
    b.math(Math::Equal, &[index, position], precision)
}

/// A detached copy of `user` in which `access` has another index.
fn with_index(b: &mut Builder, user: Value, access: Value, index: Value) -> Value {
    let copy = b.duplicate(user);
    if user == access {
        b.set_operand(copy, 1, index);
        return copy;
    }
    for position in 0..b.operand_count(copy) {
        let operand = b.operand(copy, position);
        if b.op(operand).is_place() && !b.is_floating(operand) {
            let place = with_index(b, operand, access, index);
            let place = b.insert(place);
            b.set_operand(copy, position, place);
        }
    }
    copy
}
