//! Gives a stage its new target, and keeps those of its `#extension` lines that still add something
//! there. The stage is valid again only after the passes that follow.

use crate::ir::{Module, VariableId};
use crate::language::{
    Api, Availability, Directive, DirectiveKind, Extension, ExtensionSet, Fact, Scalar, Stage,
    Target,
};
use crate::opt::Settings;

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    let Some(platform) = settings.platform() else {
        return false;
    };
    let (api, version) = (platform.api(), platform.version());
    let target = Target {
        api,
        runs_on: api,
        ..Target::new(module.target.stage, version)
    };
    let origin = std::mem::replace(&mut module.target, target);
    match api {
        Api::OpenGl => keep_lines(module, &origin),
        Api::Vulkan => keep_extensions(module, &origin),
    }
    module.origin = Some(origin);
    true
}

/// A module has no `#extension` lines, so the source's extensions simply stay on. Those are off that
/// would keep a form which is better rewritten: an old name, or a function of one vendor.
fn keep_extensions(module: &mut Module, origin: &Target) {
    let is_kept = |&extension: &Extension| {
        extension.is_in_vulkan()
            && !extension.is_core_on_desktop()
            && extension != Extension::TrinaryMinMax
    };
    for extension in origin.enabled.iter().filter(is_kept) {
        module.target.enable(extension);
    }
}

fn keep_lines(module: &mut Module, origin: &Target) {
    let version = module.target.version;
    let is_same_family = origin.version.is_es() == version.is_es();
    for directive in std::mem::take(&mut module.directives) {
        match directive.kind {
            DirectiveKind::Enable(extension) | DirectiveKind::Require(extension)
                if extension.is_made_for_vulkan() =>
            {
                let is_long = |value| {
                    matches!(
                        module.ty(value).scalar(),
                        Some(Scalar::Int64 | Scalar::Uint64)
                    )
                };
                if module.values().any(is_long) {
                    module.enable_extension(Extension::GpuShaderInt64);
                }
            }
            DirectiveKind::Enable(extension) | DirectiveKind::Require(extension)
                if extension.is_too_new_for(version)
                    && !extension.is_too_new_for(origin.version) => {}
            DirectiveKind::Enable(extension) | DirectiveKind::Require(extension) => {
                if is_same_family && extension.name_in(version).is_some() {
                    module.keep_extension(extension, directive);
                } else {
                    module.enable_extension(extension.successor().unwrap_or(extension));
                }
            }
            DirectiveKind::Extension => {}
            DirectiveKind::InvariantAll
                if origin.stage == Stage::Fragment
                    && !version.has(Fact::InvariantAllInFragment) => {}
            _ => module.directives.push(directive),
        }
    }
    name_rectangles(module);
    suspend_extensions(module);
}

/// Turns off the extensions that the strictest driver lacks and that can be rewritten. Their lines
/// stay for now: the pass `extensions` keeps those that turn out to be needed after all.
fn suspend_extensions(module: &mut Module) {
    let on_driver = module.target.version.strictest_extensions();
    module.enable_only(&|extension| on_driver.contains(extension) || !extension.can_be_rewritten());
}

/// Enables rectangle textures by name. Their extension should be on by default, but not every
/// compiler agrees.
fn name_rectangles(module: &mut Module) {
    let needs = |&id: &VariableId| module.types.extensions(module[id].ty);
    let rectangles = Extension::TextureRectangle;
    if (module.interface().iter().map(needs)).any(|needed| needed.contains(rectangles)) {
        module.enable_extension(rectangles);
    }
}

impl Module {
    /// Returns whether the target has something. If an extension in [`ExtensionSet::ON_DEMAND`]
    /// offers it, that extension is turned on first.
    pub fn enable(&mut self, availability: &Availability) -> bool {
        if self.target.has(availability) {
            return true;
        }
        let offering = availability.extensions().iter();
        for extension in offering.filter(|&offer| ExtensionSet::ON_DEMAND.contains(offer)) {
            let mut target = self.target.clone();
            target.enable(extension);
            if target.has(availability) && self.enable_extension(extension) {
                return true;
            }
        }
        false
    }

    /// Turns on an extension, and says whether the target can have it.
    pub fn enable_extension(&mut self, extension: Extension) -> bool {
        let Some(name) = extension.name_in(self.target.version) else {
            return false;
        };
        let kind = DirectiveKind::Enable(extension);
        if !self.has_directive(kind) && !self.has_directive(DirectiveKind::Require(extension)) {
            let directive = Directive {
                line: format!("#extension {name} : enable"),
                kind,
                extension: Some(name.into()),
            };
            self.keep_extension(extension, directive);
        }
        true
    }

    /// Gives the target just those extensions that have a line and that `is_wanted`.
    pub(super) fn enable_only(&mut self, is_wanted: &dyn Fn(Extension) -> bool) {
        self.target.enabled = ExtensionSet::initial(self.target.version);
        for extension in self.directives.iter().filter_map(Directive::enables) {
            if is_wanted(extension) {
                self.target.enable(extension);
            }
        }
    }

    fn keep_extension(&mut self, extension: Extension, directive: Directive) {
        self.target.enable(extension);
        self.directives.push(directive);
    }
}
