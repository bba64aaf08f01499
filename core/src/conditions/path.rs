//! Where a step stands among the open conditionals of a stage.

use std::cell::Cell;

use super::{Condition, Conditions};

/// The hosts and drivers for which a stage is compiled in one go.
#[derive(Clone, Debug)]
pub struct ConfigurationSet {
    pub conditions: Conditions,
    pub set: Condition,
}

impl Default for ConfigurationSet {
    fn default() -> ConfigurationSet {
        ConfigurationSet {
            conditions: Conditions::default(),
            set: Condition::ALWAYS,
        }
    }
}

impl ConfigurationSet {
    /// The part in which `test` has this value.
    pub fn arm(&self, test: Condition, holds: bool) -> ConfigurationSet {
        ConfigurationSet {
            set: self.conditions.arm(self.set, test, holds),
            ..self.clone()
        }
    }
}

/// A step reads both arms of an open conditional for as long as it can. Where it needs to know
/// more, it asks for a fork: all is then done again for each half of the outcome.
pub struct Path {
    pub conditions: Conditions,
    configurations: Condition,
    /// That of the arms around the current place.
    pub condition: Condition,
    fork: Cell<Option<Condition>>,
}

impl Path {
    pub fn new(configurations: &ConfigurationSet) -> Path {
        Path {
            conditions: configurations.conditions.clone(),
            configurations: configurations.set,
            condition: Condition::ALWAYS,
            fork: Cell::new(None),
        }
    }

    /// Goes into an arm, and gives the condition to come back to.
    pub fn enter(&mut self, test: Condition, holds: bool) -> Condition {
        let inner = self.conditions.arm(self.condition, test, holds);
        std::mem::replace(&mut self.condition, inner)
    }

    /// The hosts that do not get here.
    pub fn elsewhere(&self) -> Condition {
        self.conditions.not(self.condition)
    }

    /// Whether some host of the outcome has `condition`, wherever this place is.
    pub fn is_possible(&self, condition: Condition) -> bool {
        self.conditions.meet(self.configurations, condition)
    }

    /// The value of `test`, if it has only one here.
    pub fn decide(&self, test: Condition) -> Option<bool> {
        if matches!(test, Condition::ALWAYS | Condition::NEVER) {
            return Some(test == Condition::ALWAYS);
        }
        let here = self.conditions.and(self.configurations, self.condition);
        match self.conditions.and(here, test) {
            Condition::NEVER => Some(false),
            part => (part == here).then_some(true),
        }
    }

    /// The value of `test`, which a fork decides if nothing else does.
    pub fn decide_or_fork(&self, test: Condition) -> bool {
        self.decide(test).unwrap_or_else(|| {
            self.fork(test);
            true
        })
    }

    /// For what cannot stand in an open arm: forks if this place is in one.
    pub fn fork_if_conditional(&self) {
        if !self.conditions.implies(self.configurations, self.condition) {
            self.fork(self.condition);
        }
    }

    /// The first request counts, as all after it may be a consequence.
    pub fn fork(&self, test: Condition) {
        self.fork.set(self.fork.get().or(Some(test)));
    }

    pub fn forked(&self) -> Option<Condition> {
        self.fork.get()
    }
}
