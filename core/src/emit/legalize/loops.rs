//! Shapes a loop so that it prints with its test and its step in the header, which reads best and
//! which WebGL 1 demands. For that, neither may come with copies between variables.

use crate::ir::{Edge, Label, Loop, Op, Rewriter, Value};

pub fn keep_copies_out_of_header(r: &mut Rewriter, repeat: &Loop) {
    if let Some(back) = r.back_edge(repeat) {
        carry_results(r, repeat, back);
        route_through_next(r, repeat, back);
    }
}

/// Makes each value that the test hands out a parameter of the header, one for each result. The
/// result then shares that parameter's variable.
fn carry_results(r: &mut Rewriter, repeat: &Loop, back: Edge) {
    let Some(test) = r.loop_test(repeat) else {
        return;
    };
    for position in 0..r[test.exit].args.len() {
        let args = &r[test.exit].args;
        let (arg, result) = (r.resolve(args[position]), r[repeat.merge].params[position]);
        let carried = r[repeat.header].params.iter().position(|&p| p == arg);
        let is_own = !args[..position].contains(&arg) && r[arg].precision == r[result].precision;
        if r.op(arg) == Op::Unused || repeat.body.defines(arg) || (carried.is_some() && is_own) {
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

/// Lets the body, not the continuing block, assign each variable that the latter does not step.
fn route_through_next(r: &mut Rewriter, repeat: &Loop, back: Edge) {
    for position in 0..r[back].args.len() {
        let (arg, carried) = (r[back].args[position], r[repeat.header].params[position]);
        let routed = r[repeat.next].params.iter().position(|&p| p == arg);
        let is_own =
            !r[back].args[..position].contains(&arg) && r[arg].precision == r[carried].precision;
        let is_stepped = repeat.continuing.defines(arg)
            || (repeat.continuing.stmts.iter()).any(|stmt| stmt.merge().is_some());
        if arg == carried || is_stepped || (routed.is_some() && is_own) {
            continue;
        }
        r[back].args[position] = add_twin(r, repeat.next, carried);
        for edge in r[repeat.next].edges.clone() {
            let passed = routed.map_or(arg, |index| r[edge].args[index]);
            r[edge].args.push(passed);
        }
    }
}

fn add_twin(r: &mut Rewriter, label: Label, model: Value) -> Value {
    let param = r.duplicate(model);
    r[label].params.push(param);
    param
}
