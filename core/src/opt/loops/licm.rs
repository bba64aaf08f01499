//! Moves out of a loop what every round computes alike.
//!
//! ```text
//! for (...) sum += x[i] * sin(angle);   =>   t = sin(angle); for (...) sum += x[i] * t;
//! ```
//!
//! It is legal for what may be speculated, as the loop may not run at all. What stands inside a
//! branch stays, as it may be there to be skipped.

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
    // What came out of two loops may be the same.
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

/// A move or a load costs nothing, and goes only as far as a computation that needs it.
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
