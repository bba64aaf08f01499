//! Reports what the target lacks and no pass could rewrite.

mod code;
mod interface;
mod refusals;

use refusals::{Refusals, refusal};

use crate::Duty;
use crate::diagnostic::Problem;
use crate::ir::{Module, Variable, VariableId};
use crate::language::{Feature, Stage};
use crate::link::shared_uniforms;
use crate::reflect::root_of;

pub fn run(module: &Module) -> Vec<Problem> {
    let mut refusals = Refusals::new(module);
    if interface::check_stage(module, &mut refusals) {
        interface::check(module, &mut refusals);
        code::check(module, &mut refusals);
    }
    refusals.into_problems()
}

/// What keeps two stages from linking on the target, though they did in their own version.
pub fn neighbours(producer: &Module, consumer: &Module) -> Option<Problem> {
    missing_control_stage(producer, consumer)
        .or_else(|| namesake_of_block(producer, consumer))
        .or_else(|| namesake_of_block(consumer, producer))
}

/// The name of a block has become that of a uniform, which the other stage may have already.
fn namesake_of_block(module: &Module, other: &Module) -> Option<Problem> {
    let was_block = |module: &Module, uniform: &Variable| {
        let mut duties = module.reflection.iter().flat_map(|own| &own.duties);
        duties.any(|duty| match duty {
            Duty::UploadBlock { name, .. } => root_of(name) == uniform.name,
            _ => false,
        })
    };
    let mut shared = shared_uniforms(module, other).into_iter();
    let [block, plain] =
        shared.find(|&[a, b]| was_block(module, &module[a]) && !was_block(other, &other[b]))?;
    let subject = format!(
        "a block and a uniform that are both called `{}`",
        module[block].name
    );
    let problem = refusal(module, module[block].span, &subject);
    Some(
        problem
            .label(other[plain].span, "the uniform")
            .help("rename one of them"),
    )
}

/// ES API 3.2, section 7.3: a program has both tessellation stages, or neither.
fn missing_control_stage(producer: &Module, consumer: &Module) -> Option<Problem> {
    let target = &consumer.target;
    let lacks_control = producer.target.stage == Stage::Vertex
        && target.stage == Stage::TessEvaluation
        && target.version.is_es()
        && target.accepts(Feature::TessellationStages);
    lacks_control.then(|| {
        let span = consumer[consumer.main()].span;
        refusal(consumer, span, "tessellation without a control stage")
            .help("add a tessellation control stage that sets the levels")
    })
}

/// Whether the target can have a declaration as it stands.
pub fn fits(module: &Module, id: VariableId) -> bool {
    let mut refusals = Refusals::new(module);
    interface::check_variable(module, id, module[id].span, &mut refusals);
    refusals.count() == 0
}
