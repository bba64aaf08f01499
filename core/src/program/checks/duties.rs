//! Refuses a translation in which a [`Duty`], a GL call that the application must make, depends on
//! an `#if` that is decided at run time.
//!
//! A program has one list of duties. If `#if` chooses between `binding = 0` and `binding = 1` for a
//! sampler, and the target cannot state a binding, no one duty is right for every configuration.

use crate::arena::Map;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::link::outer_name;
use crate::program::passes::Program;
use crate::reflect::root_of;
use crate::source::Span;
use crate::{ConstantValue, Duty};

#[derive(Clone, Copy, PartialEq)]
enum Setting<'a> {
    Numbers(u32, u32),
    Value(&'a ConstantValue),
    Place(Option<u32>, u32, Option<u32>, bool),
}

pub fn check(program: &mut Program) {
    let mut seen = Map::default();
    for (id, module) in program.modules.iter() {
        let duties = program.modules.artifacts(id).duties.iter();
        for (what, name, setting) in duties.flat_map(settings) {
            let key = (module.target.stage, what, name);
            let (other, earlier) = *seen.get_or_insert(key, (module, setting));
            if earlier != setting {
                return program
                    .problems
                    .errors
                    .push(disagreement(what, name, [module, other]));
            }
        }
    }
}

/// For each thing that a duty sets: the kind of setting, the name that gets it, and its value.
fn settings(duty: &Duty) -> Vec<(&'static str, &str, Setting<'_>)> {
    let (what, name, setting) = match duty {
        Duty::BindAttribute { name, location } => {
            ("location", name, Setting::Numbers(*location, 0))
        }
        Duty::BindOutput {
            name,
            location,
            index,
        } => ("location", name, Setting::Numbers(*location, *index)),
        Duty::SetUnit { name, unit: number }
        | Duty::BindBlock {
            name,
            binding: number,
        } => ("binding", name, Setting::Numbers(*number, 0)),
        Duty::SetDefault { name, value, .. } => ("initializer", name, Setting::Value(value)),
        Duty::UploadBlock { members, .. } => {
            let places = members.iter().map(|member| {
                let place = Setting::Place(
                    member.offset,
                    member.stride,
                    member.matrix_stride,
                    member.row_major,
                );
                ("layout", member.name.as_str(), place)
            });
            return places.collect();
        }
        Duty::EnableExtension { .. }
        | Duty::LookUpUniform { .. }
        | Duty::FeedAsFloats { .. }
        | Duty::EnablePointSize
        | Duty::EnablePointSprite
        | Duty::UseFirstProvokingVertex
        | Duty::ReverseWinding
        | Duty::BroadcastColor
        | Duty::DrawFromInstanceZero => {
            return Vec::new();
        }
    };
    vec![(what, name, setting)]
}

fn disagreement(what: &str, name: &str, modules: [&Module; 2]) -> Problem {
    let [one, other] = modules.map(|module| declaration(module, name));
    let mut problem = Problem::error(format!(
        "the {what} of `{name}` depends on an open condition"
    ))
    .at(one);
    if other != one {
        problem = problem.label(other, "its other declaration");
    }
    let target = modules[0].target.version.title();
    problem
        .note(format!(
            "{target} cannot state that, and the application is told one {what} for all configurations"
        ))
        .help("make it the same in each arm, or build the macro as an axis of variants")
}

fn declaration(module: &Module, name: &str) -> Span {
    let mut variables = module.variables.handles();
    let found = variables.find(|&id| *outer_name(module, id) == root_of(name));
    found.map_or(Span::NONE, |id| module[id].span)
}
