//! Which modules may be in one program.

use crate::arena::Set;
use crate::link::{Boundary, ModuleId};

/// Two modules meet if they are of different stages, and have a configuration in common.
pub struct Meetings(Set<[ModuleId; 2]>);

impl Meetings {
    pub fn new(boundaries: &[Boundary]) -> Meetings {
        let mut pairs = Set::default();
        for boundary in boundaries {
            for &a in &boundary.producers {
                pairs.extend(boundary.consumers.iter().flat_map(|&b| [[a, b], [b, a]]));
            }
        }
        Meetings(pairs)
    }

    pub fn meet(&self, a: ModuleId, b: ModuleId) -> bool {
        self.0.contains(&[a, b])
    }
}
