//! What is to be compiled: the options, and the files of each stage.

pub mod dialects;
pub mod options;
pub mod spirv;

use crate::conditions::{Conditions, Unknown};
use crate::diagnostic::Problem;
use crate::language::{Api, Platform, Stage, TrackedPlatform, Version};
use crate::lower::Given;
use crate::retarget::clip_space::Conversion;
use crate::source::{FileId, Reader, Search, Sources};
use crate::{Input, Mode, Options, Source, limits, syntax};

pub const NO_LINK: &str = "`link = false` (`--no-link`) optimizes each stage alone";

/// What one stage is made from.
pub struct StageInput<'a> {
    pub stage: Stage,
    pub files: Vec<FileId>,
    pub defines: Vec<(&'a str, Option<&'a str>)>,
}

pub struct Request<'a> {
    pub options: &'a Options,
    pub search: Search<'a>,
    /// In pipeline order.
    pub stages: Vec<StageInput<'a>>,
    /// The versions that replace those of the sources.
    pub versions: Vec<Version>,
    pub target: Option<TrackedPlatform>,
    /// Set if the target is Vulkan.
    #[cfg_attr(not(feature = "pipeline"), expect(dead_code))]
    pub spirv: Option<spirv::SpirvOptions<'a>>,
    /// `target`, and the other targets that the same program is compiled for.
    pub all_targets: Vec<Platform>,
    /// Set if the options say which conventions the source follows.
    pub clip_space: Option<Conversion>,
    /// The uniforms and specialization constants that are fixed, each once.
    pub uniforms: Vec<Given<'a>>,
    pub open: Vec<Unknown>,
    pub conditions: Conditions,
}

impl<'a> Request<'a> {
    pub fn new(
        sources: &mut Sources,
        inputs: &'a [Source],
        options: &'a Options,
        reader: Option<Reader<'a>>,
    ) -> Result<Self, Vec<Problem>> {
        let mut request = options::check(options).map_err(|problem| vec![problem])?;
        request.search.reader = reader;
        let mut problems = Vec::new();
        for &stage in Stage::ALL {
            if inputs.iter().all(|source| source.stage != stage) {
                continue;
            }
            let mut files = Vec::new();
            for input in options.inputs_of(stage, inputs) {
                match load(sources, input, reader) {
                    Ok(file) => files.push(file),
                    Err(problem) => problems.push(problem),
                }
            }
            let defines = options.defines_of(stage).into_iter();
            let defines = defines
                .map(|define| (define.name.as_str(), define.value.as_deref()))
                .collect();
            request.stages.push(StageInput {
                stage,
                files,
                defines,
            });
        }
        problems.extend(request.chain_problem());
        problems.extend(request.open_problem());
        problems.extend(gather_uniforms(sources, &mut request).err());
        if problems.is_empty() {
            Ok(request)
        } else {
            Err(problems)
        }
    }

    /// Whether the stages are one complete program.
    pub fn is_linked(&self) -> bool {
        // The stages of a ray tracing pipeline call each other in ways that only the application knows.
        self.options.link && self.stages.len() > 1 && !self.stage_list().any(Stage::is_ray_tracing)
    }

    /// Whether the application may draw with these stages and one that another call compiles.
    pub fn may_lack_stages(&self) -> bool {
        let has = |stage| self.stage_list().any(|listed| listed == stage);
        let is_pipeline = has(Stage::Vertex) && has(Stage::Fragment);
        !self.is_linked() && !is_pipeline && self.stage_list().any(|it| it != Stage::Compute)
    }

    /// The API that will run the output.
    pub fn api(&self) -> Api {
        self.target
            .as_ref()
            .map_or(Api::OpenGl, TrackedPlatform::api)
    }

    /// The whole target. No other target can [share](TrackedPlatform) the work that follows this call.
    pub fn platform(&self) -> Option<Platform> {
        self.target.as_ref().map(TrackedPlatform::get)
    }

    /// Whether two requests for different targets agree in the fields that are derived from the
    /// target. Only the back end reads [`Request::spirv`], so that field may differ.
    pub fn agrees_in_derived_fields(&self, other: &Request) -> bool {
        (&self.versions, &self.all_targets, self.clip_space)
            == (&other.versions, &other.all_targets, other.clip_space)
    }

    /// The dialect in which the source is read. If one target needs Vulkan's, all targets use it, so
    /// that they agree on what the source means.
    pub fn dialect(&self) -> Api {
        let mut apis = self.all_targets.iter().map(|target| target.api());
        apis.find(|&api| api == Api::Vulkan).unwrap_or(Api::OpenGl)
    }

    /// What the preprocessor needs in order to read one stage in `version`.
    pub fn syntax_input<'s>(
        &'s self,
        input: &'s StageInput,
        version: Version,
    ) -> syntax::Input<'s> {
        syntax::Input {
            stage: input.stage,
            version,
            target: self.target.as_ref(),
            dialect: self.dialect(),
            files: &input.files,
            defines: &input.defines,
            defined_if: &self.options.defined_if,
            open: &self.open,
            search: self.search,
        }
    }

    pub fn stage_list(&self) -> impl Iterator<Item = Stage> {
        self.stages.iter().map(|input| input.stage)
    }

    /// How many of the program's stages come before `stage`.
    pub fn position(&self, stage: Stage) -> usize {
        self.stage_list().filter(|&other| other < stage).count()
    }

    /// Every two stages, in pipeline order, and whether they are neighbours.
    pub fn stage_pairs(&self) -> impl Iterator<Item = (Stage, Stage, bool)> {
        let stages = self.stages.iter().enumerate();
        stages.flat_map(|(position, first)| {
            let later = self.stages[position + 1..].iter().enumerate();
            later.map(|(between, second)| (first.stage, second.stage, between == 0))
        })
    }

    /// Whether the author's own text could be used in place of the output.
    pub fn suits_author_text(&self) -> bool {
        self.target.is_none() && self.uniforms.is_empty()
    }

    /// An error if the decision diagram of the [open conditions](crate::conditions) has reached its
    /// limit of steps.
    pub fn check_conditions(&self) -> Result<(), Vec<Problem>> {
        if !self.conditions.are_exhausted() {
            return Ok(());
        }
        let limit = limits::CONDITION_STEPS;
        let message = format!("the open conditions are over the limit of {limit} steps");
        let help = "pin a macro with `defines` (`-D` or `-U`), or build it as a variant";
        Err(vec![Problem::error(message).help(help)])
    }

    /// The macros that the application may define. The output must not use their names for anything
    /// else.
    pub fn application_macros(&self) -> Vec<String> {
        let open = self.options.open.iter().map(|open| &open.name);
        let derived = self.options.defined_if.iter().map(|(name, _)| name);
        let mut names: Vec<String> = open.chain(derived).cloned().collect();
        // An application that prepends its own lines may define the pinned macros too.
        if !self.options.emit_version {
            let pinned = self.stages.iter().flat_map(|input| &input.defines);
            names.extend(pinned.map(|&(name, _)| name.to_owned()));
        }
        names
    }

    /// A module has no preprocessor, so the application cannot choose anything at run time.
    fn open_problem(&self) -> Option<Problem> {
        if self.api() == Api::OpenGl {
            return None;
        }
        let subject = match self.options.open.first() {
            Some(open) => format!("the macro `{}`", open.name),
            None if self.options.version.len() > 1 => "the version".to_owned(),
            None => return None,
        };
        let target = self.platform()?.title();
        let problem = Problem::error(format!("{subject} cannot stay open for {target}"))
            .note("the output has no `#if`s that could be decided at run time")
            .help(
                "build one variant for each case with `axes`, or compile once for each with `-D`",
            );
        Some(problem)
    }

    fn chain_problem(&self) -> Option<Problem> {
        let has = |stage| self.stage_list().any(|listed| listed == stage);
        let message = if self.stages.is_empty() {
            return Some(Problem::error("the program has no stage"));
        } else if !self.is_linked() {
            return None;
        } else if has(Stage::Compute) {
            "a compute stage cannot be linked with another stage"
        } else if has(Stage::Task) && !has(Stage::Mesh) {
            "a task stage needs a mesh stage"
        } else if has(Stage::Mesh) {
            self.stage_list().find(|&stage| stage < Stage::Task)?;
            "a mesh stage replaces the vertex, tessellation and geometry stages"
        } else if !has(Stage::Vertex) {
            "a complete program needs a vertex stage"
        } else if has(Stage::TessControl) && !has(Stage::TessEvaluation) {
            "a tessellation control stage needs a tessellation evaluation stage"
        } else {
            return None;
        };
        Some(Problem::error(message).help(NO_LINK))
    }
}

fn load(sources: &mut Sources, input: &Input, reader: Option<Reader>) -> Result<FileId, Problem> {
    let name = input.name().display();
    let file = match input {
        Input::File(path) => sources.load(path, reader),
        Input::Text { text, .. } => sources.add_text(&name.to_string(), text),
    };
    file.map_err(|error| Problem::error(format!("cannot read `{name}`: {error}")))
}

/// Fills [`Request::uniforms`]. An axis that names a uniform moves there from the defines.
fn gather_uniforms(sources: &mut Sources, request: &mut Request) -> Result<(), Problem> {
    let options = request.options;
    let (option, given) = ("uniforms", options.uniforms.iter());
    let mut given = Vec::from_iter(given.map(|(name, text)| Given { option, name, text }));
    for name in uniform_axes(sources, request) {
        let define = options.defines.iter().rfind(|define| define.name == name);
        let text = define.and_then(|define| define.value.as_deref());
        let text = text.unwrap_or("0");
        given.push(Given { option, name, text });
        for input in &mut request.stages {
            input.defines.retain(|&(defined, _)| defined != name);
        }
    }
    let uniforms = &mut request.uniforms;
    for entry in given {
        uniforms.retain(|earlier| earlier.name != entry.name);
        uniforms.push(entry);
    }
    let names_usual = options.usually.iter().any(|entry| !entry.is_optional);
    if options.mode == Mode::Verbatim && (names_usual || !request.uniforms.is_empty()) {
        let problem = Problem::error("a shader that is not parsed cannot have its uniforms fixed");
        return Err(problem.help("leave out `optimize = false` (`--no-optimize`)"));
    }
    Ok(())
}

/// An axis names a uniform if some stage declares one of that name, and no condition tests it.
fn uniform_axes<'a>(sources: &mut Sources, request: &Request<'a>) -> Vec<&'a str> {
    let options = request.options;
    if options.axes.is_empty() {
        return Vec::new();
    }
    let plain = Options::default();
    let mut text = String::new();
    for input in &request.stages {
        // A file that cannot be included is reported when the stage is read.
        text += &syntax::author_text(sources, input.stage, &input.files, &plain, request.search)
            .unwrap_or_default();
    }
    let declared = syntax::uniform_names(&text);
    let axes = options.axes.iter().filter(|&name| declared.contains(name));
    axes.map(String::as_str).collect()
}
