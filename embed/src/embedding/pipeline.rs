//! The structs that fill a pipeline of Vulkan or WebGPU with data: `PushConstants`, `Globals` and `Specialization`.

use shaderopt_core::{Descriptor, Member, Pipeline, SpecializationConstant, Stage};

use super::structs::{self, Layout, Struct};
use crate::names::{Case, identifier};
use crate::{Api, stages};

/// The structs to generate in one module.
#[derive(Debug, Default)]
pub struct PipelineStructs {
    /// `PushConstants` and `Globals`, each after the structs that it contains.
    pub layouts: Vec<Struct>,
    /// The fields of `Specialization`. If there are none, that struct is not generated.
    pub specialization: Vec<SpecializationConstant>,
    /// The APIs that the structs serve. `Specialization` has methods for each.
    pub apis: Vec<Api>,
}

impl PipelineStructs {
    /// The names of the structs, which a program's module reserves.
    pub const NAMES: [&'static str; 3] = [PUSH_CONSTANTS, GLOBALS, "Specialization"];

    /// The structs on which all `pipelines` agree. They go at the top of the program's module.
    pub(super) fn shared(pipelines: &[&Pipeline], apis: Vec<Api>) -> PipelineStructs {
        pipelines.first().map_or_else(Self::default, |first| {
            Self::of(first, agreement(pipelines), apis)
        })
    }

    /// The structs of `one` on which some of `pipelines` disagree. They go into its variant's module.
    pub(super) fn beyond(one: &Pipeline, agreement: [bool; 3], api: Api) -> PipelineStructs {
        Self::of(one, agreement.map(|is_agreed| !is_agreed), [api].into())
    }

    /// `wanted` has an entry for each of [`Self::NAMES`].
    fn of(pipeline: &Pipeline, wanted: [bool; 3], apis: Vec<Api>) -> PipelineStructs {
        let pushed = push_constants(pipeline).filter(|_| wanted[0]);
        let globals = globals(pipeline).into_iter().filter(|_| wanted[1]);
        let layouts = pushed.into_iter().chain(globals);
        let specialization = wanted[2].then(|| pipeline.specialization.clone());
        PipelineStructs {
            layouts: structs::of_layouts(&Vec::from_iter(layouts), &Self::NAMES),
            specialization: specialization.unwrap_or_default(),
            apis,
        }
    }
}

const PUSH_CONSTANTS: &str = "PushConstants";
const GLOBALS: &str = "Globals";

/// For each of [`PipelineStructs::NAMES`], whether it is the same in all `pipelines`.
pub(super) fn agreement(pipelines: &[&Pipeline]) -> [bool; 3] {
    let pairs = || pipelines.windows(2).map(|pair| (pair[0], pair[1]));
    [
        pairs().all(|(a, b)| push_constants(a) == push_constants(b)),
        pairs().all(|(a, b)| globals(a) == globals(b)),
        pairs().all(|(a, b)| a.specialization == b.specialization),
    ]
}

/// The struct starts at the first byte of the range, so that its bytes are what
/// `vkCmdPushConstants` takes.
fn push_constants(pipeline: &Pipeline) -> Option<Layout> {
    let range = pipeline.push_constants.as_ref()?;
    let mut members: Vec<Member> = range.members.clone();
    for member in &mut members {
        member.offset -= range.offset;
    }
    Some(Layout {
        name: PUSH_CONSTANTS.to_owned(),
        size: range.size,
        members,
    })
}

/// Stages that are not linked each have their own `Globals`. If there are several, the structs are named
/// after their stages, such as `VertexGlobals`.
fn globals(pipeline: &Pipeline) -> Vec<Layout> {
    let all = Vec::from_iter(pipeline.descriptors.iter().filter(|one| one.is_globals));
    let layout = |descriptor: &&Descriptor| {
        let mut stages = Stage::ALL.iter().copied();
        let stage = stages.find(|stage| stage.vulkan_flag() & descriptor.stages != 0)?;
        let prefix = match all.len() {
            1 => String::new(),
            _ => identifier(stages::names(stage).keyword, Case::Camel),
        };
        Some(Layout {
            name: prefix + GLOBALS,
            size: descriptor.size?,
            members: descriptor.members.clone(),
        })
    };
    all.iter().filter_map(layout).collect()
}
