//! Gives a location to every input and output that is not built in.
//!
//! Attributes and fragment outputs keep the locations that the source states, and so do the varyings
//! of a stage that is compiled alone. Between linked stages, the stated locations move down to close
//! the gaps that dead and packed varyings have left. Whatever has no location then takes the lowest
//! free ones, in the order of declaration.

use crate::arena::Set;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::{LayoutItem, LayoutName, Storage};
use crate::link::{
    Boundary, ModuleId, Modules, Port, Varying, as_declared, edit, outer_name, slots, value_type,
};
use crate::retarget::declarations::interpolation::{qualifiers_mut, qualifiers_of};
use crate::sort::sorted_set;

const PLACING: [LayoutName; 2] = [LayoutName::Location, LayoutName::Component];

/// The stated locations between linked stages move only if `may_move`.
pub fn run(
    modules: &mut Modules,
    boundaries: &[Boundary],
    may_move: bool,
) -> Vec<(ModuleId, Problem)> {
    for boundary in boundaries {
        between(modules, boundary, may_move);
    }
    let mut refusals = Vec::new();
    for id in modules.handles() {
        for storage in [Storage::Input, Storage::Output] {
            if boundaries.is_empty() {
                refusals.extend(ambiguity(&modules[id], storage).map(|problem| (id, problem)));
            }
            place_the_rest(&mut modules[id], storage);
        }
    }
    refusals
}

/// Places the varyings between two linked stages.
fn between(modules: &mut Modules, boundary: &Boundary, may_move: bool) {
    for &consumer in &boundary.consumers {
        // Vulkan demands an output for every input, even for one that is never read.
        let module = &mut modules[consumer];
        let mut unread = module.varyings();
        unread.retain(|&id| module[id].storage == Storage::Input && !module.is_used(id));
        edit::undeclare(module, &unread);
    }
    let varyings = as_declared(modules, boundary);
    for varying in &varyings {
        follow_output(modules, varying);
    }
    let ports = || varyings.iter().flat_map(Varying::ports);
    let stated = ports().flat_map(|port| slots(&modules[port.module], port.variable));
    let mut stated = sorted_set(stated.map(|slot| slot.location));
    if may_move && varyings.iter().all(|varying| !varying.is_exposed) {
        for port in ports() {
            close_gaps(&mut modules[port.module], port.variable, &stated);
        }
        stated = (0..stated.len() as i64).collect();
    }
    let mut taken = Taken::new(stated);
    for varying in &varyings {
        let first = varying.first_port();
        if !is_located(modules, first) {
            let location = taken.take_lowest(&modules[first.module], first.variable);
            for port in varying.ports() {
                locate(&mut modules[port.module], port.variable, location);
            }
        }
    }
}

/// Places those inputs or outputs that have no linked stage at their other end.
fn place_the_rest(module: &mut Module, storage: Storage) {
    let mut variables = module.interface();
    variables.retain(|&id| module[id].storage == storage && !module[id].is_builtin());
    let stated = variables.iter().flat_map(|&id| slots(module, id));
    let mut taken = Taken::new(stated.map(|slot| slot.location));
    for id in variables {
        if slots(module, id).is_empty() {
            let location = taken.take_lowest(module, id);
            locate(module, id, location);
        }
    }
}

/// An error if a stage that is compiled alone has several varyings on one side, and one lacks a
/// location. The other stage may declare them in another order, so no numbering is safe.
fn ambiguity(module: &Module, storage: Storage) -> Option<Problem> {
    let mut varyings = module.varyings();
    varyings.retain(|&id| module[id].storage == storage);
    let loose = *varyings.iter().find(|&&id| slots(module, id).is_empty())?;
    let other = *varyings.iter().find(|&&id| id != loose)?;
    let stage = module.target.stage;
    let message = format!("`{}` needs a `location`", outer_name(module, loose));
    let problem = Problem::error(message)
        .at(module[loose].span)
        .label(module[other].span, "another varying")
        .note(format!(
            "Vulkan matches varyings by location, and this {stage} stage is compiled alone"
        ))
        .help("link the stages in one call, or give each varying a `layout(location = ...)`");
    Some(problem)
}

fn is_located(modules: &Modules, port: &Port) -> bool {
    !slots(&modules[port.module], port.variable).is_empty()
}

/// If only one end of a varying has a location, the ends match by name. The input then takes the
/// output's location, or loses its own.
fn follow_output(modules: &mut Modules, varying: &Varying) {
    let (Some(output), Some(input)) = (varying.outputs.first(), varying.inputs.first()) else {
        return;
    };
    if is_located(modules, output) == is_located(modules, input) {
        return;
    }
    let written = qualifiers_of(modules, output);
    let read = qualifiers_mut(&mut modules[input.module], input.variable);
    for (read, written) in read.zip(written) {
        read.layout.remove(&PLACING);
        let items = written.layout.0.into_iter();
        let placing = items.filter(|item| PLACING.contains(&item.name));
        read.layout.0.extend(placing);
    }
}

/// Replaces each stated location by its position in the sorted list `stated`. Varyings that shared a location still
/// share one, and consecutive locations stay consecutive.
fn close_gaps(module: &mut Module, id: VariableId, stated: &[i64]) {
    let items = qualifiers_mut(module, id).flat_map(|qualifiers| &mut qualifiers.layout.0);
    for item in items.filter(|item| item.name == LayoutName::Location) {
        item.value = item
            .value
            .map(|old| stated.partition_point(|&other| other < old) as i64);
    }
}

/// The locations that are in use.
struct Taken {
    locations: Set<i64>,
    /// All locations below this one are among them.
    lowest_free: i64,
}

impl Taken {
    fn new(locations: impl IntoIterator<Item = i64>) -> Taken {
        Taken {
            locations: Set::from_iter(locations),
            lowest_free: 0,
        }
    }

    /// Takes the lowest consecutive locations that are free and that hold the variable, and returns the first.
    fn take_lowest(&mut self, module: &Module, id: VariableId) -> i64 {
        let count = module.types.locations(value_type(module, id));
        let count = i64::from(count).min(crate::link::MAX_SLOTS as i64);
        while self.locations.contains(&self.lowest_free) {
            self.lowest_free += 1;
        }
        let mut first = self.lowest_free;
        while let Some(other) = (first..first + count).rfind(|it| self.locations.contains(it)) {
            first = other + 1;
        }
        self.locations.extend(first..first + count);
        first
    }
}

fn locate(module: &mut Module, id: VariableId, location: i64) {
    let item = LayoutItem::new(LayoutName::Location, Some(location));
    module[id].qualifiers.layout.0.push(item);
}
