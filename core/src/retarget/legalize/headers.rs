//! Shapes a loop so that it prints as `for (...; test; step)`, which reads best and which WebGL 1
//! demands. For that, neither the test nor the step may need copies between variables.
//!
//! It is legal for any loop, as it only adds parameters that pass values on.

use crate::arena::{Map, Set};
use crate::ir::{Edge, Label, Loop, Module, Op, Rewrite, Rewriter, Value};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let functions = module.functions_with_loops();
    Rewriter::new(module).run(&mut Headers, &functions)
}

struct Headers;

impl Rewrite for Headers {
    fn repeat(&mut self, r: &mut Rewriter, repeat: Loop) {
        if let Some(back) = r.back_edge(&repeat) {
            carry_results(r, &repeat, back);
            route_through_next(r, &repeat, back);
        }
        r.walk_loop(self, repeat);
    }
}

/// For each value that the test passes to the code after the loop, adds a parameter to the header.
/// The value after the loop then shares that parameter's variable, and leaving needs no copy.
fn carry_results(r: &mut Rewriter, repeat: &Loop, back: Edge) {
    let Some(test) = r.loop_test(repeat) else {
        return;
    };
    let (positions, mut taken) = (positions_of(r, repeat.header), Set::default());
    for position in 0..r[test.exit].args.len() {
        let arg = r.resolve(r[test.exit].args[position]);
        let result = r[repeat.merge].params[position];
        let carried = positions.get(&arg).copied();
        let is_own =
            carried.is_some() && r[arg].precision == r[result].precision && taken.insert(arg);
        if is_own || r.op(arg) == Op::Unused || (carried.is_none() && repeat.body.defines(arg)) {
            continue;
        }
        let param = add_twin(r, repeat.header, result);
        let (first, later) = match carried {
            Some(index) => (r[repeat.entry].args[index], r[back].args[index]),
            None => (arg, param),
        };
        r[repeat.entry].args.push(first);
        r[back].args.push(later);
        r[test.exit].args[position] = param;
    }
}

/// Moves the copies of all variables but the counters from the continuing block into the body.
fn route_through_next(r: &mut Rewriter, repeat: &Loop, back: Edge) {
    if (repeat.continuing.stmts.iter()).any(|stmt| stmt.merge().is_some()) {
        return;
    }
    let (positions, mut taken) = (positions_of(r, repeat.next), Set::default());
    for position in 0..r[back].args.len() {
        let (arg, carried) = (r[back].args[position], r[repeat.header].params[position]);
        let routed = positions.get(&arg).copied();
        let is_own =
            routed.is_some() && r[arg].precision == r[carried].precision && taken.insert(arg);
        if is_own || arg == carried || repeat.continuing.defines(arg) {
            continue;
        }
        r[back].args[position] = add_twin(r, repeat.next, carried);
        for edge in r.edges_to(repeat.next).to_vec() {
            let passed = routed.map_or(arg, |index| r[edge].args[index]);
            r[edge].args.push(passed);
        }
    }
}

fn positions_of(r: &Rewriter, label: Label) -> Map<Value, usize> {
    r[label].params.iter().copied().zip(0..).collect()
}

fn add_twin(r: &mut Rewriter, label: Label, model: Value) -> Value {
    let param = r.duplicate(model);
    r[label].params.push(param);
    r.changed = true;
    param
}
