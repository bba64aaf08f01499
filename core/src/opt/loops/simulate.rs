//! Simulates one iteration of a loop by constant propagation. It computes the values that follow
//! from constants, and skips the branches that they rule out.

use crate::arena::Map;
use crate::ir::fold::Operand;
use crate::ir::{Bits, Block, Exit, Label, Loop, Module, Op, Stmt, Value};
use crate::language::Storage;
use crate::opt::cost::shallow_size;

/// A loop with this many levels of loops inside it is not simulated, as each level visits all the
/// inner ones again.
const MAX_NESTING: usize = 12;

/// For each parameter of a label, its scalars if they are known.
pub type Known = Vec<Option<Vec<Bits>>>;

/// What the simulation of one iteration found.
pub struct Iteration {
    /// What the header receives, if the loop may repeat.
    pub next: Option<Known>,
    pub may_break: bool,
    /// The size of the code that is left when the known values are folded.
    pub size: usize,
    /// Whether an index becomes a constant that selects from a local array, a constant array or a
    /// vector.
    pub fixes_index: bool,
}

/// The constants among the values with which a loop starts.
pub fn entry(module: &Module, repeat: &Loop) -> Known {
    let args = &module[repeat.entry].args;
    if nests_loops(&repeat.body, MAX_NESTING) {
        return vec![None; args.len()];
    }
    let bits = |&arg: &Value| module.constant(arg).map(<[Bits]>::to_vec);
    args.iter().map(bits).collect()
}

fn nests_loops(block: &Block, depth: usize) -> bool {
    block.stmts.iter().any(|stmt| match stmt {
        Stmt::Inst(_) => false,
        Stmt::Loop(inner) => depth == 1 || nests_loops(&inner.body, depth - 1),
        _ => stmt.blocks().any(|inner| nests_loops(inner, depth)),
    })
}

/// Simulates the iteration in which the parameters of the header have the values `header`.
pub fn iteration(module: &Module, repeat: &Loop, header: &Known) -> Iteration {
    let mut simulation = Simulation {
        module,
        known: Map::default(),
        arrivals: Map::from_iter([(repeat.header, Some(header.clone()))]),
        size: 0,
        fixes_index: false,
    };
    simulation.after(repeat.header, &repeat.body);
    simulation.after(repeat.next, &repeat.continuing);
    Iteration {
        next: simulation.take_arrival(repeat.header),
        may_break: simulation.take_arrival(repeat.merge).is_some(),
        size: simulation.size,
        fixes_index: simulation.fixes_index,
    }
}

struct Simulation<'a> {
    module: &'a Module,
    known: Map<Value, Vec<Bits>>,
    /// For each label that was reached, the arguments on which all jumps to it agree, until they are taken.
    arrivals: Map<Label, Option<Known>>,
    size: usize,
    fixes_index: bool,
}

impl Simulation<'_> {
    fn value(&self, value: Value) -> Option<&[Bits]> {
        let known = || self.known.get(&value).map(Vec::as_slice);
        self.module.constant(value).or_else(known)
    }

    fn take_arrival(&mut self, label: Label) -> Option<Known> {
        self.arrivals.insert(label, None)?
    }

    /// Gives the parameters of a label the values that arrived for them. Says whether any jump
    /// arrived.
    fn pass(&mut self, label: Label) -> bool {
        let Some(args) = self.take_arrival(label) else {
            return false;
        };
        for (&param, arg) in self.module[label].params.iter().zip(args) {
            if let Some(bits) = arg {
                self.known.insert(param, bits);
            }
        }
        true
    }

    /// Simulates the block that follows a label, if the label was reached.
    fn after(&mut self, label: Label, block: &Block) {
        if self.pass(label) {
            self.block(block);
        }
    }

    fn block(&mut self, block: &Block) {
        for stmt in &block.stmts {
            self.stmt(stmt);
            if stmt.merge().is_some_and(|merge| !self.pass(merge)) {
                return;
            }
        }
        let Exit::Jump(edge) = block.exit else {
            return;
        };
        let edge = &self.module[edge];
        let bits = |&arg: &Value| self.value(arg).map(<[Bits]>::to_vec);
        let mut args: Known = edge.args.iter().map(bits).collect();
        let earlier = self.take_arrival(edge.target).unwrap_or_default();
        for (arg, earlier) in args.iter_mut().zip(earlier) {
            if *arg != earlier {
                *arg = None;
            }
        }
        self.arrivals.insert(edge.target, Some(args));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let known_test = stmt.tested().and_then(|test| self.value(test));
        match (stmt, known_test) {
            (Stmt::If(branch), Some(&[truth])) => return self.block(branch.arm(truth != 0)),
            (&Stmt::Inst(value), _) => {
                if self.fold(value).is_some() {
                    return;
                }
            }
            _ => stmt.blocks().for_each(|inner| self.block(inner)),
        }
        self.size += shallow_size(self.module, stmt);
    }

    /// Computes an instruction, or returns `None` if its value is not known.
    fn fold(&mut self, value: Value) -> Option<()> {
        let module = self.module;
        if let (Op::Element | Op::ElementPlace, &[base, index]) =
            (module.op(value), module.operands(value))
        {
            let is_internal = |storage| matches!(storage, Storage::Local | Storage::Private);
            let can_be_promoted =
                !module.op(base).is_place() || is_internal(module[module.root(base)].storage);
            self.fixes_index |= can_be_promoted && self.known.contains_key(&index);
        }
        if let (Op::Select, &[test, then, otherwise]) = (module.op(value), module.operands(value)) {
            let chosen = [otherwise, then][usize::from(self.value(test)?[0] != 0)];
            self.known.insert(value, self.value(chosen)?.to_vec());
            return Some(());
        }
        let mut operands = Vec::new();
        for &operand in module.operands(value) {
            let (ty, bits) = (module.ty(operand), self.value(operand)?);
            operands.push(Operand { ty, bits });
        }
        let bits = module.fold_as(value, module.ty(value), &operands)?;
        self.known.insert(value, bits);
        Some(())
    }
}
