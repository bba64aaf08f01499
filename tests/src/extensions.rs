//! Holds translated output to the table of the extensions that each strictest driver has.

use shaderopt_core::testing::strictest_driver_has;
use shaderopt_core::{Options, optimize};

use crate::case::sources;
use crate::program::Program;

/// Fails if `output` enables an extension that the strictest driver of its target lacks, unless the
/// source enables an extension too and the output is invalid without the line.
pub fn check(source: &Program, output: &Program, options: &Options) -> Result<(), String> {
    let Some(target) = &options.target else {
        return Ok(());
    };
    for (stage, text) in &output.stages {
        for (line, name) in lines(text).filter(|(_, name)| !strictest_driver_has(target, name)) {
            if source
                .text(*stage)
                .and_then(|it| lines(it).next())
                .is_none()
            {
                return Err(format!("the strictest driver lacks {name}"));
            }
            let without = Program::new([(*stage, text.replace(line, "").as_str())]);
            if is_valid(&without, options) {
                return Err(format!("nothing needs {name}"));
            }
        }
    }
    Ok(())
}

/// Each `#extension` line, with the name in it.
fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let outside_comments = text
        .split("/*")
        .map(|it| it.split_once("*/").map_or(it, |(_, rest)| rest));
    outside_comments.flat_map(str::lines).filter_map(|line| {
        let (name, _) = line
            .trim_start()
            .strip_prefix("#extension")?
            .split_once(':')?;
        Some((line, name.trim()))
    })
}

/// Whether a program fits its target in every configuration. An invalid configuration gives a warning.
fn is_valid(program: &Program, original: &Options) -> bool {
    let mut options = Options::default();
    options.target.clone_from(&original.target);
    options.open.clone_from(&original.open);
    optimize(&sources(program), &options).is_ok_and(|output| output.warnings.is_empty())
}
