//! The flags that set the compiler's options. They come from the table that the macro and the build
//! helper read too.

use std::ffi::OsString;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use shaderopt_core::Options;
use shaderopt_embed::settings::{self, FLAGS, Flag, ValueKind};
use shaderopt_embed::{Combination, Recipe};

pub fn flags() -> impl Iterator<Item = Arg> {
    FLAGS.iter().map(argument)
}

fn argument(row @ (flag, kind): &'static (Flag, ValueKind)) -> Arg {
    let argument = Arg::new(flag.long).long(flag.long).short(flag.short);
    let argument = argument.help(flag.help).help_heading("Compiling");
    let Some(placeholder) = flag.value else {
        return argument.action(ArgAction::SetTrue);
    };
    let hint = match kind {
        ValueKind::Folder(_) => ValueHint::DirPath,
        ValueKind::File(_) => ValueHint::FilePath,
        _ => ValueHint::Other,
    };
    // Check each value while clap parses it, so that the error names the flag.
    let check = |value: OsString| settings::from_flags(&[(row, &value)]).map(drop);
    let argument = argument.value_parser(OsStringValueParser::new().try_map(check));
    let argument = argument.value_name(placeholder).value_hint(hint);
    argument.action(ArgAction::Append)
}

/// The compiler's options for each target on the command line.
pub fn combinations(matches: &ArgMatches) -> Result<Vec<Combination>, String> {
    let mut given = Vec::new();
    for row @ (flag, _) in FLAGS {
        if matches.value_source(flag.long) == Some(ValueSource::CommandLine) {
            let positions = matches.indices_of(flag.long).into_iter().flatten();
            let values = matches.get_raw(flag.long).into_iter().flatten();
            given.extend(positions.zip(values.map(|value| (row, value))));
        }
    }
    // Keep the order of the command line, since the later of `-D` and `-U` wins.
    given.sort_by_key(|&(position, _)| position);
    let given: Vec<_> = given.into_iter().map(|(_, flag)| flag).collect();

    let defaults = Options::from_env().map_err(|error| error.diagnostics[0].message.clone())?;
    let recipe = Recipe {
        settings: settings::from_flags(&given)?,
        ..Recipe::default()
    };
    recipe.combinations(&defaults)
}
