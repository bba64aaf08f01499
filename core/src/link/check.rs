//! Checks that the outputs of one stage fit the inputs of the next.

use super::access::value_type;
use super::compare::{Difference, Side, type_difference};
use super::rows::Rectangle;
use super::varying::{
    Port, Traits, Varying, block_name, declared, has_layout, matched, outer_name,
};
use super::{Boundary, ModuleId, Modules};
use crate::diagnostic::{Problem, nearest};
use crate::ir::{Module, VariableId};
use crate::language::{Field, Interpolation, Sampling, Storage, Version};

/// Every mismatch between two neighbouring stages.
pub fn check_varyings(modules: &Modules, producer: ModuleId, consumer: ModuleId) -> Vec<Problem> {
    let boundary = Boundary {
        producers: vec![producer],
        consumers: vec![consumer],
    };
    let varyings = matched(modules, &boundary);
    let side = |port: &Port| Side {
        module: &modules[port.module],
        variable: port.variable,
    };
    let mut problems = Vec::new();
    for varying in &varyings {
        match (varying.outputs.first(), varying.inputs.first()) {
            (Some(output), Some(input)) => problems.extend(mismatch([side(output), side(input)])),
            (None, Some(input))
                if input.usage.is_used() && !is_covered(&modules[producer], side(input)) =>
            {
                problems.push(unwritten(&modules[producer], side(input), &varyings));
            }
            _ => {}
        }
    }
    problems
}

fn mismatch(sides: [Side; 2]) -> Option<Problem> {
    let subject = format!("`{}`", outer_name(sides[1].module, sides[1].variable));
    let [first, second] = sides.map(|side| side.module.target.version);
    // A driver goes by the highest version in the program.
    let version = if first.number > second.number {
        first
    } else {
        second
    };
    let outer = sides.map(|side| Traits::default().with(&side.module[side.variable].qualifiers));
    let members = |[a, b]: [&Field; 2]| {
        qualifier_difference(
            version,
            [outer[0].with(&a.qualifiers), outer[1].with(&b.qualifiers)],
        )
    };
    let types = sides.map(|side| value_type(side.module, side.variable));
    let is_block = block_name(sides[0].module, sides[0].variable).is_some();
    let own = if is_block {
        None
    } else {
        qualifier_difference(version, outer)
    };
    if let Some(difference) =
        own.or_else(|| type_difference(sides.map(|side| &side.module.types), types, &members))
    {
        return Some(difference.error(&subject, sides));
    }
    let sampling = outer.map(|traits| traits.sampling.map(Sampling::keyword));
    let difference =
        Difference::of_keyword("sampling", sampling).filter(|_| !version.at_least(430, 310))?;
    let warning = difference.error(&subject, sides).into_warning();
    Some(warning.note(format!(
        "`#version {version}` wants them the same, though many drivers do not insist"
    )))
}

fn qualifier_difference(version: Version, traits: [Traits; 2]) -> Option<Difference> {
    let patch = traits.map(|traits| (traits.sampling == Some(Sampling::Patch)).then_some("patch"));
    let interpolation = traits.map(|traits| traits.interpolation.map(Interpolation::keyword));
    let invariant = traits.map(|traits| traits.invariant.then_some("invariant"));
    Difference::of_keyword("rate", patch)
        .or(Difference::of_keyword("interpolation", interpolation)
            .filter(|_| version.is_es() || version.number < 430))
        .or(Difference::of_keyword("invariance", invariant).filter(|_| !version.at_least(420, 300)))
}

/// Whether an input with a location reads part of an output that is declared in another way.
fn is_covered(producer: &Module, input: Side) -> bool {
    let Side { module, variable } = input;
    let covers = |&output: &VariableId| {
        let wanted = module[variable].qualifiers.layout.value("location");
        match (producer[output].qualifiers.layout.value("location"), wanted) {
            (Some(first), Some(wanted)) => {
                let rectangles = Rectangle::all_of(&producer.types, value_type(producer, output));
                let count: usize = rectangles.iter().map(|rectangle| rectangle.height).sum();
                (first..first + count as i64).contains(&wanted)
            }
            _ => has_layout(producer, output, "location"),
        }
    };
    has_layout(module, variable, "location")
        && declared(producer, Storage::Output).iter().any(covers)
}

fn unwritten(producer: &Module, input: Side, varyings: &[Varying]) -> Problem {
    let Side { module, variable } = input;
    let (name, stage) = (outer_name(module, variable), producer.target.stage);
    let kind = if block_name(module, variable).is_some() {
        "output block"
    } else {
        "output"
    };
    let message = match module[variable].qualifiers.layout.value("location") {
        Some(location) => format!("the {stage} stage has no {kind} at location {location}"),
        None => format!("the {stage} stage has no {kind} `{name}`"),
    };
    let label = format!("the {} stage reads it", module.target.stage);
    let problem = Problem::error(message).label(module[variable].span, label);
    let unread = || varyings.iter().filter(|varying| varying.inputs.is_empty());
    let similar = nearest(name, unread().map(|varying| varying.name.as_str()));
    match unread().find(|varying| Some(varying.name.as_str()) == similar) {
        Some(varying) => problem.label(
            producer[varying.outputs[0].variable].span,
            "this one has a similar name",
        ),
        None => problem,
    }
}
