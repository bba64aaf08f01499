//! Drops the locations of varyings, which are then matched by name. So both ends of each varying
//! get the same name, which no other varying has. For a stage that is translated alone, the author
//! must see to that.
//!
//! If the author's names differ, the driver refuses to link, with one exception: an input that has the
//! name of an output at another location may link, and read the wrong values. So it is an error
//! if that happens, or if it could happen with a next stage that we do not see.

use super::fresh::{FreshNames, lasting_names};
use crate::artifacts::Artifacts;
use crate::diagnostic::{Lint, Problem};
use crate::ir::{Module, VariableId};
use crate::language::{LayoutName, Name, Site, Storage, Type};
use crate::link::{Boundary, ModuleId, Modules, Varying, matched, outer_name};
use crate::retarget::TRANSLATE_TOGETHER;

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
    if boundaries.is_empty() {
        for id in modules.handles() {
            let loss = check_unlinked_outputs(modules, &modules[id]);
            modules.edit(id).1.losses.extend(loss);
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

/// The inputs or outputs that lose their locations.
fn losing_locations(module: &Module, storage: Storage) -> Vec<VariableId> {
    let mut varyings = module.varyings();
    varyings.retain(|&id| module[id].storage == storage && loses_location(module, id));
    varyings
}

fn check_unlinked_outputs(modules: &Modules, producer: &Module) -> Option<Problem> {
    let all = || modules.iter().map(|(_, module)| module);
    let later = all().map(|module| module.target.stage);
    let Some(next) = later.filter(|&stage| stage > producer.target.stage).min() else {
        return outputs_of_one_type(producer);
    };
    let mut consumers = all().filter(|module| module.target.stage == next);
    consumers.find_map(|consumer| name_at_two_locations(producer, consumer))
}

fn outputs_of_one_type(module: &Module) -> Option<Problem> {
    let outputs = losing_locations(module, Storage::Output);
    let (first, second) = outputs.iter().enumerate().find_map(|(position, &second)| {
        let is_alike = |&&first: &&VariableId| module[first].ty == module[second].ty;
        Some((*outputs[..position].iter().find(is_alike)?, second))
    })?;
    let [one, other] = [first, second].map(|id| outer_name(module, id));
    let title = module.target.version.title();
    let problem = Problem::error(format!(
        "in {title}, the next stage could confuse `{one}` with `{other}`"
    ))
    .label(module[second].span, "this loses its location, and is matched by its name")
    .label(module[first].span, "this has the same type")
    .note("if the next stage has one of these names at the other location, it links and reads the wrong values");
    Some(problem.help(TRANSLATE_TOGETHER))
}

fn name_at_two_locations(producer: &Module, consumer: &Module) -> Option<Problem> {
    let position = |module: &Module, id: VariableId| {
        PLACING.map(|item| module[id].layout_value(item).unwrap_or(0))
    };
    let outputs = losing_locations(producer, Storage::Output);
    let inputs = losing_locations(consumer, Storage::Input).into_iter();
    let (output, input) = inputs
        .filter(|&id| consumer.is_used(id))
        .find_map(|input| {
            let is_mistaken = |&&output: &&VariableId| {
                outer_name(producer, output) == outer_name(consumer, input)
                    && position(producer, output) != position(consumer, input)
            };
            Some((*outputs.iter().find(is_mistaken)?, input))
        })?;
    let (name, title) = (outer_name(consumer, input), consumer.target.version.title());
    let problem = Problem::error(format!("in {title}, `{name}` would read the wrong output"))
        .label(
            consumer[input].span,
            "this loses its location, and is matched by its name",
        )
        .label(
            producer[output].span,
            "this has the same name at another location",
        );
    Some(problem.help("give each location the same name in both stages, or link the stages"))
}

fn drop_unlinked(module: &mut Module, artifacts: &mut Artifacts, storage: Storage) {
    let varyings = losing_locations(module, storage);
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
