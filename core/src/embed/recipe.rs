//! A program as its user describes it, and the compilations that this asks for.

use std::path::PathBuf;

use crate::{Define, Input, Mode, OpenMacro, Options, Source, limits};

/// One change to [`Options`]. Lists grow; anything else is replaced.
#[derive(Clone, Debug, Hash)]
#[expect(missing_docs, reason = "each is the field of `Options` with its name")]
pub enum Setting {
    Include(PathBuf),
    Prelude(Input),
    Define(Define),
    Open(OpenMacro),
    Version(Vec<String>),
    EmitVersion(bool),
    Link(bool),
    Pack(bool),
    Keep(String),
    Minify(bool),
    StrictMath(bool),
    Optimize(bool),
    Constant(String),
    Disable(String),
}

impl Setting {
    fn apply(self, options: &mut Options, defaults: &Options) {
        match self {
            Setting::Include(folder) => options.include.push(folder),
            Setting::Prelude(input) => options.prelude.push(input),
            Setting::Define(define) => options.defines.push(define),
            Setting::Open(open) => options.open.push(open),
            Setting::Version(versions) => options.version = versions,
            Setting::EmitVersion(on) => options.emit_version = on,
            Setting::Link(on) => options.link = on,
            Setting::Pack(on) => options.pack = on,
            Setting::Keep(name) => options.keep.push(name),
            Setting::Minify(on) => options.minify = on,
            Setting::StrictMath(on) => options.strict_math = on,
            Setting::Optimize(true) => options.mode = defaults.mode,
            Setting::Optimize(false) => options.mode = Mode::Verbatim,
            Setting::Constant(name) => options.constants.push(name),
            Setting::Disable(pass) => options.disable.push(pass),
        }
    }
}

/// A named variant.
#[derive(Clone, Debug, Hash)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// What it changes.
    pub settings: Vec<Setting>,
}

/// A macro that takes each of its values in turn or, with none, is left out and then defined.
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
    /// Its stages.
    pub sources: Vec<Source>,
    /// What holds for every variant.
    pub settings: Vec<Setting>,
    /// Its named variants.
    pub variants: Vec<Variant>,
    /// Its axes, each of which multiplies the variants.
    pub axes: Vec<Axis>,
}

/// One compilation of a [`Recipe`].
#[derive(Clone, Debug)]
pub struct Combination {
    /// Such as `skinned, LIGHTS=4, !FOG`. Empty if the recipe has no variants.
    pub label: String,
    /// The position of its named variant, if there are any, and of its value on each axis.
    pub choices: Vec<usize>,
    /// Its options.
    pub options: Options,
}

impl Recipe {
    /// Every combination of a named variant and one value of each axis. The last axis runs fastest.
    pub fn combinations(&self, defaults: &Options) -> Result<Vec<Combination>, String> {
        let mut dimensions: Vec<Vec<Variant>> = self.axes.iter().map(Axis::variants).collect();
        if !self.variants.is_empty() {
            dimensions.insert(0, self.variants.clone());
        }
        self.check(&dimensions)?;

        let mut base = Combination {
            label: String::new(),
            choices: Vec::new(),
            options: defaults.clone(),
        };
        base.apply(&self.settings, defaults);
        let mut combinations = vec![base];
        for dimension in &dimensions {
            for before in std::mem::take(&mut combinations) {
                for (choice, variant) in dimension.iter().enumerate() {
                    combinations.push(before.choose(choice, variant, defaults));
                }
            }
        }
        Ok(combinations)
    }

    fn check(&self, dimensions: &[Vec<Variant>]) -> Result<(), String> {
        let mut count: usize = 1;
        for dimension in dimensions {
            count = count.saturating_mul(dimension.len());
        }
        if count > limits::VARIANTS {
            let limit = limits::VARIANTS;
            return Err(format!("the program is over the limit of {limit} variants"));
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
    fn variants(&self) -> Vec<Variant> {
        let name = &self.name;
        let variant = |name, define| Variant {
            name,
            settings: vec![Setting::Define(define)],
        };
        if self.values.is_empty() {
            return vec![
                variant(format!("!{name}"), Define::undefined(name)),
                variant(name.clone(), Define::new(name, "1")),
            ];
        }
        let with_value = |value| variant(format!("{name}={value}"), Define::new(name, value));
        self.values.iter().map(with_value).collect()
    }
}

impl Combination {
    fn apply(&mut self, settings: &[Setting], defaults: &Options) {
        for setting in settings {
            setting.clone().apply(&mut self.options, defaults);
        }
    }

    fn choose(&self, choice: usize, variant: &Variant, defaults: &Options) -> Combination {
        let mut chosen = self.clone();
        if !chosen.choices.is_empty() {
            chosen.label.push_str(", ");
        }
        chosen.label.push_str(&variant.name);
        chosen.choices.push(choice);
        chosen.apply(&variant.settings, defaults);
        chosen
    }
}

fn repeated<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let mut seen = std::collections::HashSet::new();
    names.find(|&name| !seen.insert(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(name: &str, values: &[&str]) -> Axis {
        Axis {
            name: name.to_owned(),
            values: values.iter().map(|&value| value.to_owned()).collect(),
        }
    }

    fn combinations(axes: Vec<Axis>) -> Result<Vec<Combination>, String> {
        let recipe = Recipe {
            axes,
            ..Recipe::default()
        };
        recipe.combinations(&Options::default())
    }

    #[test]
    fn the_last_axis_runs_fastest() {
        let all = combinations(vec![axis("N", &["1", "4"]), axis("FOG", &[])]).unwrap();
        let labels: Vec<&str> = all.iter().map(|one| one.label.as_str()).collect();
        assert_eq!(labels, ["N=1, !FOG", "N=1, FOG", "N=4, !FOG", "N=4, FOG"]);
        assert_eq!(all[2].choices, [1, 0]);
        let defines = [Define::new("N", "4"), Define::undefined("FOG")];
        assert_eq!(all[2].options.defines, defines);
    }

    #[test]
    fn too_many_variants_are_refused_before_any_is_made() {
        let axes = (0..100).map(|n| axis(&format!("A{n}"), &[])).collect();
        assert!(combinations(axes).unwrap_err().contains("limit"));
    }

    #[test]
    fn a_repeated_value_is_refused() {
        let error = combinations(vec![axis("N", &["1", "1"])]).unwrap_err();
        assert_eq!(error, "the variant `N=1` is given twice");
    }
}
