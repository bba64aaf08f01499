//! Gives each loop the header that WebGL 1 demands, if a bound on its iterations is known.
//!
//! ```text
//! while (x < 9.0) x *= 1.7;   =>   for (int i = 0; i < 16; i++) { if (!(x < 9.0)) break; x *= 1.7; }
//! ```
//!
//! The loop keeps all of its old tests, and one of them ends it before the new counter runs out.

mod bound;
mod build;
mod linear;

use std::mem::take;

use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{
    Exit, If, Induction, Label, Loop, Module, Op, Ranges, Rewrite, Rewriter, Stmt, Value,
};
use crate::language::{Fact, Math, Type};
use crate::opt::Settings;
use crate::opt::exits::whole_iteration;
use crate::opt::simplify::dissolve_loop;
use bound::Bounds;
pub use build::{counter_precision, for_each_element};

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    if !module.target.version.has(Fact::OnlyCountedLoops) {
        return false;
    }
    let (functions, mut ranges) = (module.functions_with_loops(), Ranges::new(module));
    let mut bounds = Table::default();
    // Outer loops and callers come first, as their counters may be the limits of other loops.
    for &function in functions.iter().rev() {
        each_stmt(&module[function].body, &mut |stmt| {
            if let Stmt::Loop(repeat) = stmt {
                let bound = Bound::of(module, &mut ranges, repeat);
                if bound.is_some() && module.header_counter(repeat).is_none() {
                    bounds[repeat.header] = bound;
                    artifacts.note_polyfill("a counter for a loop", 2);
                }
            }
        });
    }
    Rewriter::new(module).run(&mut AddCounters { bounds }, &functions)
}

struct AddCounters {
    /// By its header, the bound of each loop that needs a counter and can have one.
    bounds: Table<Label, Option<Bound>>,
}

impl Rewrite for AddCounters {
    fn repeat(&mut self, r: &mut Rewriter, mut repeat: Loop) {
        if r.back_edge(&repeat).is_none() {
            // A counter needs a step, and a loop that never repeats has no place for one.
            return dissolve_loop(r, self, repeat);
        }
        if let Some(bound) = self.bounds[repeat.header] {
            r.changed = true;
            repeat = counted(r, repeat, bound);
        }
        r.walk_loop(self, repeat);
    }
}

#[derive(Clone, Copy)]
struct Bound {
    /// The most iterations that the loop can complete.
    iterations: u32,
    /// Whether one more iteration could only end at the loop's opening test. If not, it may do some
    /// work before it leaves, and the counter must allow for it.
    ends_at_test: bool,
}

impl Bound {
    /// Also tells `ranges` how far the counters of the loop can go.
    fn of(module: &Module, ranges: &mut Ranges, repeat: &Loop) -> Option<Bound> {
        let bounds = Bounds {
            module,
            repeat,
            ranges,
        };
        let iterations = bounds.iterations()?;
        let ends_at_test = has_one_exit(module, repeat) || bounds.opening_test_ends(iterations);
        for counter in &module.inductions(repeat) {
            ranges.assume_iterations(module, counter, iterations);
        }
        Some(Bound {
            iterations,
            ends_at_test,
        })
    }
}

/// Builds a loop with a new counter, whose body is a whole iteration of the `old` loop. The result
/// must still pass through the rewriter.
fn counted(r: &mut Rewriter, mut old: Loop, bound: Bound) -> Loop {
    let (mut results, iterations) = match results_of_test(r, &old) {
        Some(results) if bound.ends_at_test => (results, bound.iterations),
        Some(results) => (results, bound.iterations + 1),
        None => (unused_values(r, old.merge), bound.iterations + 1),
    };
    let mut followers = r.inductions(&old);
    followers.retain(|old| r.ty(old.param) == Type::INT && r.constant(old.start).is_some());
    for follower in &followers {
        let start = r.constant_integer(follower.start).unwrap_or(0) as f64;
        let last = r.int((start + follower.step * f64::from(iterations)) as i32);
        for result in results
            .iter_mut()
            .filter(|result| **result == follower.param)
        {
            *result = last;
        }
    }
    let (body, continuing) = (take(&mut old.body), take(&mut old.continuing));
    old.body = whole_iteration(r, body, old.next, continuing);
    old.next = copy_of_label(r, old.header);
    if let Exit::Jump(back) = old.body.exit
        && r[back].target == old.header
    {
        r[back].target = old.next;
    }
    let counter = add_counter(r, &mut old, iterations, results);
    let computed = followers
        .iter()
        .flat_map(|old| follow_counter(r, old, counter));
    old.body.stmts.splice(2..2, computed);
    old
}

/// Gives a loop a counter. Its test opens the body, as two statements, and ends the loop with these
/// `results`. Its step becomes the continuing block, which hands the parameters of `next` on.
fn add_counter(r: &mut Rewriter, repeat: &mut Loop, iterations: u32, results: Vec<Value>) -> Value {
    let precision = counter_precision(r, iterations);
    let counter = r.add_param(repeat.header, Type::INT, precision);
    r[counter].name = Some(r.name_only("i"));
    let (zero, one, limit) = (r.int(0), r.int(1), r.int(iterations as i32));
    r[repeat.entry].args.push(zero);

    let (less, merge) = (Op::Math(Math::Less), r.add_label());
    let test = r.add(less, Type::BOOL, precision, &[counter, limit]);
    let guard = If {
        condition: test,
        then: r.block_to(merge, Vec::new()),
        otherwise: r.block_to(repeat.merge, results),
        merge,
    };
    let opening = [Stmt::Inst(test), Stmt::If(Box::new(guard))];
    repeat.body.stmts.splice(0..0, opening);

    let step = r.add(Op::Math(Math::Add), Type::INT, precision, &[counter, one]);
    let args = [&r[repeat.next].params[..], &[step]].concat();
    repeat.continuing = r.block_to(repeat.header, args);
    repeat.continuing.stmts.push(Stmt::Inst(step));
    counter
}

/// A new label with the same kinds of parameters.
fn copy_of_label(r: &mut Rewriter, label: Label) -> Label {
    let (copy, params) = (r.add_label(), r[label].params.clone());
    r[copy].params = params.into_iter().map(|param| r.duplicate(param)).collect();
    copy
}

/// The results that the loop has when its opening test ends it. Returns `None` unless the new test,
/// which comes first, can end the loop with the same results and skip no side effect.
fn results_of_test(module: &Module, repeat: &Loop) -> Option<Vec<Value>> {
    let results = &module[module.loop_test(repeat)?.exit].args;
    let mut before = repeat
        .body
        .stmts
        .iter()
        .take_while(|stmt| stmt.merge().is_none());
    let is_idle = before.all(|stmt| !module.stmt_effects(stmt).is_observable());
    let is_known = results.iter().all(|&result| !repeat.body.defines(result));
    (is_idle && is_known).then(|| results.clone())
}

fn has_one_exit(module: &Module, repeat: &Loop) -> bool {
    let mut leaves_otherwise = module.block_effects(&repeat.body).ends;
    each_block(&repeat.body, &mut |block| {
        leaves_otherwise |= matches!(block.exit, Exit::Return(_));
    });
    module.edges_to(repeat.merge).len() == 1 && !leaves_otherwise
}

/// Arguments for a jump to `label` that nothing will look at.
fn unused_values(r: &mut Rewriter, label: Label) -> Vec<Value> {
    let params = r[label].params.clone();
    let unused = |param| {
        let ty = r.ty(param);
        r.unused(ty)
    };
    params.into_iter().map(unused).collect()
}

/// Computes an old counter from the new one. WebGL then still accepts it as an index.
fn follow_counter(r: &mut Rewriter, old: &Induction, counter: Value) -> [Stmt; 2] {
    let precision = r[old.param].precision;
    let step = r.int(old.step as i32);
    let travel = r.add(Op::Math(Math::Mul), Type::INT, precision, &[counter, step]);
    let value = r.add(
        Op::Math(Math::Add),
        Type::INT,
        precision,
        &[travel, old.start],
    );
    r.replace(old.param, value);
    [Stmt::Inst(travel), Stmt::Inst(value)]
}
