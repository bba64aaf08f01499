//! Records why each component of a varying was removed, for the report. Only the first reason for
//! each is kept.

use crate::arena::Map;
use crate::ir::Mask;
use crate::language::Stage;
use crate::link::Link;
use crate::link::interface::{Leaf, Varying};
use crate::report::Removal;

#[derive(Clone, Default)]
pub struct RemovalLog {
    removals: Vec<Removal>,
    explained: Map<(Stage, String), Mask>,
}

fn key(link: &Link, name: &str) -> (Stage, String) {
    (link.producer, name.to_owned())
}

impl RemovalLog {
    pub fn note(&mut self, link: &Link, leaf: &Leaf, lanes: Mask, reason: &str) {
        if !link.is_reported {
            return;
        }
        let explained = self.explained.get_or_default(key(link, &leaf.name));
        let new = lanes.without(*explained);
        *explained |= lanes;
        if !new.is_empty() {
            self.note_whole(link, &leaf.name_of(new), reason);
        }
    }

    /// Records every component of a varying that is not live.
    pub fn note_dead(&mut self, link: &Link, varying: &Varying, reason: &str) {
        let is_explained = |leaf: &Leaf| self.explained.contains_key(&key(link, &leaf.name));
        if !varying.is_live() && !varying.leaves.iter().any(is_explained) {
            return self.note_whole(link, &varying.name, reason);
        }
        for leaf in &varying.leaves {
            let dead = Mask::first(leaf.width).without(leaf.live);
            if !dead.is_empty() {
                self.note(link, leaf, dead, reason);
            }
        }
    }

    /// Keeps a varying that the optimizer created out of the report.
    pub fn pass_over(&mut self, link: &Link, name: &str) {
        self.explained.insert(key(link, name), Mask::ALL);
    }

    pub fn into_removals(self) -> Vec<Removal> {
        self.removals
    }

    pub fn note_whole(&mut self, link: &Link, name: &str, reason: &str) {
        let removal = Removal {
            kind: "varying",
            name: name.to_owned(),
            reason: reason.to_owned(),
        };
        if link.is_reported {
            self.removals.push(removal);
        }
    }
}
