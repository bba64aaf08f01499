//! The modules of a program: one for each [specialization](crate::conditions) of each stage. Most
//! stages have just one.

use std::cell::OnceCell;
use std::ops::{Index, IndexMut};

use super::usage::{Usage, Usages, usages};
use crate::arena::{Arena, handle};
use crate::artifacts::Artifacts;
use crate::ir::{Module, VariableId};
use crate::language::Stage;

handle!(ModuleId);

/// Caches how each module uses its inputs and outputs. Borrowing a module mutably clears its cache.
#[derive(Clone, Default)]
pub struct Modules {
    entries: Arena<ModuleId, Entry>,
    /// Counts the mutable borrows.
    revision: usize,
}

struct Entry {
    module: Module,
    artifacts: Artifacts,
    usages: OnceCell<Usages>,
}

/// A copy starts with an empty cache.
impl Clone for Entry {
    fn clone(&self) -> Entry {
        Entry {
            module: self.module.clone(),
            artifacts: self.artifacts.clone(),
            usages: OnceCell::new(),
        }
    }
}

impl Modules {
    pub fn push(&mut self, module: Module) -> ModuleId {
        let (artifacts, usages) = Default::default();
        self.entries.push(Entry {
            module,
            artifacts,
            usages,
        })
    }

    pub fn handles(&self) -> impl DoubleEndedIterator<Item = ModuleId> + use<> {
        self.entries.handles()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ModuleId, &Module)> {
        self.entries.iter().map(|(id, entry)| (id, &entry.module))
    }

    pub fn into_items(self) -> impl Iterator<Item = (Module, Artifacts)> {
        let entries = self.entries.into_items();
        entries
            .into_iter()
            .map(|entry| (entry.module, entry.artifacts))
    }

    pub fn artifacts(&self, id: ModuleId) -> &Artifacts {
        &self.entries[id].artifacts
    }

    pub fn edit(&mut self, id: ModuleId) -> (&mut Module, &mut Artifacts) {
        let entry = &mut self.entries[id];
        entry.usages.take();
        self.revision += 1;
        (&mut entry.module, &mut entry.artifacts)
    }

    pub fn usage(&self, id: ModuleId, variable: VariableId) -> &Usage {
        let entry = &self.entries[id];
        &entry.usages.get_or_init(|| usages(&entry.module))[variable]
    }

    /// Stays the same for as long as no module changes.
    pub fn revision(&self) -> usize {
        self.revision
    }
}

impl Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.entries[id].module
    }
}

impl IndexMut<ModuleId> for Modules {
    fn index_mut(&mut self, id: ModuleId) -> &mut Module {
        self.edit(id).0
    }
}

/// The modules of two neighbouring stages that may be linked together at run time. They must all
/// agree on the varyings.
#[derive(Clone, Debug)]
pub struct Boundary {
    pub producers: Vec<ModuleId>,
    pub consumers: Vec<ModuleId>,
}

impl Boundary {
    /// The boundary between just two modules.
    pub fn between(producer: ModuleId, consumer: ModuleId) -> Boundary {
        Boundary {
            producers: vec![producer],
            consumers: vec![consumer],
        }
    }
    /// The producers, then the consumers.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> {
        self.producers.iter().chain(&self.consumers).copied()
    }

    pub fn stages(&self, modules: &Modules) -> (Stage, Stage) {
        let stage = |side: &[ModuleId]| modules[side[0]].target.stage;
        (stage(&self.producers), stage(&self.consumers))
    }
}
