//! The rewriter, through which passes change code.
//!
//! It takes a function apart and feeds it back through the [`Builder`] in order, replacing every
//! operand on the way. A pass implements [`Rewrite`] to step in. Whatever the pass, constants fold,
//! equal values are reused, and unreachable code and untaken arms are dropped.

use std::ops::{Deref, DerefMut};

use super::visit::{each_block, each_stmt};
use super::{
    Block, Builder, Edge, Exit, FunctionId, If, Label, Loop, Module, Op, Stmt, Switch, Value,
};
use crate::arena::Table;
use crate::language::Precision;

/// What becomes of an instruction.
pub enum Action {
    Keep,
    Remove,
    Replace(Value),
}

/// The hooks through which a pass steps in. The instruction or construct that a hook gets is
/// detached, and its direct operands are already replaced. What the hook builds takes its place.
pub trait Rewrite: AsRewrite {
    /// Before the first statement of a function.
    fn start(&mut self, _: &mut Rewriter) {}

    /// After the last statement of a function, when its new body is in place.
    fn end(&mut self, _: &mut Rewriter) {}

    /// Whether to drop a statement before anything is done with it.
    fn skips(&mut self, _: &mut Rewriter, _: &Stmt) -> bool {
        false
    }

    fn inst(&mut self, _: &mut Rewriter, _: Value) -> Action {
        Action::Keep
    }

    /// An `if` whose condition is not a constant.
    fn branch(&mut self, r: &mut Rewriter, branch: If) {
        r.walk_if(self.as_rewrite(), branch);
    }

    fn repeat(&mut self, r: &mut Rewriter, repeat: Loop) {
        r.walk_loop(self.as_rewrite(), repeat);
    }

    fn switch(&mut self, r: &mut Rewriter, switch: Switch) {
        r.walk_switch(self.as_rewrite(), switch);
    }

    /// A block inside a construct.
    fn block(&mut self, r: &mut Rewriter, block: Block) -> Block {
        r.walk_block(self.as_rewrite(), block)
    }

    /// Before an edge is taken, the entry of a loop included.
    fn edge(&mut self, _: &mut Rewriter, _: Edge) {}

    /// Once all edges to a label are known. For a loop's header, that is after the loop's body.
    fn join(&mut self, _: &mut Rewriter, _: Label) {}

    /// Before a return.
    fn leave(&mut self, _: &mut Rewriter) {}
}

/// Lets the default methods hand their pass to the walk, which is compiled once for all passes.
pub trait AsRewrite {
    fn as_rewrite(&mut self) -> &mut dyn Rewrite;
}

impl<T: Rewrite> AsRewrite for T {
    fn as_rewrite(&mut self) -> &mut dyn Rewrite {
        self
    }
}

/// A pass that changes nothing itself, for the folding that the rewriter does anyway.
pub struct Plain;

impl Rewrite for Plain {}

/// A callback on instructions is a pass.
impl<F: FnMut(&mut Rewriter, Value) -> Action> Rewrite for F {
    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        self(r, value)
    }
}

pub struct Rewriter<'m> {
    builder: Builder<'m>,
    /// The function being rewritten. Its body is empty meanwhile.
    pub function: FunctionId,
    pub changed: bool,
    /// Whether to fold every instruction, and not only those whose operands were replaced. Code
    /// that was copied needs this, as it has not been through the builder.
    pub refolds: bool,
    replacements: Table<Value, Option<Value>>,
    /// An estimate of each value's uses: those before the walk, plus those of the values that it
    /// replaced.
    uses: Table<Value, u32>,
    /// How many instructions there were before the walk.
    inst_count: usize,
}

impl Drop for Rewriter<'_> {
    fn drop(&mut self) {
        if self.changed || self.insts.len() != self.inst_count {
            self.forget_analyses();
        }
    }
}

impl<'m> Deref for Rewriter<'m> {
    type Target = Builder<'m>;

    #[inline(always)]
    fn deref(&self) -> &Builder<'m> {
        &self.builder
    }
}

impl DerefMut for Rewriter<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl Module {
    /// Runs a pass over the functions that can run, callees first. Says whether anything changed.
    pub fn rewrite(&mut self, pass: &mut dyn Rewrite) -> bool {
        let functions = self.reachable_functions();
        Rewriter::new(self).run(pass, &functions)
    }

    /// Like [`Module::rewrite`], but does nothing unless `is_affected` holds for some instruction. That
    /// is much quicker to find out, so it suits a pass that most shaders do not need.
    pub fn rewrite_if_any(
        &mut self,
        is_affected: &dyn Fn(&Module, Value) -> bool,
        pass: &mut dyn Rewrite,
    ) -> bool {
        let mut instructions = self.instructions().iter();
        instructions.any(|&value| is_affected(self, value)) && self.rewrite(pass)
    }

    /// Adds code to the start of `main`.
    pub fn prepend(&mut self, build: impl FnMut(&mut Builder)) {
        struct Prepend<F>(F);

        impl<F: FnMut(&mut Builder)> Rewrite for Prepend<F> {
            fn start(&mut self, r: &mut Rewriter) {
                self.0(r);
            }
        }

        let main = self.main();
        Rewriter::new(self).run(&mut Prepend(build), &[main]);
    }
}

impl<'m> Rewriter<'m> {
    pub fn new(module: &'m mut Module) -> Self {
        Rewriter {
            function: module.main(),
            changed: false,
            refolds: false,
            replacements: Table::default(),
            uses: module.use_counts().clone(),
            inst_count: module.insts.len(),
            builder: Builder::new(module),
        }
    }

    /// A rewriter for a pass that copies code. See [`Rewriter::refolds`].
    pub fn refolding(module: &'m mut Module) -> Self {
        let mut rewriter = Rewriter::new(module);
        rewriter.refolds = true;
        rewriter
    }

    /// Runs a pass over some functions. Says whether anything changed.
    pub fn run(mut self, pass: &mut dyn Rewrite, functions: &[FunctionId]) -> bool {
        for &function in functions {
            self.rewrite(pass, function);
        }
        self.changed
    }

    /// Whether a value probably has only one use. This is an estimate, so use it to weigh costs,
    /// and never to decide whether a rewrite is correct.
    pub fn has_one_use(&self, value: Value) -> bool {
        self.uses[value] <= 1
    }

    /// Replaces a value by a constant that it is known to equal, or with `None` ends that
    /// replacement.
    pub fn assume(&mut self, value: Value, constant: Option<Value>) {
        self.replacements[value] = constant;
    }

    pub fn rewrite(&mut self, pass: &mut dyn Rewrite, function: FunctionId) {
        if !self[function].has_body() {
            return;
        }
        self.function = function;
        self.span = self[function].span;
        let body = std::mem::take(&mut self[function].body);
        self.open();
        pass.start(self);
        self.splice(pass, body, None);
        self[function].body = self.close();
        pass.end(self);
    }

    /// From here on, every use of `old` becomes a use of `new`.
    pub fn replace(&mut self, old: Value, new: Value) {
        if old != new {
            self.replacements[old] = Some(new);
            if self.uses[old] > 0 {
                self.add_uses(new, self.uses[old]);
            }
            let name = self[old].name;
            self.suggest_name(new, name);
            self.changed = true;
        }
    }

    /// A use of a constructor also counts for its parts, as folding may replace it by one of them.
    fn add_uses(&mut self, value: Value, count: u32) {
        self.uses[value] += count;
        if self.op(value) == Op::Construct {
            for &part in self.builder.module.operands(value) {
                self.uses[part] += count;
            }
        }
    }

    /// Lets an operand pass through a variable of its own, which has this precision.
    pub fn copy_operand(&mut self, user: Value, index: usize, precision: Precision) -> Value {
        let operand = self.operand(user, index);
        let ty = self.ty(operand);
        let copy = self.add(Op::Copy, ty, precision, &[operand]);
        let copy = self.append(copy);
        self.set_operand(user, index, copy);
        self.changed = true;
        copy
    }

    #[inline(always)]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(new) = self.replacements[value] {
            value = new;
        }
        value
    }

    /// The replacement of a value that is used here. Any replacement counts as a change, even one
    /// by [`Rewriter::assume`].
    fn renew(&mut self, used: Value) -> Value {
        let new = self.resolve(used);
        self.changed |= new != used;
        new
    }

    pub fn walk_block(&mut self, pass: &mut dyn Rewrite, block: Block) -> Block {
        self.open();
        self.splice(pass, block, None);
        self.close()
    }

    /// Rewrites a block into the current one. If it ends with a jump to `merge`, control goes on
    /// here and the arguments stand for the label's parameters.
    pub fn splice(&mut self, pass: &mut dyn Rewrite, block: Block, merge: Option<Label>) {
        self.reserve(block.stmts.len());
        for stmt in block.stmts {
            self.stmt(pass, stmt);
        }
        if !self.is_reachable() {
            return;
        }
        match block.exit {
            Exit::Jump(edge) if Some(self[edge].target) == merge => self.dissolve(edge),
            Exit::Jump(edge) => {
                self.resolve_args(edge);
                pass.edge(self, edge);
                self.rejoin(edge);
            }
            Exit::Return(result) => {
                pass.leave(self);
                let result = result.map(|value| self.renew(value));
                self.exit(Exit::Return(result));
            }
            exit => self.exit(exit),
        }
    }

    pub fn stmt(&mut self, pass: &mut dyn Rewrite, stmt: Stmt) {
        if !self.is_reachable() || pass.skips(self, &stmt) {
            self.changed = true;
            return;
        }
        match stmt {
            Stmt::Inst(value) => self.inst(pass, value),
            Stmt::If(branch) => self.branch(pass, *branch),
            Stmt::Loop(repeat) => {
                self.span = repeat.span;
                self.resolve_args(repeat.entry);
                pass.repeat(self, *repeat);
            }
            Stmt::Switch(mut switch) => {
                self.span = switch.span;
                switch.selector = self.renew(switch.selector);
                pass.switch(self, *switch);
            }
        }
    }

    /// Rewrites a construct for a second time. Its jumps to outer labels are first taken off those
    /// labels' lists, as the walk will add them again.
    pub fn redo(&mut self, pass: &mut dyn Rewrite, construct: Stmt) {
        let mut own_labels = construct.labels();
        for inner in construct.blocks() {
            each_stmt(inner, &mut |stmt| own_labels.extend(stmt.labels()));
            each_block(inner, &mut |block| {
                if let Exit::Jump(edge) = block.exit
                    && !own_labels.contains(&self[edge].target)
                {
                    let label = self[edge].target;
                    self[label].edges.retain(|&listed| listed != edge);
                }
            });
        }
        self.stmt(pass, construct);
    }

    fn inst(&mut self, pass: &mut dyn Rewrite, value: Value) {
        let is_stale = self.refresh(value);
        if is_stale && let Some(folded) = self.builder.fold(value) {
            return self.replace(value, folded);
        }
        let new = match pass.inst(self, value) {
            // Folding looks through swizzles and element places to their operands. A new value
            // makes the rewriter fold their users again.
            Action::Keep
                if is_stale && matches!(self.op(value), Op::Swizzle(_) | Op::ElementPlace) =>
            {
                let renewed = self.builder.duplicate(value);
                self.builder.append(renewed)
            }
            Action::Keep => self.builder.append(value),
            Action::Replace(new) => new,
            Action::Remove => {
                self.changed = true;
                return;
            }
        };
        self.replace(value, new);
    }

    /// Replaces the operands of an instruction, and says whether it may now fold.
    fn refresh(&mut self, value: Value) -> bool {
        let mut is_stale = self.refolds;
        let mut index = self.builder.module.operand_count(value);
        while index > 0 {
            index -= 1;
            if let Some(new) = self.replacements[self.builder.module.operand(value, index)] {
                let new = self.resolve(new);
                self.changed = true;
                self.builder.module.set_operand(value, index, new);
                is_stale = true;
            }
        }
        let inst = &self.builder.module[value];
        self.builder.exactness = inst.exactness;
        self.builder.span = inst.span;
        is_stale
    }

    fn branch(&mut self, pass: &mut dyn Rewrite, mut branch: If) {
        branch.condition = self.renew(branch.condition);
        match self.known_test(branch.condition) {
            Some(taken) => self.take_arm(pass, branch, taken),
            None if self.open_test(&branch).is_some() => pass.branch(self, branch),
            None => self.unnest_guard(pass, branch),
        }
    }

    /// Replaces an `if` by one of its arms.
    pub fn take_arm(&mut self, pass: &mut dyn Rewrite, branch: If, taken: bool) {
        self.changed = true;
        let arm = if taken { branch.then } else { branch.otherwise };
        self.splice(pass, arm, Some(branch.merge));
    }

    /// If one arm always leaves, moves the other arm out of the `if`:
    ///
    /// ```text
    /// if (c) { A; return; } else { B }   =>   if (c) { A; return; }  B
    /// ```
    fn unnest_guard(&mut self, pass: &mut dyn Rewrite, mut branch: If) {
        let merge = branch.merge;
        let stays = |arm: &Block| self.jump_target(arm.exit) == Some(merge);
        let rest = match (stays(&branch.then), stays(&branch.otherwise)) {
            (true, true) => return pass.branch(self, branch),
            (true, false) => &mut branch.then,
            (false, true) => &mut branch.otherwise,
            (false, false) if branch.otherwise.stmts.len() < branch.then.stmts.len() => {
                &mut branch.then
            }
            (false, false) => &mut branch.otherwise,
        };
        if stays(rest) && rest.stmts.is_empty() && self[merge].params.is_empty() {
            return pass.branch(self, branch);
        }
        self.changed = true;
        branch.merge = self.add_label();
        self[branch.merge].attribute = self[merge].attribute;
        let rest = std::mem::replace(rest, self.block_to(branch.merge, Vec::new()));
        pass.branch(self, branch);
        self.splice(pass, rest, Some(merge));
    }

    /// An empty block that jumps, for code that has yet to be rewritten.
    pub fn block_to(&mut self, label: Label, args: Vec<Value>) -> Block {
        Block {
            stmts: Vec::new(),
            exit: Exit::Jump(self.add_unlisted_edge(label, args)),
        }
    }

    pub fn walk_if(&mut self, pass: &mut dyn Rewrite, branch: If) {
        let branch = self.walk_arms(pass, branch);
        self.finish(pass, Stmt::If(Box::new(branch)));
    }

    /// Rewrites the arms of an `if`, and leaves it to the caller to [`Rewriter::finish`].
    pub fn walk_arms(&mut self, pass: &mut dyn Rewrite, mut branch: If) -> If {
        self[branch.merge].edges.clear();
        branch.then = pass.block(self, branch.then);
        branch.otherwise = pass.block(self, branch.otherwise);
        branch
    }

    pub fn walk_switch(&mut self, pass: &mut dyn Rewrite, mut switch: Switch) {
        self[switch.merge].edges.clear();
        for case in &mut switch.cases {
            case.body = pass.block(self, std::mem::take(&mut case.body));
        }
        self.finish(pass, Stmt::Switch(Box::new(switch)));
    }

    pub fn walk_loop(&mut self, pass: &mut dyn Rewrite, mut repeat: Loop) {
        pass.edge(self, repeat.entry);
        self[repeat.header].edges = vec![repeat.entry];
        self[repeat.next].edges.clear();
        self[repeat.merge].edges.clear();
        repeat.body = pass.block(self, repeat.body);
        if self[repeat.next].edges.is_empty() {
            repeat.continuing = Block::default();
        } else {
            pass.join(self, repeat.next);
            repeat.continuing = pass.block(self, repeat.continuing);
        }
        pass.join(self, repeat.header);
        self.finish(pass, Stmt::Loop(Box::new(repeat)));
    }

    /// Adds a construct whose blocks are rewritten.
    pub fn finish(&mut self, pass: &mut dyn Rewrite, construct: Stmt) {
        let merge = construct.merge();
        self.push(construct);
        if let Some(merge) = merge
            && self.is_reachable()
        {
            pass.join(self, merge);
        }
    }

    pub fn resolve_args(&mut self, edge: Edge) {
        for position in 0..self[edge].args.len() {
            self[edge].args[position] = self.renew(self[edge].args[position]);
        }
    }

    /// Replaces the parameters of a label by the arguments of the only edge to it.
    pub fn dissolve(&mut self, edge: Edge) {
        self.resolve_args(edge);
        let label = self[edge].target;
        for position in 0..self[label].params.len() {
            self.replace(self[label].params[position], self[edge].args[position]);
        }
    }
}
