//! Predicts WGSL's uniformity analysis, which decides where a barrier or a derivative may stand.
//!
//! That analysis knows less than [ours](crate::ir::analysis): it trusts no mutable global, and no code
//! after a `return` or a `continue` that only some invocations take. As in the specification, a graph has
//! a node for each value and for each point of control flow, and an edge from each to what it affects.
//! What can be reached from [`SOURCE`] may differ between invocations.
//!
//! We give each variable and each function one node, where WGSL tells assignments and calls apart. So
//! whatever is uniform here is uniform there.

use super::tables;
use crate::arena::Table;
use crate::ir::{Block, Edge, Exit, FunctionId, Label, Module, Op, Stmt, Value, VariableId};
use crate::language::{Access, Behavior, BuiltIn, Direction, IntrinsicKind, Storage};

/// The position of a node in the graph.
type Node = usize;

/// The node of all that WGSL takes for different in each invocation.
const SOURCE: Node = 0;

/// The first intrinsic whose behavior `needs` uniform control flow, and for which WGSL may not prove it.
pub fn first_unproven(module: &Module, needs: fn(Behavior) -> bool) -> Option<Value> {
    let is_demanding =
        |&value: &Value| matches!(module.op(value), Op::Intrinsic(it) if needs(it.behavior));
    if !module.instructions().iter().any(is_demanding) {
        return None;
    }
    let mut graph = Graph {
        module,
        edges: vec![Vec::new()],
        values: Table::default(),
        variables: Table::default(),
        functions: Table::default(),
        flows: Table::default(),
        result: SOURCE,
    };
    for function in module.reachable_functions() {
        let [entry, result] = graph.function(function);
        graph.result = result;
        graph.block(&module[function].body, entry, None);
    }
    let reached = graph.reached();
    module
        .instructions()
        .iter()
        .copied()
        .find(|value| is_demanding(value) && reached[graph.flows[*value]])
}

struct Graph<'a> {
    module: &'a Module,
    edges: Vec<Vec<Node>>,
    values: Table<Value, Option<Node>>,
    variables: Table<VariableId, Option<Node>>,
    /// The control flow at the entry of each function, and its result.
    functions: Table<FunctionId, Option<[Node; 2]>>,
    /// The control flow at each instruction.
    flows: Table<Value, Node>,
    /// The result of the current function.
    result: Node,
}

/// How control can leave a block, other than through its end.
#[derive(Default)]
struct Departures {
    returns: bool,
    targets: Vec<Label>,
}

impl Graph<'_> {
    fn node(&mut self, causes: &[Node]) -> Node {
        self.edges.push(Vec::new());
        let node = self.edges.len() - 1;
        causes
            .iter()
            .for_each(|&cause| self.edges[cause].push(node));
        node
    }

    fn value(&mut self, value: Value) -> Node {
        if let Some(node) = self.values[value] {
            return node;
        }
        let node = match self.module.op(value) {
            Op::Variable(id) | Op::Argument(id) => self.variable(id),
            // The variable that stands for it may still hold anything.
            Op::Unused | Op::Uninitialized => SOURCE,
            Op::Constant(_) if tables::is_variable(self.module, self.module.ty(value)) => SOURCE,
            _ => self.node(&[]),
        };
        *self.values[value].insert(node)
    }

    fn variable(&mut self, id: VariableId) -> Node {
        if let Some(node) = self.variables[id] {
            return node;
        }
        let (module, variable) = (self.module, &self.module[id]);
        let is_uniform = match variable.storage {
            Storage::Parameter(_) if module[module.main()].params.contains(&id) => {
                variable.is(BuiltIn::WorkGroupID) || variable.is(BuiltIn::NumWorkGroups)
            }
            Storage::Local | Storage::Parameter(_) | Storage::Uniform => true,
            Storage::Buffer => variable.qualifiers.memory.readonly,
            _ => false,
        };
        let node = if is_uniform { self.node(&[]) } else { SOURCE };
        *self.variables[id].insert(node)
    }

    fn function(&mut self, id: FunctionId) -> [Node; 2] {
        let nodes = self.functions[id].unwrap_or_else(|| [self.node(&[]), self.node(&[])]);
        *self.functions[id].insert(nodes)
    }

    fn affects(&mut self, value: Value, effect: Node) {
        let cause = self.value(value);
        self.edges[cause].push(effect);
    }

    /// Adds a block that starts with the control flow `flow`, and whose end is the label `end`. Returns
    /// the control flow at its exit.
    fn block(&mut self, block: &Block, mut flow: Node, end: Option<Label>) -> (Node, Departures) {
        let mut departures = Departures::default();
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) => self.inst(*value, flow),
                _ => flow = self.construct(stmt, flow, &mut departures),
            }
        }
        match block.exit {
            Exit::Jump(edge) => {
                self.jump(edge, flow);
                departures
                    .targets
                    .extend(Some(self.module[edge].target).filter(|&it| Some(it) != end));
            }
            Exit::Return(result) => {
                departures.returns = true;
                self.edges[flow].push(self.result);
                result
                    .into_iter()
                    .for_each(|value| self.affects(value, self.result));
            }
            _ => {}
        }
        (flow, departures)
    }

    /// Returns the control flow after the construct. If all paths meet there, it is that before it.
    fn construct(&mut self, stmt: &Stmt, before: Node, outer: &mut Departures) -> Node {
        let (inside, after) = (self.node(&[before]), self.node(&[before]));
        stmt.tested()
            .into_iter()
            .for_each(|test| self.affects(test, inside));
        if let Stmt::Loop(repeat) = stmt {
            self.jump(repeat.entry, before);
        }
        let (labels, mut rejoins) = (stmt.labels(), true);
        for block in stmt.blocks() {
            let (flow, inner) = self.block(block, inside, stmt.merge());
            self.edges[flow].push(if matches!(stmt, Stmt::Loop(_)) {
                inside
            } else {
                after
            });
            for target in inner.targets.into_iter().filter(|it| !labels.contains(it)) {
                rejoins = false;
                if !outer.targets.contains(&target) {
                    outer.targets.push(target);
                }
            }
            rejoins &= !inner.returns;
            outer.returns |= inner.returns;
        }
        self.edges[inside].push(after);
        if rejoins { before } else { after }
    }

    fn jump(&mut self, edge: Edge, flow: Node) {
        for (&param, &argument) in self.module.passed_by(edge) {
            let param = self.value(param);
            self.affects(argument, param);
            self.edges[flow].push(param);
        }
    }

    fn inst(&mut self, value: Value, flow: Node) {
        let (module, node) = (self.module, self.value(value));
        let operands = module.operands(value);
        self.flows[value] = flow;
        match module.op(value) {
            Op::ArrayLength => return,
            Op::Store(_) => {
                let variable = self.variable(module.root(operands[0]));
                self.edges[flow].push(variable);
                self.edges[node].push(variable);
            }
            Op::Call(callee) => {
                let [entry, result] = self.function(callee);
                self.edges[flow].push(entry);
                self.edges[result].push(node);
                for (&param, &argument) in module[callee].params.iter().zip(operands) {
                    let inside = self.variable(param);
                    self.affects(argument, inside);
                    if module[param].storage != Storage::Parameter(Direction::In) {
                        let outside = self.value(argument);
                        self.edges[inside].push(outside);
                    }
                }
            }
            Op::Intrinsic(it)
                if !matches!(
                    it.kind,
                    IntrinsicKind::Texture(Access::Size | Access::Fetch { .. })
                ) =>
            {
                self.edges[SOURCE].push(node)
            }
            _ => {}
        }
        // A store of an uninitialized value only declares a variable, or else stores zero.
        let is_store = matches!(module.op(value), Op::Store(_));
        for &operand in operands
            .iter()
            .filter(|&&it| !(is_store && module.op(it).is_missing()))
        {
            self.affects(operand, node);
        }
    }

    fn reached(&self) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.edges.len()], vec![SOURCE]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                pending.extend(&self.edges[node]);
            }
        }
        reached
    }
}
