//! Drops the locations of varyings, which are then matched by name. So both ends of each varying
//! get the same name, which no other varying has. For a stage that is translated alone, the author
//! must see to that.

use super::fresh::{FreshNames, lasting_names};
use crate::artifacts::Artifacts;
use crate::diagnostic::Lint;
use crate::ir::{Module, VariableId};
use crate::language::{LayoutName, Name, Site, Storage, Type};
use crate::link::{Boundary, ModuleId, Modules, Varying, matched, outer_name};

const PLACING: [LayoutName; 2] = [LayoutName::Location, LayoutName::Component];

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    let mut names = FreshNames::new(modules);
    for boundary in boundaries {
        let mut varyings = matched(modules, boundary);
        varyings.retain(|varying| {
            let mut ports = varying.ports();
            ports.any(|port| loses_location(&modules[port.module], port.variable))
        });
        // An input without an output of its own may read a part of another output. It keeps its
        // location, and `check` refuses it.
        varyings.retain(|varying| !varying.outputs.is_empty());
        for varying in varyings {
            link_by_name(modules, boundary, &varying, &mut names);
        }
    }
    for id in modules.handles() {
        let is_among = |side: fn(&Boundary) -> &Vec<ModuleId>| {
            (boundaries.iter()).any(|boundary| side(boundary).contains(&id))
        };
        let (module, artifacts) = modules.edit(id);
        if !is_among(|boundary| &boundary.consumers) {
            drop_unlinked(module, artifacts, Storage::Input);
        }
        if !is_among(|boundary| &boundary.producers) {
            drop_unlinked(module, artifacts, Storage::Output);
        }
    }
}

fn loses_location(module: &Module, id: VariableId) -> bool {
    let sites = match module[id].storage {
        Storage::Input => [Site::Input, Site::InputMember],
        _ => [Site::Output, Site::OutputMember],
    };
    let loses = |layout, site| PLACING.iter().any(|&item| module.loses(layout, item, site));
    let members = module.types.fields(module.types.innermost(module[id].ty));
    loses(&module[id].qualifiers.layout, sites[0])
        || (members.iter()).any(|member| loses(&member.qualifiers.layout, sites[1]))
}

fn link_by_name(
    modules: &mut Modules,
    boundary: &Boundary,
    varying: &Varying,
    names: &mut FreshNames,
) {
    let is_taken = |id: ModuleId| {
        let module = &modules[id];
        let current = varying
            .port(id)
            .map(|port| outer_name(module, port.variable));
        current != Some(&varying.name) && lasting_names(module).contains(&varying.name)
    };
    let mut name = varying.name.clone();
    if boundary.modules().any(is_taken) {
        // Transform feedback knows this output by its name.
        if (varying.outputs.iter()).any(|port| modules[port.module][port.variable].keep) {
            return;
        }
        name = names.of(&format!(
            "{name}.{}",
            boundary.stages(modules).0.extension()
        ));
    }
    for port in varying.ports() {
        let module = &mut modules[port.module];
        rename(module, port.variable, name.clone());
        drop_location(module, port.variable);
    }
}

fn rename(module: &mut Module, id: VariableId, name: Name) {
    match module.types.innermost(module[id].ty) {
        Type::Struct(block) if module.types.structs[block].is_block => {
            module.types.structs[block].name = name;
        }
        _ => module[id].name = name,
    }
}

fn drop_location(module: &mut Module, id: VariableId) {
    module[id].qualifiers.layout.remove(&PLACING);
    if let Type::Struct(block) = module.types.innermost(module[id].ty) {
        for member in &mut module.types.structs[block].fields {
            member.qualifiers.layout.remove(&PLACING);
        }
    }
}

fn drop_unlinked(module: &mut Module, artifacts: &mut Artifacts, storage: Storage) {
    let mut varyings = module.varyings();
    varyings.retain(|&id| module[id].storage == storage && loses_location(module, id));
    if let Some(&first) = varyings.iter().find(|&&id| module.is_used(id)) {
        let title = module.target.version.title();
        let warning = Lint::LostInTranslation
            .warning(format!("in {title}, varyings have no locations"))
            .label(module[first].span, "this is now matched by its name")
            .help("use the same names in the other stage, or translate the stages together");
        artifacts.warnings.push(warning);
    }
    for id in varyings {
        drop_location(module, id);
    }
}
