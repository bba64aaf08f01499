//! Records how blocks are nested, and in which block each value is defined and used. Control flow
//! is a tree, so nesting is also dominance: a value is visible in the blocks inside the one that
//! defines it.

use crate::arena::{Arena, Handle, SparseTable, Table, handle};
use crate::ir::{Block, Label, Module, Stmt, Value};

handle! {
    /// A block. They are numbered in the order of the text, so an inner block has a higher number
    /// than those around it.
    BlockId
}

/// A point in the code at which values are used.
#[derive(Clone, Copy, Debug)]
pub enum Site {
    Inst(Value),
    /// This value is tested, passed by a jump or returned.
    Control(Value),
}

#[derive(Debug)]
struct Node {
    parent: Option<BlockId>,
    is_loop_part: bool,
}

#[derive(Debug, Default)]
pub struct BlockTree {
    nodes: Arena<BlockId, Node>,
    definers: Table<Value, Option<BlockId>>,
    sites: Vec<(BlockId, Site)>,
}

impl BlockTree {
    pub(super) fn of(module: &Module) -> BlockTree {
        let mut tree = BlockTree::default();
        for function in module.reachable_functions() {
            tree.add(module, &module[function].body, None, false);
        }
        tree
    }

    /// Every site, with its block, in the order of the text.
    pub fn sites(&self) -> &[(BlockId, Site)] {
        &self.sites
    }

    /// The block that defines a value. A constant or a variable has none.
    pub fn block_of(&self, value: Value) -> Option<BlockId> {
        self.definers[value]
    }

    /// If `block` is the body or the continuing block of a loop, the block in which that loop
    /// stands.
    pub fn around_loop(&self, block: BlockId) -> Option<BlockId> {
        let node = &self.nodes[block];
        node.parent.filter(|_| node.is_loop_part)
    }

    fn add(&mut self, module: &Module, block: &Block, parent: Option<BlockId>, is_loop_part: bool) {
        let id = self.nodes.push(Node {
            parent,
            is_loop_part,
        });
        for stmt in &block.stmts {
            if let Stmt::Inst(value) = *stmt {
                self.definers[value] = Some(id);
                self.sites.push((id, Site::Inst(value)));
            } else {
                self.add_construct(module, stmt, id);
            }
        }
        self.add_control(module.exit_values(&block.exit), id);
    }

    fn add_construct(&mut self, module: &Module, construct: &Stmt, parent: BlockId) {
        self.add_control(module.direct_uses(construct), parent);
        let first_inside = BlockId::from_index(self.nodes.len());
        for label in construct.labels() {
            let is_merge = Some(label) == construct.merge();
            self.add_params(module, label, if is_merge { parent } else { first_inside });
        }
        let is_loop = matches!(construct, Stmt::Loop(_));
        for inner in construct.blocks() {
            self.add(module, inner, Some(parent), is_loop);
        }
    }

    fn add_params(&mut self, module: &Module, label: Label, block: BlockId) {
        for &param in &module[label].params {
            self.definers[param] = Some(block);
        }
    }

    fn add_control(&mut self, values: &[Value], block: BlockId) {
        let sites = values.iter().map(|&value| (block, Site::Control(value)));
        self.sites.extend(sites);
    }
}

impl Module {
    /// Moves instructions out to enclosing blocks. Each is placed just before the construct that it
    /// leaves.
    pub fn move_instructions(&mut self, destinations: &Table<Value, Option<BlockId>>) {
        let mut mover = Mover {
            destinations,
            arrivals: SparseTable::default(),
            blocks_seen: 0,
        };
        self.edit_bodies(&mut |_, _, body| {
            mover.block(body);
            true
        });
    }
}

struct Mover<'a> {
    destinations: &'a Table<Value, Option<BlockId>>,
    arrivals: SparseTable<BlockId, Vec<Stmt>>,
    blocks_seen: usize,
}

impl Mover<'_> {
    fn block(&mut self, block: &mut Block) {
        let id = BlockId::from_index(self.blocks_seen);
        self.blocks_seen += 1;
        for mut stmt in std::mem::take(&mut block.stmts) {
            if let Stmt::Inst(value) = stmt {
                match self.destinations[value] {
                    Some(destination) => self.arrivals[destination].push(stmt),
                    None => block.stmts.push(stmt),
                }
                continue;
            }
            for inner in stmt.blocks_mut() {
                self.block(inner);
            }
            block.stmts.append(&mut self.arrivals[id]);
            block.stmts.push(stmt);
        }
    }
}
