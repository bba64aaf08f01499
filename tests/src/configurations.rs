//! Lists the configurations of a program: the combinations of version and macros that an
//! application and its driver can choose at run time.

use shaderopt_core::{Define, Options, Stage, optimize};

use crate::case::sources;
use crate::program::{Program, is_es, version};

const HAS_HIGHP: &str = "GL_FRAGMENT_PRECISION_HIGH";

/// One choice of version and macros.
#[derive(Clone, Debug, Default)]
pub struct Configuration {
    /// The `#version` that the application prepends.
    version: Option<String>,
    /// The `#define` lines that the application adds. Each has the one stage that gets it, or
    /// `None` if all do.
    defines: Vec<(String, Option<Stage>)>,
    /// The driver's macros that count as undefined, even if this machine's driver defines them.
    missing: Vec<String>,
    /// The driver's macros that count as defined.
    present: Vec<String>,
}

impl Configuration {
    /// Every configuration that `options` and the conditions in `program` allow. An open macro is
    /// defined only in the stages that mention it.
    pub fn all(program: &Program, options: &Options) -> Vec<Configuration> {
        let mut configurations: Vec<Configuration> = Vec::new();
        for version in versions(program, options) {
            configurations.push(Configuration {
                version,
                ..Configuration::default()
            });
        }
        for open in &options.open {
            let mut choices: Vec<Option<&str>> = open
                .values
                .iter()
                .map(|value| Some(value.as_str()))
                .collect();
            if choices.is_empty() {
                choices = vec![None, Some("1")];
                choices.extend(is_value_tested(program, &open.name).then_some(Some("0")));
            }
            let mut users = program
                .stages
                .iter()
                .filter(|(_, text)| text.contains(&open.name));
            let only = users
                .next()
                .filter(|_| users.next().is_none())
                .map(|(stage, _)| *stage);
            configurations = multiply(&configurations, &choices, |configuration, value| {
                let line = value.map(|value| format!("#define {} {value}\n", open.name));
                configuration.defines.extend(line.map(|line| (line, only)));
            });
        }
        for name in driver_macros(program, options) {
            configurations = multiply(
                &configurations,
                &[true, false],
                |configuration, is_present| {
                    let list = if is_present {
                        &mut configuration.present
                    } else {
                        &mut configuration.missing
                    };
                    list.push(name.clone());
                },
            );
        }
        configurations
    }

    /// `program` as the driver gets it in this configuration.
    pub fn prepare(&self, program: &Program) -> Program {
        program.map(|stage, text| {
            let mut defines = String::new();
            for (line, only) in &self.defines {
                if only.is_none_or(|only| only == stage) {
                    defines += line;
                }
            }
            let mut result = match &self.version {
                _ if version(text).is_some() => String::new(),
                Some(version) => format!("#version {version}\n{defines}"),
                None => defines.clone(),
            };
            for line in text.lines() {
                result += &self.without_missing(line);
                result.push('\n');
                if version(line).is_some() {
                    result += &defines;
                }
            }
            result
        })
    }

    /// The options with which a [prepared](Configuration::prepare) program has no open condition
    /// left.
    pub fn options(&self, original: &Options) -> Options {
        let mut options = Options::default();
        let defines = self.present.iter().map(|name| Define::new(name, "1"));
        options.defines = defines.collect();

        options.keep.clone_from(&original.keep);
        options.target.clone_from(&original.target);
        options.allow.clone_from(&original.allow);
        if !self
            .missing
            .iter()
            .chain(&self.present)
            .any(|name| name == HAS_HIGHP)
        {
            assume_highp(&mut options);
        }
        options.link = original.link;
        options.minify = original.minify;
        options.strict_math = original.strict_math;
        options
    }

    fn without_missing(&self, line: &str) -> String {
        let mut line = line.to_owned();
        for name in self
            .missing
            .iter()
            .filter(|_| is_condition(&line))
            .collect::<Vec<_>>()
        {
            line = line.replace(name, "NOT_DEFINED");
        }
        line
    }
}

/// A translation to ES 1.00 tests whether the driver has `highp`. This decides that it has.
pub fn assume_highp(options: &mut Options) {
    if options.target.as_deref() == Some("100") {
        options.defines.push(Define::new(HAS_HIGHP, "1"));
    }
}

fn multiply<T: Copy>(
    configurations: &[Configuration],
    choices: &[T],
    apply: impl Fn(&mut Configuration, T),
) -> Vec<Configuration> {
    let mut result = Vec::new();
    for configuration in configurations {
        for &choice in choices {
            let mut configuration = configuration.clone();
            apply(&mut configuration, choice);
            result.push(configuration);
        }
    }
    result
}

fn versions(program: &Program, options: &Options) -> Vec<Option<String>> {
    let written = program.stages.iter().find_map(|(_, text)| version(text));
    match (written, options.version.is_empty()) {
        (None, true) => match options.target.as_deref() {
            None => vec![None, Some("100".to_owned())],
            Some(target) => {
                let is_read_as_es = is_valid_as(program, options, "100")
                    && (is_es(target) || !is_valid_as(program, options, "110"));
                vec![is_read_as_es.then(|| "100".to_owned())]
            }
        },
        _ if options.emit_version => vec![None],
        (Some(version), true) => vec![Some(version.to_owned())],
        (_, false) => options.version.iter().cloned().map(Some).collect(),
    }
}

fn is_valid_as(program: &Program, options: &Options, version: &str) -> bool {
    let mut options = options.clone();
    options.version = vec![version.to_owned()];
    optimize(&sources(program), &options).is_ok()
}

fn is_condition(line: &str) -> bool {
    let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
    directive.is_some_and(|directive| directive.starts_with("if") || directive.starts_with("elif"))
}

fn is_value_tested(program: &Program, name: &str) -> bool {
    let lines = program.stages.iter().flat_map(|(_, text)| text.lines());
    let mut tests = lines.filter(|line| is_condition(line) && !line.contains("def "));
    tests.any(|line| {
        let line = line.replace(&format!("defined({name})"), "");
        line.split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == name)
    })
}

fn driver_macros(program: &Program, options: &Options) -> Vec<String> {
    let lines = program.stages.iter().flat_map(|(_, text)| text.lines());
    let mut names: Vec<String> = Vec::new();
    for line in lines.filter(|line| is_condition(line)) {
        for word in line.split(|c: char| !c.is_alphanumeric() && c != '_') {
            let is_pinned = options.defines.iter().any(|define| define.name == word);
            if word.starts_with("GL_") && word != "GL_ES" && !is_pinned {
                names.push(word.to_owned());
            }
        }
    }
    names.sort();
    names.dedup();
    // With a target, most of these are known at build time.
    if options.target.is_some()
        && !names.is_empty()
        && let Ok(output) = optimize(&sources(program), options)
    {
        names.retain(|name| output.report.open_macros.contains(name));
    }
    names
}
