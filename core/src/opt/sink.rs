//! Moves a computation into the one arm or case that uses it.
//!
//! ```text
//! t = a * b; if (c) use(t);   =>   if (c) use(a * b);
//! ```
//!
//! Nothing moves into a loop, and nothing that needs derivatives or reads what can change.

use crate::arena::{Arena, Handle, Table, handle};
use crate::ir::visit::each_block_mut;
use crate::ir::{Block, Module, Op, Stmt, Value};

handle! {
    /// A block, numbered in the order of the text.
    BlockId
}

struct Node {
    parent: Option<BlockId>,
    is_loop_part: bool,
    children: Vec<BlockId>,
}

pub fn run(module: &mut Module) -> bool {
    let (mut changed, mut users, mut moves) = (false, Table::default(), Table::default());
    for function in module.reachable_functions() {
        let mut body = std::mem::take(&mut module[function].body);
        let mut sinker = Sinker {
            module,
            tree: Arena::default(),
            users: &mut users,
            arrivals: Table::default(),
            moves: &mut moves,
        };
        let root = sinker.number(&body, None, false);
        sinker.plan(&body, root);
        let mut next = 0;
        each_block_mut(&mut body, &mut |block| {
            let arrivals = &sinker.arrivals[BlockId::from_index(next)];
            next += 1;
            changed |= !arrivals.is_empty();
            block
                .stmts
                .retain(|stmt| !matches!(stmt, Stmt::Inst(value) if sinker.moves[*value]));
            block
                .stmts
                .splice(0..0, arrivals.iter().rev().map(|&value| Stmt::Inst(value)));
        });
        module[function].body = body;
    }
    changed
}

struct Sinker<'a> {
    module: &'a Module,
    tree: Arena<BlockId, Node>,
    /// The innermost block that holds all uses of a value.
    users: &'a mut Table<Value, Option<BlockId>>,
    /// What moves to the start of each block, last first.
    arrivals: Table<BlockId, Vec<Value>>,
    moves: &'a mut Table<Value, bool>,
}

impl Sinker<'_> {
    fn number(&mut self, block: &Block, parent: Option<BlockId>, is_loop_part: bool) -> BlockId {
        let id = self.tree.push(Node {
            parent,
            is_loop_part,
            children: Vec::new(),
        });
        for stmt in block.stmts.iter().filter(|stmt| stmt.merge().is_some()) {
            for inner in stmt.blocks() {
                let child = self.number(inner, Some(id), matches!(stmt, Stmt::Loop(_)));
                self.tree[id].children.push(child);
            }
        }
        id
    }

    fn plan(&mut self, block: &Block, id: BlockId) {
        let module = self.module;
        self.use_in(module.exit_values(&block.exit), id);
        for stmt in block.stmts.iter().rev() {
            let mut home = id;
            match stmt {
                Stmt::Inst(value) => home = self.place(*value, id),
                _ => {
                    for inner in stmt.blocks().rev() {
                        let child = self.tree[id].children.pop().unwrap_or(id);
                        self.plan(inner, child);
                    }
                }
            }
            self.use_in(module.direct_uses(stmt), home);
        }
    }

    fn use_in(&mut self, values: &[Value], block: BlockId) {
        for &value in values {
            if self.module.is_floating(value) {
                continue;
            }
            let (mut a, mut b) = (block, self.users[value].unwrap_or(block));
            while a != b {
                (a, b) = (a.min(b), self.tree[a.max(b)].parent.unwrap_or(a));
            }
            self.users[value] = Some(a);
        }
    }

    /// The block that an instruction of `origin` ends up in.
    fn place(&mut self, value: Value, origin: BlockId) -> BlockId {
        let mut target = self.users[value].unwrap_or(origin);
        let mut inner = target;
        while inner != origin {
            let node = &self.tree[inner];
            inner = node.parent.unwrap_or(origin);
            if node.is_loop_part {
                target = inner;
            }
        }
        if target == origin {
            return origin;
        }
        let effects = self.module.effects(value);
        if !effects.is_pure()
            || effects.convergent
            || matches!(self.module.op(value), Op::Argument(_))
        {
            return origin;
        }
        self.moves[value] = true;
        self.arrivals[target].push(value);
        target
    }
}
