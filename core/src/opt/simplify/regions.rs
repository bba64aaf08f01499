//! Removes a loop that never repeats, and a `switch` whose case is known. Their code stays, without
//! the construct around it.

use crate::ir::{Block, Exit, Loop, Rewrite, Rewriter, Switch};
use crate::opt::exits::{enclose, whole_iteration};

pub fn dissolve_loop(r: &mut Rewriter, pass: &mut dyn Rewrite, repeat: Loop) {
    r.changed = true;
    r.dissolve(repeat.entry);
    let mut region = whole_iteration(r, repeat.body, repeat.next, repeat.continuing);
    enclose(r, &mut region, repeat.merge);
    r.splice(pass, region, Some(repeat.merge));
}

pub fn dissolve_switch(r: &mut Rewriter, pass: &mut dyn Rewrite, switch: Switch) {
    r.changed = true;
    let selector = r.constant(switch.selector).map(|bits| bits[0]);
    let (first, mut region) = (switch.case_for(selector), Block::default());
    for case in switch.cases.into_iter().skip(first) {
        region.stmts.extend(case.body.stmts);
        region.exit = case.body.exit;
        if region.exit != Exit::FallThrough {
            break;
        }
    }
    enclose(r, &mut region, switch.merge);
    r.splice(pass, region, Some(switch.merge));
}
