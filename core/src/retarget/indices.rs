//! Replaces a run-time index that the target does not allow by a choice among the elements.
//!
//! ```text
//! x = a[n];   =>   x = n == 0 ? a[0] : n == 1 ? a[1] : a[2];
//! x = a[n];   =>   for (int i = 0; i < 64; i++) if (i == n) x = a[i];
//! ```
//!
//! It is legal because an index out of range is undefined.

use super::loops::counter_precision;
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{Action, Allowed, Builder, Label, Loop, Module, Rewriter, Stmt, Value};
use crate::language::{Math, Type};
use crate::opt::Settings;

/// Up to this length, each element gets a test. A longer array is searched by a loop, if a loop
/// counter is a valid index.
const LONGEST_CHAIN: u32 = 8;
/// Up to this length, each element gets a test where only a constant is a valid index, as for
/// samplers.
const LONGEST_FORCED_CHAIN: u32 = 32;
pub const LONGEST_SEARCH: u32 = 1024;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    let mut chooser = Chooser {
        sizes: module.index_expression_sizes(),
        artifacts,
    };
    module.rewrite(&mut |r: &mut Rewriter, user| {
        if r.op(user).is_place() || chooser.obstacle(r, user).is_none() {
            return Action::Keep;
        }
        chooser
            .build(r, user)
            .map_or(Action::Remove, Action::Replace)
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
    /// The first such access in the places that `user` takes, or `user` itself if it is one.
    fn obstacle(&self, module: &Module, user: Value) -> Option<Obstacle> {
        let places = module
            .operands(user)
            .iter()
            .filter(|&&operand| module.op(operand).is_place());
        let mut inner = places.filter_map(|&place| self.obstacle(module, place));
        inner.next().or_else(|| {
            let demand = module.unmet_demand(user, &self.sizes)?;
            let length = module
                .types
                .part_count(module.ty(module.operand(user, 0)))?;
            let is_searched = demand == Allowed::Counted && length > LONGEST_CHAIN;
            let longest = if is_searched {
                LONGEST_SEARCH
            } else {
                LONGEST_FORCED_CHAIN
            };
            (length <= longest && module.has_room_for(8 * LONGEST_FORCED_CHAIN as usize)).then_some(
                Obstacle {
                    access: user,
                    length,
                    is_searched,
                },
            )
        })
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
        let [header, next, merge] = [(); 3].map(|()| b.add_label());
        let [so_far, found, result] =
            [header, next, merge].map(|label| result_param(b, label, user));
        let precision = counter_precision(b, obstacle.length);
        let counter = b.add_param(header, Type::INT, precision);
        b[counter].name = Some(b.name_only("element"));
        self.sizes[counter] = 1;
        let ty = b.ty(user);
        let start = so_far
            .map(|_| b.uninitialized(ty))
            .into_iter()
            .chain([b.int(0)])
            .collect();
        let entry = b.add_edge(header, start);

        b.open();
        let length = b.int(obstacle.length as i32);
        let is_inside = b.math(Math::Less, &[counter, length], precision);
        b.jump_unless(is_inside, merge, Vec::from_iter(so_far));
        let (test, after) = (is_wanted(b, obstacle, counter), b.add_label());
        let chosen = result_param(b, after, user);
        b.open();
        let fixed = with_index(b, user, obstacle.access, counter);
        let value = self.build(b, fixed);
        let then = b.close_to(after, Vec::from_iter(value));
        b.open();
        let otherwise = b.close_to(after, Vec::from_iter(so_far));
        b.push_if(test, then, otherwise, after);
        let body = b.close_to(next, Vec::from_iter(chosen));

        b.open();
        let one = b.int(1);
        let step = b.math(Math::Add, &[counter, one], precision);
        let continuing = b.close_to(header, found.into_iter().chain([step]).collect());
        b.push(Stmt::Loop(Box::new(Loop {
            entry,
            header,
            body,
            next,
            continuing,
            merge,
            span: b.span,
            max_iterations: None,
        })));
        result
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
