//! Gives a binding to each image and storage block that has none, for an ES target.
//!
//! A desktop application can set these bindings at run time. ES has no call for that, so they would
//! all stay at 0. Each gets the lowest binding that is free in all stages, and reflection tells it.
//! That fails if some stages are translated in another call, as no binding is then known to be free.

use crate::arena::Map;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::{LayoutItem, LayoutName, Site, Version};
use crate::link::{ModuleId, Modules, outer_name};
use crate::opt::Settings;

/// Returns an error for each resource in use that got a binding. The caller reports these errors only if
/// the program may have further stages.
pub fn run(modules: &mut Modules, settings: &Settings) -> Vec<(ModuleId, Problem)> {
    let mut collisions = Vec::new();
    for kind in [Site::Image, Site::BufferBlock] {
        let needs_numbers = |(_, module): (_, &Module)| {
            let is_of_kind = |&id: &VariableId| module.layout_sites(id).0 == kind;
            !module.target.version.is_es()
                && module.interface().iter().any(is_of_kind)
                && settings.ask_final_version(module, Version::is_es)
        };
        if modules.iter().any(needs_numbers) {
            collisions.extend(number(modules, kind));
        }
    }
    collisions
}

fn number(modules: &mut Modules, kind: Site) -> Vec<(ModuleId, Problem)> {
    let (mut bindings, mut taken, mut unbound) = (Map::default(), Vec::new(), Vec::new());
    for (id, module) in modules.iter() {
        for variable in module
            .interface()
            .into_iter()
            .filter(|&it| module.layout_sites(it).0 == kind)
        {
            let name = outer_name(module, variable).clone();
            let count = module.types.element_total(module[variable].ty);
            match module[variable]
                .qualifiers
                .layout
                .value(LayoutName::Binding)
            {
                Some(first) => {
                    bindings.insert(name, first);
                    taken.push(first..first + count);
                }
                None => unbound.push((id, variable, name, count)),
            }
        }
    }
    crate::sort::sort_by_key(&mut unbound, |resource| modules[resource.0].target.stage);
    let mut collisions = Vec::new();
    for (id, variable, name, count) in unbound {
        let first = *bindings.get_or_insert_with(name, || {
            let mut first = 0;
            while let Some(other) = taken
                .iter()
                .find(|other| other.start < first + count && first < other.end)
            {
                first = other.end;
            }
            taken.push(first..first + count);
            first
        });
        let item = LayoutItem::new(LayoutName::Binding, Some(first));
        modules[id][variable].qualifiers.layout.0.push(item);
        if modules[id].is_used(variable) {
            let label = "in ES, the application cannot choose its binding";
            let help = "give it a `layout(binding = ...)`, or translate all stages in one call";
            collisions.push((id, collision(&modules[id], variable, label).help(help)));
        }
    }
    collisions
}

/// The error for a resource of a stage that is translated alone, if no binding is safe for it.
pub(in crate::retarget) fn collision(module: &Module, id: VariableId, label: &str) -> Problem {
    let (name, stage) = (outer_name(module, id), module.target.stage);
    Problem::error(format!(
        "`{name}` may get the same binding as a resource of another stage"
    ))
    .label(module[id].span, label)
    .note(format!(
        "this {stage} stage is translated alone, so the bindings of the others are unknown"
    ))
}
