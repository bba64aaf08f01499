//! A program as the user describes it, and the list of compilations that the description asks for.

mod batch;
pub mod common;
mod messages;
pub mod targets;

pub use batch::Batch;
pub use messages::{Message, messages};

use std::path::Path;

use shaderopt_core::internal::Platform;
use shaderopt_core::{Options, Source};

use crate::Api;
use crate::settings::serial::{Deserializer, Serial, Serializer, field_by_field};
use crate::settings::{self, Setting};

/// The largest number of variants that one program may have. `docs/limits.md` states it too.
const MOST_VARIANTS: usize = 4096;

/// A named variant.
#[derive(Clone, Debug, Hash)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// The settings that it applies on top of those of the program.
    pub settings: Vec<Setting>,
}

/// A macro that takes each of its values in turn, which gives one variant for each value. An axis
/// without values gives two variants: one with the macro undefined, and one with it defined.
#[derive(Clone, Debug, Hash)]
pub struct Axis {
    /// The macro's name.
    pub name: String,
    /// Its values.
    pub values: Vec<String>,
}

/// A program with all its variants.
#[derive(Clone, Debug, Default, Hash)]
pub struct Recipe {
    /// The sources of its stages.
    pub sources: Vec<Source>,
    /// The settings that apply to every variant.
    pub settings: Vec<Setting>,
    /// Its named variants.
    pub variants: Vec<Variant>,
    /// Its axes. Every named variant is built with every combination of their values.
    pub axes: Vec<Axis>,
    /// The uniform blocks whose values it shares with other programs, if it declares them.
    pub shared_blocks: Vec<String>,
}

/// One compilation of a [`Recipe`]: a choice of named variant, axis values and target.
#[derive(Clone, Debug)]
pub struct Combination {
    /// The choices as text, such as `skinned, LIGHTS=4, !FOG`, without the target. It is empty if
    /// the recipe has no named variants and no axes.
    pub label: String,
    /// The index of each choice: of the named variant if there are any, of the value on each axis,
    /// and of the target if there are several.
    pub choices: Vec<usize>,
    /// Its target, if the recipe has several.
    pub target: Option<Platform>,
    /// The options to compile it with.
    pub options: Options,
}

field_by_field! {
    Recipe { sources, settings, variants, axes, shared_blocks }
    Variant { name, settings }
    Axis { name, values }
}

impl Recipe {
    /// Every combination of a named variant, one value on each axis, and a target. They are ordered
    /// like the digits of a number: the target changes fastest, and the named variant slowest.
    pub fn combinations(&self, defaults: &Options) -> Result<Vec<Combination>, String> {
        let mut dimensions: Vec<Vec<Variant>> = self.axes.iter().map(Axis::variants).collect();
        if !self.variants.is_empty() {
            dimensions.insert(0, self.variants.clone());
        }
        let targets = self.targets()?;
        self.check(&dimensions, targets.len())?;

        let mut base = Combination {
            label: String::new(),
            choices: Vec::new(),
            target: None,
            options: defaults.clone(),
        };
        settings::apply(&self.settings, &mut base.options, defaults);
        base.options.axes = self.axes.iter().map(|axis| axis.name.clone()).collect();
        base.options.all_targets = targets.iter().map(Platform::to_string).collect();
        let mut combinations = vec![base];
        for dimension in &dimensions {
            for before in std::mem::take(&mut combinations) {
                for (choice, variant) in dimension.iter().enumerate() {
                    combinations.push(before.choose(choice, variant, defaults));
                }
            }
        }
        // Only some variants or targets may declare a uniform. `common` checks that any does.
        if combinations.len() > 1 || !targets.is_empty() {
            let usual = combinations
                .iter_mut()
                .flat_map(|it| &mut it.options.usually);
            usual.for_each(|uniform| uniform.is_optional = true);
        }
        if targets.is_empty() {
            check_one_api(&combinations)?;
            return Ok(combinations);
        }
        let all = combinations.iter().flat_map(|one| one.translated(&targets));
        Ok(all.collect())
    }

    /// The targets that the application chooses from, in the order written. The list is empty
    /// unless the recipe has several.
    pub(crate) fn targets(&self) -> Result<Vec<Platform>, String> {
        let listed = targets::listed(&self.settings).unwrap_or_default();
        for variant in &self.variants {
            let fault = match targets::listed(&variant.settings) {
                Some([_, _, ..]) => "has a list of targets; give the list to the program",
                Some(_) if listed.len() > 1 => {
                    "cannot set `target`, as the program has a list of them"
                }
                _ => continue,
            };
            return Err(format!("the variant `{}` {fault}", variant.name));
        }
        let mut targets = Vec::new();
        for text in listed.iter().filter(|_| listed.len() > 1) {
            let target = Platform::parse(text)?;
            if targets.contains(&target) {
                return Err(format!("the target `{target}` is given twice"));
            }
            targets.push(target);
        }
        Ok(targets)
    }

    /// The API whose items are at the top of the program's module, as far as the settings tell
    /// without compiling.
    pub fn first_api(&self) -> Api {
        let of_variant = self
            .variants
            .first()
            .and_then(|first| targets::listed(&first.settings));
        let listed = of_variant
            .or(targets::listed(&self.settings))
            .unwrap_or_default();
        let platforms = listed.iter().flat_map(|text| Platform::parse(text));
        platforms.map(Api::of).min().unwrap_or(Api::OpenGl)
    }

    /// The recipe as a list of strings, in which the paths below `root` are relative to it.
    pub fn serialize(&self, root: &Path) -> Vec<String> {
        let strings = Vec::new();
        let mut writer = Serializer { strings, root };
        self.write(&mut writer);
        writer.strings
    }

    /// Reads what [`Recipe::serialize`] wrote. Relative paths are joined to `root`.
    pub fn deserialize(strings: &[&str], root: &Path) -> Option<Recipe> {
        let strings = strings.iter();
        Recipe::read(&mut Deserializer { strings, root })
    }

    /// Fails if there are too many variants, or if a name or a value is given twice.
    fn check(&self, dimensions: &[Vec<Variant>], targets: usize) -> Result<(), String> {
        let mut count = targets.max(1);
        for dimension in dimensions {
            count = count.saturating_mul(dimension.len());
        }
        if count > MOST_VARIANTS {
            return Err(format!(
                "the program is over the limit of {MOST_VARIANTS} variants"
            ));
        }
        if let Some(name) = repeated(self.axes.iter().map(|axis| &axis.name)) {
            return Err(format!("the axis `{name}` is given twice"));
        }
        for dimension in dimensions {
            if let Some(name) = repeated(dimension.iter().map(|variant| &variant.name)) {
                return Err(format!("the variant `{name}` is given twice"));
            }
        }
        Ok(())
    }
}

impl Axis {
    /// The values of the axis, each in the form of a named variant that defines the macro.
    fn variants(&self) -> Vec<Variant> {
        let name = &self.name;
        let variant = |name, setting| Variant {
            name,
            settings: vec![setting],
        };
        let define = |value: &str| Setting::Define((name.clone(), value.to_owned()));
        if self.values.is_empty() {
            return vec![
                variant(format!("!{name}"), Setting::Undefine(name.clone())),
                variant(name.clone(), define("1")),
            ];
        }
        let with_value = |value: &String| variant(format!("{name}={value}"), define(value));
        self.values.iter().map(with_value).collect()
    }
}

impl Combination {
    /// The label, followed by the target if the recipe has several.
    pub fn name(&self) -> String {
        match self.target {
            None => self.label.clone(),
            Some(target) if self.label.is_empty() => format!("target {target}"),
            Some(target) => format!("{}, target {target}", self.label),
        }
    }

    /// The platform that it is translated to, whether the recipe has one target or several.
    pub fn platform(&self) -> Option<Platform> {
        Platform::parse(self.options.target.as_ref()?).ok()
    }

    /// The API that its output is for.
    pub fn api(&self) -> Api {
        self.platform().map_or(Api::OpenGl, Api::of)
    }

    /// A copy of this combination for each of `targets`.
    fn translated(&self, targets: &[Platform]) -> Vec<Combination> {
        let mut all = Vec::new();
        for (choice, &target) in targets.iter().enumerate() {
            let mut chosen = self.clone();
            chosen.choices.push(choice);
            chosen.target = Some(target);
            chosen.options.target = Some(target.to_string());
            all.push(chosen);
        }
        all
    }

    /// A copy of this combination with `variant` applied, which is number `choice` of its
    /// dimension.
    fn choose(&self, choice: usize, variant: &Variant, defaults: &Options) -> Combination {
        let mut chosen = self.clone();
        if !chosen.choices.is_empty() {
            chosen.label.push_str(", ");
        }
        chosen.label.push_str(&variant.name);
        chosen.choices.push(choice);
        settings::apply(&variant.settings, &mut chosen.options, defaults);
        chosen
    }
}

/// Fails if named variants have targets of different APIs. Each API has a table with an entry for
/// every key, so the key cannot choose the API.
fn check_one_api(combinations: &[Combination]) -> Result<(), String> {
    let first = &combinations[0];
    match combinations.iter().find(|other| other.api() != first.api()) {
        None => Ok(()),
        Some(other) => Err(format!(
            "the variants `{}` and `{}` are for different graphics APIs\n  \
             = help: give the program a list of targets, and test the macro `VULKAN` where the source must differ",
            first.label, other.label
        )),
    }
}

/// The first name that appears twice.
fn repeated<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let mut seen = std::collections::HashSet::new();
    names.find(|&name| !seen.insert(name))
}

#[cfg(test)]
mod tests;
