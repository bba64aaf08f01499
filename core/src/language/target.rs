//! What one stage may use, given its API, version and extensions.

use super::{
    Availability, Extension, ExtensionSet, Fact, Feature, Math, Scalar, Stage, Version, Word,
    functions,
};

/// A graphics API. Each has its own dialect of GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Api {
    /// Desktop OpenGL, OpenGL ES or WebGL.
    OpenGl,
    Vulkan,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub stage: Stage,
    /// The API whose dialect the stage is in.
    pub api: Api,
    /// The API that will run the stage, and whose rules link it. It differs from `api` while a source
    /// in Vulkan's dialect is on its way to OpenGL.
    pub runs_on: Api,
    pub version: Version,
    /// The extensions that the source turns on.
    pub enabled: ExtensionSet,
    /// The extensions that the source cannot compile without. Every driver that runs it has them.
    pub required: ExtensionSet,
}

impl Target {
    /// An OpenGL target without `#extension` lines.
    pub fn new(stage: Stage, version: Version) -> Target {
        let enabled = ExtensionSet::initial(version);
        Target {
            stage,
            api: Api::OpenGl,
            runs_on: Api::OpenGl,
            version,
            enabled,
            required: ExtensionSet::EMPTY,
        }
    }

    /// Turns on an extension, and those that it implies. One that needs Vulkan stays off for OpenGL,
    /// so that each use of what it adds is an error.
    pub fn enable(&mut self, extension: Extension) {
        for &implied in extension.implied().iter().chain([&extension]) {
            if self.runs_on == Api::Vulkan || !implied.needs_vulkan() {
                self.enabled = self.enabled.with(implied);
            }
        }
    }

    /// Whether the source may use a feature that needs these versions or extensions.
    pub fn has(&self, availability: &Availability) -> bool {
        availability.holds(self.stage, self.version, self.enabled)
    }

    /// Whether the author may use a feature.
    pub fn accepts(&self, feature: Feature) -> bool {
        self.has(feature.availability())
    }

    /// The error, if the author may not use a feature.
    pub fn check(&self, feature: Feature) -> Result<(), String> {
        if self.accepts(feature) {
            return Ok(());
        }
        let lack = self.lack(feature.availability());
        Err(format!("{} {lack}", feature.description()))
    }

    /// Whether a rewrite or the printer may introduce a feature.
    pub fn offers(&self, feature: Feature) -> bool {
        self.guarantees(feature.availability())
    }

    /// Whether a component of a colour output may be picked only by a constant, as in WebGL 2.
    pub fn refuses_indexed_colors(&self) -> bool {
        self.stage == Stage::Fragment
            && self.version.has(Fact::InWebGl)
            && self.accepts(Feature::InOutGlobals)
    }

    /// Whether a rewrite may introduce `math` on operands of `scalar` type. The specification must
    /// guarantee it: that some drivers accept it is not enough.
    pub fn offers_math(&self, math: Math, scalar: Scalar) -> bool {
        self.guarantees(math.availability(scalar))
    }

    pub(super) fn guarantees(&self, availability: &Availability) -> bool {
        !availability.is_tolerated && availability.holds(self.stage, self.version, self.required)
    }

    /// Why this target lacks something, as the end of a sentence.
    pub fn lack(&self, availability: &Availability) -> String {
        let lack = availability.lack(self.stage, self.version);
        if self.runs_on != Api::Vulkan
            && availability.needs_vulkan()
            && availability.in_stage(self.stage)
        {
            return match lack.starts_with("needs") {
                true => format!("{lack}, and a Vulkan `target`"),
                false => format!("{lack}, or without a Vulkan `target`"),
            };
        }
        lack
    }
}

/// Whether any version or extension gives `name` a meaning: a keyword, a reserved word, a type or
/// a built-in function.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("gl_") || Word::entry(name).is_some() || functions::exists(name)
}
