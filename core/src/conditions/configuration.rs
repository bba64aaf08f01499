//! One way in which all the unknowns are settled.

use super::{Choices, Condition, Conditions, UnknownId};
use crate::arena::Table;

/// A host with its driver.
pub struct Configuration {
    conditions: Conditions,
    choices: Table<UnknownId, usize>,
}

impl Conditions {
    /// One for which `condition` holds, and which takes the first choice wherever that leaves one.
    pub fn configuration_in(&self, condition: Condition) -> Option<Configuration> {
        self.configuration_with(condition, |_| 0)
    }

    /// The same, but `liking` picks a choice by the unknown's name. It counts round and round.
    pub fn configuration_with(
        &self,
        mut condition: Condition,
        liking: impl Fn(&str) -> usize,
    ) -> Option<Configuration> {
        let diagram = self.0.borrow();
        let mut choices = Table::default();
        for (id, unknown) in diagram.unknowns.iter() {
            choices[id] = liking(unknown.name()) % unknown.count();
        }
        while let Some(node) = diagram.node(condition) {
            let mut candidates = [choices[node.unknown]]
                .into_iter()
                .chain(0..node.rests.len());
            let choice = candidates.find(|&choice| node.rests[choice] != Condition::NEVER)?;
            choices[node.unknown] = choice;
            condition = node.rests[choice];
        }
        (condition == Condition::ALWAYS).then(|| Configuration {
            conditions: self.clone(),
            choices,
        })
    }
}

impl Configuration {
    /// The condition that holds for it alone, among its conditions or in a copy of them.
    pub fn condition(&self, conditions: &Conditions) -> Condition {
        let unknowns: Vec<UnknownId> = conditions.0.borrow().unknowns.handles().collect();
        let mut whole = Condition::ALWAYS;
        for id in unknowns.into_iter().rev() {
            let own = conditions
                .0
                .borrow_mut()
                .literal(id, Choices::one(self.choices[id]));
            whole = conditions.and(own, whole);
        }
        whole
    }

    pub fn is_in(&self, mut condition: Condition) -> bool {
        let diagram = self.conditions.0.borrow();
        while let Some(node) = diagram.node(condition) {
            condition = node.rests[self.choices[node.unknown]];
        }
        condition == Condition::ALWAYS
    }
}
