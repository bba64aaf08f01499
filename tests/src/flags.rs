//! Options written as the command's flags.

use shaderopt_core::{Define, Mode, OpenMacro, Options};

/// Reads one flag a line, each followed by its value if it takes one.
///
/// # Panics
/// On an unknown flag.
pub fn parse(text: &str) -> Options {
    let mut options = Options::default();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (flag, value) = line.split_once(' ').unwrap_or((line, ""));
        let assignment = value.split_once('=');
        match flag {
            "-D" => {
                let (name, text) = assignment.unwrap_or((value, "1"));
                options.defines.push(Define::new(name, text));
            }
            "-U" => options.defines.push(Define::undefined(value)),
            "-I" => options.include.push(value.into()),
            "--open" => options.open.push(match assignment {
                Some((name, values)) => {
                    OpenMacro::new(name, &values.split(',').collect::<Vec<_>>())
                }
                None => OpenMacro::new(value, &[]),
            }),
            "--glsl-version" => options.version.push(value.to_owned()),
            "--keep" => options.keep.push(value.to_owned()),
            "--disable" => options.disable.push(value.to_owned()),
            "--dump-ir" => options.dump_ir.push(value.to_owned()),
            "--no-emit-version" => options.emit_version = false,
            "--no-link" => options.link = false,
            "--no-pack" => options.pack = false,
            "--minify" => options.minify = true,
            "--strict-math" => options.strict_math = true,
            "--check" => options.mode = Mode::Check,
            "--no-optimize" => options.mode = Mode::Verbatim,
            _ => panic!("unknown flag `{flag}`"),
        }
    }
    options
}
