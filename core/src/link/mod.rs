//! Matches the stages of a program, optimizes across them, and packs their varyings.
//!
//! Conditions that are decided at run time can give a stage several modules, one for each
//! specialization. A [`Boundary`] lists the modules of two neighbouring stages that may be linked
//! together. Any change to its varyings is made in all of them.

mod interface;
mod matching;
mod optimizing;
mod packing;

pub use interface::has_plain_varyings;
pub use interface::{
    Boundary, MAX_SLOTS, ModuleId, Modules, Port, ResourceKind, Varying, as_declared, descriptor,
    edit, has_alike_ends, has_default, is_per_vertex, matched, outer_name, resource_kind,
    shared_uniforms, slots, value_type,
};
#[cfg(feature = "spirv")]
pub use matching::captures;
pub use matching::{check_stage, check_uniforms, check_varyings, unify_sizes};
pub use optimizing::{conform, dead, exact, hoist, propagate, uniforms};
pub use packing::pack;

use std::cell::RefCell;
use std::rc::Rc;

use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::{Math, Scalar, Stage, rows_needed};
use crate::report::{InterfaceReport, Removal};
use interface::analyze_varyings;
use optimizing::removal_log::RemovalLog;
use packing::names::Names;
use packing::plan::Rules;

pub struct Settings {
    pub pack: bool,
    pub minify: bool,
    pub strict_math: bool,
    /// Names that no new varying may take.
    pub reserved: Vec<String>,
}

/// The report and the warnings from linking. If two stages have several boundaries, the report
/// describes only the first.
#[derive(Clone, Debug, Default)]
pub struct Linked {
    pub interfaces: Vec<InterfaceReport>,
    pub removed: Vec<Removal>,
    pub warnings: Vec<Problem>,
}

/// A boundary, with the facts about it that were measured before optimization.
#[derive(Clone)]
pub struct Link {
    pub boundary: Boundary,
    /// Its position among the program's boundaries.
    position: usize,
    producer: Stage,
    consumer: Stage,
    rules: Rules,
    slots_before: usize,
    is_reported: bool,
    /// The last analysis of the varyings, and the revision of the modules that it is valid for.
    cached: RefCell<Option<(usize, Rc<Vec<Varying>>)>>,
}

impl Link {
    /// `boundaries` are in the order of the pipeline.
    pub fn all(modules: &Modules, boundaries: &[Boundary]) -> Vec<Link> {
        let mut links = Vec::new();
        for boundary in boundaries {
            links.push(Link::new(modules, boundary, &links));
        }
        links
    }

    fn new(modules: &Modules, boundary: &Boundary, earlier: &[Link]) -> Link {
        let mut varyings = as_declared(modules, boundary);
        varyings.retain(|varying| varying.is_exposed || !varying.inputs.is_empty());
        let rectangles = varyings.iter().flat_map(|varying| &varying.rectangles);
        let rectangles: Vec<_> = rectangles.copied().collect();
        let casts = |id: ModuleId| {
            let target = &modules[id].target;
            target.offers_math(Math::FloatBitsToInt, Scalar::Float)
        };
        let (producer, consumer) = boundary.stages(modules);
        let target = &modules[boundary.consumers[0]].target;
        Link {
            boundary: boundary.clone(),
            position: earlier.len(),
            producer,
            consumer,
            rules: Rules {
                has_bit_casts: boundary.modules().all(casts),
                most_rows: rows_needed(&rectangles),
                guaranteed: target.guaranteed_slots(producer, consumer),
            },
            slots_before: varyings.iter().map(Varying::slots).sum(),
            is_reported: earlier.iter().all(|link| link.producer != producer),
            cached: RefCell::new(None),
        }
    }

    fn varyings(&self, modules: &Modules) -> Rc<Vec<Varying>> {
        let varyings = self.take_varyings(modules);
        let analysis = (modules.revision(), varyings.clone());
        self.cached.replace(Some(analysis));
        varyings
    }

    fn take_varyings(&self, modules: &Modules) -> Rc<Vec<Varying>> {
        match self.cached.take() {
            Some((revision, varyings)) if revision == modules.revision() => varyings,
            _ => Rc::new(analyze_varyings(modules, &self.boundary)),
        }
    }

    /// The reason that the report gives for removing an unread varying.
    fn unread(&self) -> String {
        format!("the {} stage does not read it", self.consumer)
    }
}

/// The modules and the shared state of the passes that work across stages.
pub struct Linker<'a> {
    pub modules: &'a mut Modules,
    settings: &'a Settings,
    is_optimized: Table<ModuleId, bool>,
    names: Names,
    removal_log: RemovalLog,
    linked: Linked,
}

/// The state of a [`Linker`], apart from its modules.
#[derive(Clone)]
pub struct Suspended {
    is_optimized: Table<ModuleId, bool>,
    names: Names,
    removal_log: RemovalLog,
    linked: Linked,
}

impl<'a> Linker<'a> {
    pub fn new(modules: &'a mut Modules, settings: &'a Settings) -> Self {
        Linker {
            names: Names::new(modules, settings),
            modules,
            settings,
            is_optimized: Table::default(),
            removal_log: RemovalLog::default(),
            linked: Linked::default(),
        }
    }

    pub fn suspend(self) -> Suspended {
        Suspended {
            is_optimized: self.is_optimized,
            names: self.names,
            removal_log: self.removal_log,
            linked: self.linked,
        }
    }

    pub fn resume(modules: &'a mut Modules, settings: &'a Settings, state: Suspended) -> Self {
        Linker {
            modules,
            settings,
            is_optimized: state.is_optimized,
            names: state.names,
            removal_log: state.removal_log,
            linked: state.linked,
        }
    }

    /// Whether a module has changed since the last such call, and so should be optimized again.
    pub fn take_changed(&mut self, module: ModuleId) -> bool {
        !std::mem::replace(&mut self.is_optimized[module], true)
    }

    /// Recomputes the packing rules, which translation changes. Each module for which `is_changed` holds
    /// is to be optimized again.
    pub fn start_over(
        &mut self,
        links: &mut [Link],
        is_changed: &dyn Fn(ModuleId, &Module) -> bool,
    ) {
        self.names = Names::new(self.modules, self.settings);
        for (id, module) in self.modules.iter() {
            self.is_optimized[id] &= !is_changed(id, module);
        }
        for link in links {
            link.rules = Link::new(self.modules, &link.boundary, &[]).rules;
        }
    }

    pub fn finish(self) -> Linked {
        Linked {
            removed: self.removal_log.into_removals(),
            ..self.linked
        }
    }

    /// Borrows a module to change its code, and marks it to be optimized again.
    fn edit(&mut self, module: ModuleId) -> &mut Module {
        self.is_optimized[module] = false;
        &mut self.modules[module]
    }
}
