//! Every outcome of every stage.

use std::cell::OnceCell;
use std::ops::{Index, IndexMut};

use super::access::{Usage, usage};
use crate::arena::{Arena, Table, handle};
use crate::ir::{Module, VariableId};

handle!(ModuleId);

/// Remembers how each module uses its inputs and outputs, until it is borrowed mutably.
#[derive(Default)]
pub struct Modules(Arena<ModuleId, Entry>);

struct Entry {
    module: Module,
    usage: OnceCell<Table<VariableId, Usage>>,
}

impl Modules {
    pub fn push(&mut self, module: Module) -> ModuleId {
        let usage = OnceCell::new();
        self.0.push(Entry { module, usage })
    }

    pub fn handles(&self) -> impl DoubleEndedIterator<Item = ModuleId> + use<> {
        self.0.handles()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ModuleId, &Module)> {
        self.0.iter().map(|(id, entry)| (id, &entry.module))
    }

    pub fn into_items(self) -> impl Iterator<Item = Module> {
        self.0.into_items().into_iter().map(|entry| entry.module)
    }

    pub(super) fn usage(&self, id: ModuleId) -> &Table<VariableId, Usage> {
        let entry = &self.0[id];
        entry.usage.get_or_init(|| usage(&entry.module))
    }
}

impl Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.0[id].module
    }
}

impl IndexMut<ModuleId> for Modules {
    fn index_mut(&mut self, id: ModuleId) -> &mut Module {
        let entry = &mut self.0[id];
        entry.usage.take();
        &mut entry.module
    }
}
