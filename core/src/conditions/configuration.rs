//! One choice of value for every unknown.

use super::{Choices, Condition, Conditions, UnknownId};
use crate::arena::Table;

/// The macros and the version that one run of the application, on one driver, compiles a shader
/// with.
pub struct Configuration {
    conditions: Conditions,
    choices: Table<UnknownId, usize>,
}

impl Conditions {
    /// A configuration that satisfies `condition`. Each unknown gets its first value if possible.
    pub fn configuration_in(&self, condition: Condition) -> Option<Configuration> {
        self.configuration_with(condition, |_| 0)
    }

    /// A configuration that satisfies `condition`. `preference` takes the name of an unknown, and
    /// returns the index of the value to try first, modulo the number of values.
    pub fn configuration_with(
        &self,
        mut condition: Condition,
        preference: impl Fn(&str) -> usize,
    ) -> Option<Configuration> {
        let diagram = self.0.borrow();
        let mut choices = Table::default();
        for (id, unknown) in diagram.unknowns.iter() {
            choices[id] = preference(unknown.name()) % unknown.count();
        }
        while let Some(node) = diagram.node(condition) {
            let mut candidates = [choices[node.unknown]]
                .into_iter()
                .chain(0..node.children.len());
            let choice = candidates.find(|&choice| node.children[choice] != Condition::NEVER)?;
            choices[node.unknown] = choice;
            condition = node.children[choice];
        }
        (condition == Condition::ALWAYS).then(|| Configuration {
            conditions: self.clone(),
            choices,
        })
    }
}

impl Configuration {
    /// The condition that only this configuration satisfies. `conditions` must be those that it
    /// came from, or a scratch copy of them.
    pub fn condition(&self, conditions: &Conditions) -> Condition {
        let unknowns: Vec<UnknownId> = conditions.0.borrow().unknowns.handles().collect();
        let mut whole = Condition::ALWAYS;
        for id in unknowns.into_iter().rev() {
            let literal = conditions
                .0
                .borrow_mut()
                .literal(id, Choices::one(self.choices[id]));
            whole = conditions.and(literal, whole);
        }
        whole
    }

    pub fn is_in(&self, mut condition: Condition) -> bool {
        let diagram = self.conditions.0.borrow();
        while let Some(node) = diagram.node(condition) {
            condition = node.children[self.choices[node.unknown]];
        }
        condition == Condition::ALWAYS
    }
}
