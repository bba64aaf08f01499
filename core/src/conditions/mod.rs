//! What is known only at run time, and conditions on it.
//!
//! A [`Condition`] is a set of the ways in which a host and its driver can settle the [`Unknown`]s.
//! It is a node of a decision diagram (Bryant, 1986), so equal sets have equal handles, and the cost
//! follows the conditions and not the number of their combinations.

mod configuration;
mod path;
mod spell;
mod unknown;

pub use configuration::Configuration;
pub use path::{ConfigurationSet, Path};
pub use unknown::{Choices, Flag, Unknown};

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::arena::{Arena, Handle, handle};
use crate::limits;

handle!(Condition);
handle!(UnknownId);

impl Condition {
    pub const NEVER: Condition = Condition(0);
    pub const ALWAYS: Condition = Condition(1);
    const CONSTANTS: usize = 2;
}

/// All the conditions of one program. A clone shares them.
#[derive(Clone, Debug, Default)]
pub struct Conditions(Rc<RefCell<Diagram>>);

impl Conditions {
    /// That `unknown` is one of `choices`.
    pub fn is(&self, unknown: &Unknown, choices: Choices) -> Condition {
        let mut diagram = self.0.borrow_mut();
        let known = diagram.unknowns.iter().find(|(_, own)| *own == unknown);
        let known = known.map(|(id, _)| id);
        let id = known.unwrap_or_else(|| diagram.unknowns.push(unknown.clone()));
        diagram.literal(id, choices)
    }

    /// `then` where `test` holds, and `otherwise` elsewhere.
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

    /// The part of `whole` in which `test` has this value.
    pub fn arm(&self, whole: Condition, test: Condition, holds: bool) -> Condition {
        if holds {
            self.and(whole, test)
        } else {
            self.without(whole, test)
        }
    }

    pub fn meet(&self, a: Condition, b: Condition) -> bool {
        self.and(a, b) != Condition::NEVER
    }

    pub fn implies(&self, a: Condition, b: Condition) -> bool {
        self.without(a, b) == Condition::NEVER
    }

    /// Whether the first thing that a condition tests is a macro of the driver.
    pub fn asks_driver(&self, condition: Condition) -> bool {
        let diagram = self.0.borrow();
        let is_of_driver =
            |node: &Node| matches!(diagram.unknowns[node.unknown], Unknown::Driver(..));
        diagram.node(condition).is_some_and(is_of_driver)
    }

    /// A copy for work that may be given up after so many steps, and that does not count here.
    pub fn scratch(&self, steps: usize) -> Conditions {
        let diagram = self.0.borrow();
        Conditions(Rc::new(RefCell::new(Diagram {
            unknowns: diagram.unknowns.clone(),
            nodes: diagram.nodes.clone(),
            handles: diagram.handles.clone(),
            chosen: HashMap::new(),
            most_steps: Some(steps),
        })))
    }

    /// Whether the work is over its limit. No answer since then can be trusted.
    pub fn are_exhausted(&self) -> bool {
        self.0.borrow().is_exhausted()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node {
    unknown: UnknownId,
    /// What is left of the condition after each choice. They test only later unknowns.
    rests: Vec<Condition>,
}

#[derive(Debug, Default)]
struct Diagram {
    unknowns: Arena<UnknownId, Unknown>,
    nodes: Vec<Node>,
    handles: HashMap<Node, Condition>,
    chosen: HashMap<[Condition; 3], Condition>,
    /// In place of the program's limit.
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
        let rest = |choice| {
            if choices.has(choice) {
                Condition::ALWAYS
            } else {
                Condition::NEVER
            }
        };
        let rests = (0..self.unknowns[unknown].count()).map(rest).collect();
        self.add(Node { unknown, rests })
    }

    fn add(&mut self, node: Node) -> Condition {
        if node.rests.iter().all(|&rest| rest == node.rests[0]) {
            return node.rests[0];
        }
        *self.handles.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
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
        let unknown = tested.min().expect("the test is no constant");
        let mut rests = Vec::new();
        for choice in 0..self.unknowns[unknown].count() {
            let rest = parts.map(|part| match self.node(part) {
                Some(node) if node.unknown == unknown => node.rests[choice],
                _ => part,
            });
            rests.push(self.choose(rest));
        }
        let result = self.add(Node { unknown, rests });
        self.chosen.insert(parts, result);
        result
    }
}
