//! Tracks which open `#if`s enclose the code that the compiler is reading. An `#if` is *open* if it
//! cannot be decided until run time.

use std::cell::Cell;

use super::{Condition, Conditions};

/// The configurations that one specialization of a stage is compiled for.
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
    /// The subset in which `test` is true, or false if `holds` is false.
    pub fn arm(&self, test: Condition, holds: bool) -> ConfigurationSet {
        ConfigurationSet {
            set: self.conditions.arm(self.set, test, holds),
            ..self.clone()
        }
    }
}

/// The conditions that enclose the current place in the source.
///
/// The compiler normally reads both arms of an open `#if`. Where it cannot go on without knowing
/// which arm is taken, it requests a *fork*. The stage is then compiled again twice: for the
/// configurations in which the test is true, and for those in which it is false.
pub struct Path {
    pub conditions: Conditions,
    configurations: Condition,
    /// The condition under which the current place is reached.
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

    /// Enters an arm. Returns the previous condition, for the caller to restore when it leaves the
    /// arm.
    pub fn enter(&mut self, test: Condition, holds: bool) -> Condition {
        let inner = self.conditions.arm(self.condition, test, holds);
        std::mem::replace(&mut self.condition, inner)
    }

    /// The configurations that do not reach the current place.
    pub fn elsewhere(&self) -> Condition {
        self.conditions.not(self.condition)
    }

    /// Whether `condition` holds for some configuration of this specialization, regardless of the
    /// current place.
    pub fn is_possible(&self, condition: Condition) -> bool {
        self.conditions.meet(self.configurations, condition)
    }

    /// The value of `test`, if it is the same for all configurations that reach the current place.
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

    /// The value of `test`. If that is not known, this requests a fork and returns `true`, so that
    /// the caller can go on until its result is thrown away.
    pub fn decide_or_fork(&self, test: Condition) -> bool {
        self.decide(test).unwrap_or_else(|| {
            self.fork(test);
            true
        })
    }

    /// Requests a fork if the current place is inside an open arm. It is for constructs that the
    /// compiler cannot handle there.
    pub fn fork_if_conditional(&self) {
        if self.is_conditional() {
            self.fork(self.condition);
        }
    }

    /// Whether the current place is inside an open arm.
    pub fn is_conditional(&self) -> bool {
        !self.conditions.implies(self.configurations, self.condition)
    }

    /// Requests a fork. Only the first request counts, because later ones may be its consequences.
    pub fn fork(&self, test: Condition) {
        self.fork.set(self.fork.get().or(Some(test)));
    }

    pub fn forked(&self) -> Option<Condition> {
        self.fork.get()
    }
}
