//! Removes jumps to the end of an arbitrary block, which GLSL cannot write. They arise from the
//! `return` of an inlined function, and from the `break` and `continue` of a loop that is unrolled.
//!
//! To *enclose* a block is to restructure it until its own exit is its only jump to some label `L`.
//! The code after an early exit moves into the other arm of the `if` where it can. Otherwise a flag
//! skips it.
//!
//! ```text
//! if (c) { A; goto L; }  B; goto L;     =>   if (c) { A } else { B }  goto L;
//! loop { .. goto L; .. }  B; goto L;    =>   loop { .. done = true; break; .. }  if (!done) { B }  goto L;
//! ```
//!
//! Each exit would add a level of nesting, and WebGL refuses deep code. So a block with many exits
//! is first cut in two halves with one flag between them, and the depth grows with the logarithm.
//!
//! The result must still pass through the rewriter, which lists the new edges with their labels.

use super::budget::Bulk;
use crate::arena::Set;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{Block, Builder, Copier, Edge, Exit, If, Label, Module, Rewriter, Stmt, Value};
use crate::language::{Precision, Type};

/// The number of statements with an early exit that one block may have before it is halved.
const EXITS_IN_A_ROW: usize = 16;

/// Makes the exit of `block` its only jump to `label`. Says whether that needed a flag.
pub fn enclose(b: &mut Builder, block: &mut Block, label: Label) -> bool {
    let mut encloser = Encloser { b, has_flag: false };
    encloser.block(block, label, false);
    encloser.has_flag
}

/// Joins the body of a loop and its continuing block into one block, which has no jump to `next`.
pub fn whole_iteration(r: &mut Rewriter, mut body: Block, next: Label, continuing: Block) -> Block {
    enclose(r, &mut body, next);
    if let Exit::Jump(edge) = body.exit
        && r[edge].target == next
    {
        r.dissolve(edge);
        body.stmts.extend(continuing.stmts);
        body.exit = continuing.exit;
        // Later steps compare the arguments of this jump, so they must not be parameters of `next`
        // any more.
        if let Exit::Jump(last) = body.exit {
            r.resolve_args(last);
        }
    }
    body
}

/// Whether a block, once its jumps to `labels` are enclosed, is shallow enough to be placed at the
/// builder's position.
pub fn can_enclose(b: &Builder, block: &Block, labels: &[Label]) -> bool {
    let mut exits = 0;
    each_block(block, &mut |inner| {
        let target = b.jump_target(inner.exit);
        exits += usize::from(target.is_some_and(|target| labels.contains(&target)));
    });
    exits <= 1 || Bulk::enclosed(block, exits).fits_at(b.depth())
}

/// The jumps to `label` from anywhere inside a statement.
fn edges_to(module: &Module, stmt: &Stmt, label: Label) -> Vec<Edge> {
    let mut edges = Vec::new();
    for inner in stmt.blocks() {
        each_block(inner, &mut |block| match block.exit {
            Exit::Jump(edge) if module[edge].target == label => edges.push(edge),
            _ => {}
        });
    }
    edges
}

/// The values that the statements `first` define and the block `rest` uses. A place cannot be the
/// argument of a jump, so `rest` gets the instructions that compute it instead.
fn carried_over(module: &Module, first: &[Stmt], rest: &mut Block) -> Vec<Value> {
    let mut used: Set<Value> = Set::default();
    each_stmt(rest, &mut |stmt| {
        used.extend(module.direct_uses(stmt).iter().copied())
    });
    each_block(rest, &mut |block| {
        used.extend(module.exit_values(&block.exit).iter().copied())
    });
    let mut values = Vec::new();
    for stmt in first.iter().rev() {
        match *stmt {
            Stmt::Inst(place) if module.op(place).is_place() && used.contains(&place) => {
                used.extend(module.operands(place).iter().copied());
                rest.stmts.insert(0, Stmt::Inst(place));
            }
            Stmt::Inst(value) => values.push(value),
            _ => values.extend(module.params_of(stmt)),
        }
    }
    values.retain(|value| used.contains(value));
    values
}

struct Encloser<'a, 'm> {
    b: &'a mut Builder<'m>,
    has_flag: bool,
}

impl Encloser<'_, '_> {
    /// Encloses the jumps to `label` in one block. `is_break` says that such a jump can be written
    /// as `break`. It may then stay inside an `if`, and has to be led out of only inner loops and
    /// switches.
    fn block(&mut self, block: &mut Block, label: Label, is_break: bool) {
        if !is_break {
            self.halve(block, label);
        }
        let mut position = 0;
        while position < block.stmts.len() {
            let stmt = &mut block.stmts[position];
            if is_break && matches!(stmt, Stmt::If(_)) {
                for arm in stmt.blocks_mut() {
                    self.block(arm, label, true);
                }
            } else if let Some(merge) = stmt.merge()
                && !edges_to(self.b, stmt, label).is_empty()
            {
                self.construct(block, position, merge, label);
            }
            position += 1;
        }
    }

    /// If a block has many jumps to `label`, wraps its first half in `if (true)`, which then counts
    /// as one. A later pass removes that `if`.
    fn halve(&mut self, block: &mut Block, label: Label) {
        let leaves =
            |&position: &usize| !edges_to(self.b, &block.stmts[position], label).is_empty();
        let exits: Vec<usize> = (0..block.stmts.len()).filter(leaves).collect();
        if exits.len() <= EXITS_IN_A_ROW {
            return;
        }
        let mut rest = Block {
            stmts: block.stmts.split_off(exits[exits.len() / 2] + 1),
            exit: block.exit,
        };
        let first = std::mem::take(&mut block.stmts);
        let args = carried_over(self.b, &first, &mut rest);
        let (merge, mut copier) = (self.b.add_label(), Copier::default());
        for &arg in &args {
            let (ty, precision) = (self.b.ty(arg), self.b[arg].precision);
            let param = self.b.add_param(merge, ty, precision);
            (self.b[param].name, self.b[param].exactness) =
                (self.b[arg].name, self.b[arg].exactness);
            copier.substitute(arg, param);
        }
        let [then, otherwise] =
            [(first, args), (Vec::new(), self.unused_args(merge))].map(|(stmts, args)| Block {
                stmts,
                exit: Exit::Jump(self.b.add_unlisted_edge(merge, args)),
            });
        let condition = self.b.boolean(true);
        *block = copier.block(self.b, &rest);
        block.stmts.insert(
            0,
            Stmt::If(Box::new(If {
                condition,
                then,
                otherwise,
                merge,
            })),
        );
    }

    /// Turns the jumps to `label` inside one construct into jumps to its merge, which is the label
    /// just after the construct.
    fn construct(&mut self, block: &mut Block, position: usize, merge: Label, label: Label) {
        self.absorb_rest(block, position, merge, label);
        let stmt = &block.stmts[position];
        let (staying, leaving) = (edges_to(self.b, stmt, merge), edges_to(self.b, stmt, label));
        if staying.is_empty() {
            self.b[merge].params.clear();
            block.stmts.truncate(position + 1);
            block.exit = self.pass_on(merge, label, &leaving);
        } else {
            let guard = self.flag(merge, label, &staying, &leaving);
            block.stmts.insert(position + 1, guard);
        }
        let is_break = !matches!(block.stmts[position], Stmt::If(_));
        for inner in block.stmts[position].blocks_mut() {
            self.block(inner, merge, is_break);
        }
    }

    /// Tries to make the construct at `position` the last statement of its block, so that no flag
    /// is needed. If just one arm of an `if` goes on to the statements after it, they move into
    /// that arm.
    fn absorb_rest(&mut self, block: &mut Block, position: usize, merge: Label, label: Label) {
        let staying = edges_to(self.b, &block.stmts[position], merge);
        if let Exit::Jump(last) = block.exit
            && self.b[last].target == label
            && position + 1 == block.stmts.len()
        {
            return staying.into_iter().for_each(|edge| self.bypass(edge, last));
        }
        let is_guard = matches!(block.stmts[position], Stmt::If(_))
            && self.b[merge].params.is_empty()
            && block.exit != Exit::FallThrough;
        if let ([edge], true) = (&staying[..], is_guard) {
            let rest = block.stmts.split_off(position + 1);
            let arms = block.stmts[position].blocks_mut().into_iter();
            if let Some(arm) = arms.into_iter().find(|arm| arm.exit == Exit::Jump(*edge)) {
                arm.stmts.extend(rest);
                arm.exit = block.exit;
            }
        }
    }

    /// Redirects `edge` to the target of `onward`, which is the jump that directly follows its
    /// label.
    fn bypass(&mut self, edge: Edge, onward: Edge) {
        let (params, args) = (&self.b[self.b[edge].target].params, &self.b[edge].args);
        let through = |value: &Value| match params.iter().position(|param| param == value) {
            Some(position) => args[position],
            None => *value,
        };
        self.b[edge].args = self.b[onward].args.iter().map(through).collect();
        self.b[edge].target = self.b[onward].target;
    }

    /// Redirects `edges` from `label` to `merge`, which gets a copy of the parameters of `label`.
    /// Returns a jump that passes those copies on to `label`.
    fn pass_on(&mut self, merge: Label, label: Label, edges: &[Edge]) -> Exit {
        let params = self.b[label].params.clone();
        let twins: Vec<Value> = params.into_iter().map(|p| self.b.duplicate(p)).collect();
        self.b[merge].params.extend(&twins);
        for &edge in edges {
            self.b[edge].target = merge;
        }
        Exit::Jump(self.b.add_unlisted_edge(label, twins))
    }

    /// Sends both the `staying` and the `leaving` edges to `merge`, with a flag that tells them
    /// apart. Returns the `if` that goes on to `label` when the flag is set.
    fn flag(&mut self, merge: Label, label: Label, staying: &[Edge], leaving: &[Edge]) -> Stmt {
        self.has_flag = true;
        let (for_merge, for_label) = (self.unused_args(merge), self.unused_args(label));
        let (yes, no) = (self.b.boolean(true), self.b.boolean(false));
        for &edge in staying {
            self.b[edge].args.extend([&[no], &for_label[..]].concat());
        }
        for &edge in leaving {
            self.b[edge]
                .args
                .splice(0..0, [&for_merge[..], &[yes]].concat());
        }
        let condition = self.b.add_param(merge, Type::BOOL, Precision::None);
        self.b[condition].name = Some(self.b.name_only("done"));
        let (leave, after) = (self.pass_on(merge, label, leaving), self.b.add_label());
        let stay = Exit::Jump(self.b.add_unlisted_edge(after, Vec::new()));
        let [then, otherwise] = [leave, stay].map(|exit| Block {
            stmts: Vec::new(),
            exit,
        });
        Stmt::If(Box::new(If {
            condition,
            then,
            otherwise,
            merge: after,
        }))
    }

    fn unused_args(&mut self, label: Label) -> Vec<Value> {
        let types: Vec<Type> = self.b[label].params.iter().map(|&p| self.b.ty(p)).collect();
        types.into_iter().map(|ty| self.b.unused(ty)).collect()
    }
}
