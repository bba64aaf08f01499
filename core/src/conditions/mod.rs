//! Represents the `#if` conditions that cannot be decided until run time.
//!
//! An [`Unknown`] is a macro, or the version, that the application or the driver sets at run time.
//! A [`Configuration`] gives each unknown one value. A [`Condition`] is a set of configurations,
//! such as those in which `defined(FOG) && TAPS == 9`.
//!
//! Such a macro or `#if` is called *open*. The compiler normally reads both arms of an open `#if`
//! together. Where it cannot, it *forks*: it compiles the stage again, once for each result of the
//! test. Each compilation of a stage is a *specialization*, and covers one [`ConfigurationSet`].
//!
//! A condition is stored as a node of a reduced, ordered decision diagram (Bryant, 1986). So equal
//! sets have equal handles, and the cost depends on how complex the conditions are, not on how many
//! configurations there are.

mod configuration;
mod path;
mod spell;
mod unknown;

pub use configuration::Configuration;
pub use path::{ConfigurationSet, Path};
pub use unknown::{Choices, Flag, Unknown};

use std::cell::RefCell;
use std::rc::Rc;

use crate::arena::{Arena, Handle, Map, handle};
use crate::limits;

handle!(Condition);
handle!(UnknownId);

impl Condition {
    pub const NEVER: Condition = Condition(0);
    pub const ALWAYS: Condition = Condition(1);
    /// How many handles are taken by `NEVER` and `ALWAYS`, which have no node.
    const CONSTANTS: usize = 2;
}

/// All the conditions of one program. A clone shares them.
#[derive(Clone, Debug, Default)]
pub struct Conditions(Rc<RefCell<Diagram>>);

impl Conditions {
    /// The condition that `unknown` has one of the values in `choices`.
    pub fn is(&self, unknown: &Unknown, choices: Choices) -> Condition {
        let mut diagram = self.0.borrow_mut();
        let known = diagram.unknowns.iter().find(|(_, known)| *known == unknown);
        let known = known.map(|(id, _)| id);
        let id = known.unwrap_or_else(|| diagram.unknowns.push(unknown.clone()));
        diagram.literal(id, choices)
    }

    /// The if-then-else of three conditions: `then` where `test` holds, and `otherwise` elsewhere.
    pub fn choose(&self, test: Condition, then: Condition, otherwise: Condition) -> Condition {
        self.0.borrow_mut().choose([test, then, otherwise])
    }

    pub fn not(&self, a: Condition) -> Condition {
        self.without(Condition::ALWAYS, a)
    }

    pub fn and(&self, a: Condition, b: Condition) -> Condition {
        self.choose(a, b, Condition::NEVER)
    }

    pub fn or(&self, a: Condition, b: Condition) -> Condition {
        self.choose(a, Condition::ALWAYS, b)
    }

    pub fn any(&self, all: impl IntoIterator<Item = Condition>) -> Condition {
        all.into_iter().fold(Condition::NEVER, |a, b| self.or(a, b))
    }

    pub fn without(&self, a: Condition, b: Condition) -> Condition {
        self.choose(b, Condition::NEVER, a)
    }

    /// The configurations of `whole` in which the result of `test` equals `holds`.
    pub fn arm(&self, whole: Condition, test: Condition, holds: bool) -> Condition {
        if holds {
            self.and(whole, test)
        } else {
            self.without(whole, test)
        }
    }

    /// Whether some configuration satisfies both conditions.
    pub fn meet(&self, a: Condition, b: Condition) -> bool {
        self.and(a, b) != Condition::NEVER
    }

    pub fn implies(&self, a: Condition, b: Condition) -> bool {
        self.without(a, b) == Condition::NEVER
    }

    /// Whether the first unknown that a condition tests is a macro that the driver defines.
    pub fn asks_driver(&self, condition: Condition) -> bool {
        let diagram = self.0.borrow();
        let is_of_driver =
            |node: &Node| matches!(diagram.unknowns[node.unknown], Unknown::Driver(..));
        diagram.node(condition).is_some_and(is_of_driver)
    }

    /// Replaces all conditions, here and in every clone, by copies of those in `other`. They keep
    /// their handles.
    pub fn copy_from(&self, other: &Conditions) {
        self.0.replace(other.0.borrow().clone());
    }

    /// A separate copy for optional work. It is exhausted after `steps` steps, and those do not
    /// count towards the limit of the original.
    pub fn scratch(&self, steps: usize) -> Conditions {
        let diagram = self.0.borrow();
        Conditions(Rc::new(RefCell::new(Diagram {
            unknowns: diagram.unknowns.clone(),
            nodes: diagram.nodes.clone(),
            handles: diagram.handles.clone(),
            chosen: Map::default(),
            most_steps: Some(steps),
        })))
    }

    /// Whether the limit on steps has been reached. From then on, the results of operations are
    /// wrong.
    pub fn are_exhausted(&self) -> bool {
        self.0.borrow().is_exhausted()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node {
    unknown: UnknownId,
    /// For each value of the unknown, the condition that remains. These test only later unknowns.
    children: Vec<Condition>,
}

#[derive(Clone, Debug, Default)]
struct Diagram {
    unknowns: Arena<UnknownId, Unknown>,
    nodes: Vec<Node>,
    /// Finds an existing node, so that no node is stored twice.
    handles: Map<Node, Condition>,
    /// The cached results of `choose`. Each entry counts as one step.
    chosen: Map<[Condition; 3], Condition>,
    /// The limit on steps of a scratch copy.
    most_steps: Option<usize>,
}

impl Diagram {
    fn node(&self, condition: Condition) -> Option<&Node> {
        Some(&self.nodes[condition.index().checked_sub(Condition::CONSTANTS)?])
    }

    fn is_exhausted(&self) -> bool {
        self.chosen.len() > self.most_steps.unwrap_or(limits::CONDITION_STEPS)
    }

    fn literal(&mut self, unknown: UnknownId, choices: Choices) -> Condition {
        let child = |choice| {
            if choices.has(choice) {
                Condition::ALWAYS
            } else {
                Condition::NEVER
            }
        };
        let children = (0..self.unknowns[unknown].count()).map(child).collect();
        self.add(Node { unknown, children })
    }

    fn add(&mut self, node: Node) -> Condition {
        if node.children.iter().all(|&child| child == node.children[0]) {
            return node.children[0];
        }
        *self.handles.get_or_insert_with(node.clone(), || {
            self.nodes.push(node);
            Condition::from_index(self.nodes.len() - 1 + Condition::CONSTANTS)
        })
    }

    fn choose(&mut self, parts: [Condition; 3]) -> Condition {
        match parts {
            [Condition::ALWAYS, result, _]
            | [Condition::NEVER, _, result]
            | [result, Condition::ALWAYS, Condition::NEVER] => return result,
            [_, then, otherwise] if then == otherwise => return then,
            _ if self.is_exhausted() => return Condition::NEVER,
            _ => {}
        }
        if let Some(&known) = self.chosen.get(&parts) {
            return known;
        }
        let tested = parts
            .iter()
            .filter_map(|&part| Some(self.node(part)?.unknown));
        let unknown = tested.min().expect("the test is not a constant");
        let mut children = Vec::new();
        for choice in 0..self.unknowns[unknown].count() {
            let child = parts.map(|part| match self.node(part) {
                Some(node) if node.unknown == unknown => node.children[choice],
                _ => part,
            });
            children.push(self.choose(child));
        }
        let result = self.add(Node { unknown, children });
        self.chosen.insert(parts, result);
        result
    }
}
