//! Gives each loop the header that WebGL 1 demands, if a bound on its iterations is known.
//!
//! ```text
//! while (x < 9.0) x *= 1.7;   =>   for (int i = 0; i < 16; i++) { if (!(x < 9.0)) break; x *= 1.7; }
//! ```
//!
//! The loop keeps all of its old tests, and one of them ends it before the new counter runs out.

mod bound;

use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{
    Exit, If, Induction, Label, Loop, Module, Op, Ranges, Rewrite, Rewriter, Stmt, Value,
};
use crate::language::{Fact, Math, Precision, Type};
use crate::opt::Settings;
use crate::opt::exits::whole_iteration;
use bound::Bounds;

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
        let inductions = &module.inductions(repeat);
        let bounds = Bounds {
            module,
            repeat,
            inductions,
            ranges,
        };
        let iterations = bounds.iterations()?;
        let ends_at_test = has_one_exit(module, repeat) || bounds.opening_test_ends(iterations);
        for counter in inductions {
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
fn counted(r: &mut Rewriter, old: Loop, bound: Bound) -> Loop {
    let inductions = &r.inductions(&old);
    let precision = counter_precision(r, bound.iterations);
    let (mut results, iterations) = match results_of_test(r, &old) {
        Some(results) if bound.ends_at_test => (results, bound.iterations),
        Some(results) => (results, bound.iterations + 1),
        None => (unused_results(r, &old), bound.iterations + 1),
    };
    let carried = r[old.header].params.clone();
    let counter = r.add_param(old.header, Type::INT, precision);
    let (zero, one, limit) = (r.int(0), r.int(1), r.int(iterations as i32));
    r[old.entry].args.push(zero);
    r[counter].name = Some(r.name_only("i"));

    let test = r.add(
        Op::Math(Math::Less),
        Type::BOOL,
        precision,
        &[counter, limit],
    );
    let mut followers = Vec::new();
    for induction in inductions {
        if let (Type::INT, Some(start)) =
            (r.ty(induction.param), r.constant_integer(induction.start))
        {
            let last = r.int((start as f64 + induction.step * f64::from(iterations)) as i32);
            for result in results
                .iter_mut()
                .filter(|result| **result == induction.param)
            {
                *result = last;
            }
            followers.extend(follow_counter(r, induction, counter));
        }
    }
    let merge = r.add_label();
    let guard = If {
        condition: test,
        then: r.block_to(merge, Vec::new()),
        otherwise: r.block_to(old.merge, results),
        merge,
    };
    let mut stmts = vec![Stmt::Inst(test), Stmt::If(Box::new(guard))];
    stmts.extend(followers);

    let next = r.add_label();
    let mut handed: Vec<Value> = carried.iter().map(|&param| r.duplicate(param)).collect();
    r[next].params = handed.clone();
    let mut body = whole_iteration(r, old.body, old.next, old.continuing);
    if let Exit::Jump(back) = body.exit
        && r[back].target == old.header
    {
        r[back].target = next;
    }
    body.stmts.splice(0..0, stmts);
    let step = r.add(Op::Math(Math::Add), Type::INT, precision, &[counter, one]);
    handed.push(step);
    let mut continuing = r.block_to(old.header, handed);
    continuing.stmts.push(Stmt::Inst(step));
    Loop {
        body,
        next,
        continuing,
        ..old
    }
}

/// The precision of a counter that goes up to `iterations`. A `mediump` integer reaches 1,024 on
/// every GPU. We avoid `highp` where we can, as a fragment stage may not have it.
pub(super) fn counter_precision(module: &Module, iterations: u32) -> Precision {
    if module.has_highp_variable() || iterations >= 1000 {
        Precision::High
    } else {
        Precision::Medium
    }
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

fn unused_results(r: &mut Rewriter, repeat: &Loop) -> Vec<Value> {
    let params = r[repeat.merge].params.clone();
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
