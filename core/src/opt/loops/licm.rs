//! Loop-invariant code motion: moves a computation out of a loop if it has the same result in every
//! iteration.
//!
//! ```text
//! for (...) sum += x[i] * sin(angle);   =>   t = sin(angle); for (...) sum += x[i] * t;
//! ```
//!
//! The loop may not run at all, so the computation must be safe to run in any case. Code inside an
//! `if` stays, as the author may have put it there so that it is skipped.

use crate::arena::Table;
use crate::ir::{BlockId, BlockTree, Module, Op, Plain, Rewriter, Site, Value};
use crate::opt::Settings;
use crate::opt::cost::operations;

type Destinations = Table<Value, Option<BlockId>>;

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    let functions = module.functions_with_loops();
    if settings.minify || functions.is_empty() {
        return false;
    }
    let tree = module.block_tree();
    let invariants = invariants(module, &tree);
    let Some(destinations) = worthwhile(module, &tree, &invariants) else {
        return false;
    };
    module.move_instructions(&destinations);
    // Two loops may have held the same computation, and the rewriter keeps only one of the copies.
    Rewriter::new(module).run(&mut Plain, &functions);
    true
}

/// The instructions that could leave a loop, each with the outermost block that it could go to.
fn invariants(module: &Module, tree: &BlockTree) -> Vec<(Value, BlockId)> {
    let mut found = Vec::new();
    let mut outermost = Destinations::default();
    for &(block, site) in tree.sites() {
        let (Site::Inst(value), Some(_)) = (site, tree.around_loop(block)) else {
            continue;
        };
        let operands = module.operands(value).iter();
        let blocks = operands.map(|&operand| outermost[operand].or(tree.block_of(operand)));
        let innermost_operand = blocks.max().flatten();
        let outside = std::iter::successors(tree.around_loop(block), |&b| tree.around_loop(b));
        let reachable = outside.take_while(|&outer| Some(outer) >= innermost_operand);
        if let Some(outer) = reachable.last()
            && module.effects(value).can_speculate()
        {
            outermost[value] = Some(outer);
            found.push((value, outer));
        }
    }
    found
}

/// Chooses the block that each instruction moves to, or returns `None` if nothing moves. A swizzle
/// or a load costs nothing, so it moves only as far as a computation that uses it.
fn worthwhile(
    module: &Module,
    tree: &BlockTree,
    invariants: &[(Value, BlockId)],
) -> Option<Destinations> {
    let mut destinations: Option<Destinations> = None;
    let mut needed_in = Destinations::default();
    for &(value, outermost) in invariants.iter().rev() {
        let is_costly = operations(module, value) > 0 || matches!(module.op(value), Op::Call(_));
        let needed = needed_in[value].filter(|&block| Some(block) < tree.block_of(value));
        let Some(block) = is_costly.then_some(outermost).or(needed) else {
            continue;
        };
        destinations.get_or_insert_default()[value] = Some(block);
        for &operand in module.operands(value) {
            needed_in[operand] = Some(needed_in[operand].map_or(block, |other| other.min(block)));
        }
    }
    destinations
}
