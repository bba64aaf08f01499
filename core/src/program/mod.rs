//! The driver, which takes a program from its sources to its output.
//!
//! | Folder | Step |
//! |---|---|
//! | [`request`] | Checks the options, loads the files and chooses the versions |
//! | [`read`] | Parses and checks each stage, and matches the stages with each other |
//! | [`passes`] | Runs the table of passes, of which [`configure`] and [`checks`] have some rows |
//! | [`output`] | Prints the stages, and puts reflection, report and warnings together |
//!
//! [`compile`] calls them in this order, on the thread that [`stack`] makes. [`preprocess()`] stops
//! after the preprocessor. With the option `usually` the steps run twice, and [`specialized`] decides whether
//! to keep the second program. Several targets can share the first half of the work: see [`halfway`].

mod checks;
mod compile;
mod configure;
mod halfway;
mod output;
pub mod passes;
mod preprocess;
mod read;
mod request;
mod specialized;
mod stack;

pub use preprocess::{Preprocessed, preprocess};
#[cfg(feature = "testing")]
pub use read::lowered;
pub use request::options::fault_in;

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::arena::Set;
use crate::diagnostic::{Problem, step};
use crate::source::{Reader, Sources};
use crate::{Diagnostic, Error, Options, Output, Source};
use halfway::Job;
use request::Request;
use stack::{on_large_stack, on_large_stack_reading};

/// Checks, links and optimizes one program. It prints nothing, and any thread may call it.
///
/// # Errors
/// If a source cannot be read or is not valid GLSL, or if the stages do not fit together.
pub fn optimize(sources: &[Source], options: &Options) -> Result<Output, Error> {
    on_large_stack(|| run(sources, options, None))
}

/// Like [`optimize`], but every file comes from `read`, and the file system is never touched.
///
/// `read` is given the path of each [`Source::file`], and each path at which `#include` looks. The
/// parts of a path are separated by `/`, with `.` and `..` resolved as far as the text allows. The
/// error [`NotFound`](io::ErrorKind::NotFound) lets the search go on in the next include folder.
/// `read` runs on the calling thread, and at most once for each included path.
///
/// ```
/// use std::{collections::HashMap, io};
/// use shaderopt_core::{Options, Source, Stage, optimize_with};
///
/// let files = HashMap::from([
///     ("sky/sky.frag", "#include \"../tint.glsl\"\nvoid main() { gl_FragColor = TINT; }"),
///     ("tint.glsl", "#define TINT vec4(0.25)"),
/// ]);
/// let read = |path: &str| files.get(path).ok_or(io::ErrorKind::NotFound.into());
/// let sources = [Source::file(Stage::Fragment, "sky/sky.frag")];
/// let output = optimize_with(&sources, &Options::default(), read)?;
/// assert!(output.text(Stage::Fragment).unwrap().contains("0.25"));
/// # Ok::<(), shaderopt_core::Error>(())
/// ```
///
/// # Errors
/// As for [`optimize`].
pub fn optimize_with<Contents: AsRef<[u8]>>(
    sources: &[Source],
    options: &Options,
    mut read: impl FnMut(&str) -> io::Result<Contents>,
) -> Result<Output, Error> {
    on_large_stack_reading(
        |path| Ok(read(path)?.as_ref().to_vec()),
        |reader| run(sources, options, Some(reader)),
    )
}

/// Like calling [`optimize`] once for each of `targets`, but faster, as they share what work they can.
/// Each replaces the target in `options`.
pub fn optimize_for_each(
    sources: &[Source],
    options: &Options,
    targets: &[Option<String>],
) -> Vec<Result<Output, Error>> {
    let with_target = |target: &Option<String>| Options {
        target: target.clone(),
        ..options.clone()
    };
    let options = Vec::from_iter(targets.iter().map(with_target));
    on_large_stack(|| run_each(sources, &options, None))
}

/// Like [`optimize`], but it also returns how many instructions the passes made.
#[cfg(feature = "testing")]
pub fn instructions_made(sources: &[Source], options: &Options) -> Result<(Output, usize), Error> {
    on_large_stack(|| {
        Ok((
            run(sources, options, None)?,
            passes::audit::INSTRUCTIONS_MADE.take(),
        ))
    })
}

fn run(inputs: &[Source], options: &Options, reader: Option<Reader>) -> Result<Output, Error> {
    run_each(inputs, std::slice::from_ref(options), reader).remove(0)
}

/// Compiles a program with each of `options`, which must differ in nothing but their target.
fn run_each(
    inputs: &[Source],
    options: &[Options],
    reader: Option<Reader>,
) -> Vec<Result<Output, Error>> {
    let (mut sources, mut requests) = (Vec::new(), Vec::new());
    for options in options {
        let mut loaded = Sources::new();
        let request = || Request::new(&mut loaded, inputs, options, reader);
        requests.push(without_panic(inputs, request));
        sources.push(loaded);
    }
    let mut jobs = Vec::new();
    for (sources, request) in sources.into_iter().zip(&requests) {
        jobs.push(Job {
            sources,
            request,
            head_start: None,
        });
    }
    let mut results = Vec::new();
    for options in options {
        let (mut job, mut warnings) = (jobs.remove(0), Vec::new());
        let compile = || compile::compile(&mut job, &mut jobs, &mut warnings);
        let result = without_panic(inputs, compile);
        results.push(conclude(result, warnings, &job.sources, options));
    }
    results
}

/// Turns a panic into an internal error.
fn without_panic<T>(
    inputs: &[Source],
    work: impl FnOnce() -> Result<T, Vec<Problem>>,
) -> Result<T, Vec<Problem>> {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.unwrap_or_else(|panic| Err(vec![internal_error(inputs, &*panic)]))
}

/// Adds the rendered messages and the lists of files to the result of a compilation.
fn conclude(
    result: Result<Output, Vec<Problem>>,
    mut warnings: Vec<Problem>,
    sources: &Sources,
    options: &Options,
) -> Result<Output, Error> {
    let result = match result {
        Ok(_) if options.deny_warnings && !warnings.is_empty() => {
            Err(output::warnings::denied(std::mem::take(&mut warnings)))
        }
        result => result,
    };
    let files = sources.paths().map(Into::into).collect();
    let absent_files = sources.missing_paths().to_vec();
    match result {
        Ok(output) => Ok(Output {
            warnings: render(&warnings, sources),
            files,
            absent_files,
            ..output
        }),
        Err(errors) => Err(Error {
            diagnostics: render(
                &[offer_verbatim(errors, options), warnings].concat(),
                sources,
            ),
            files,
            absent_files,
        }),
    }
}

/// Offers a way around each limitation of shaderopt. A target forbids that way, as a shader that is
/// not parsed cannot be translated.
fn offer_verbatim(errors: Vec<Problem>, options: &Options) -> Vec<Problem> {
    let offer = |error: Problem| match error.is_unsupported && options.target.is_none() {
        true => {
            error.help("`optimize = false` (`--no-optimize`) passes the shader on as it is written")
        }
        false => error,
    };
    errors.into_iter().map(offer).collect()
}

/// Drops duplicates, as several [specializations](crate::conditions) of a stage may find the same
/// problem.
fn render(problems: &[Problem], sources: &Sources) -> Vec<Diagnostic> {
    let (mut diagnostics, mut seen) = (Vec::new(), Set::default());
    for problem in problems {
        let diagnostic = problem.render(sources);
        if seen.insert(diagnostic.to_string()) {
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

fn internal_error(inputs: &[Source], panic: &(dyn Any + Send)) -> Problem {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    let cause = owned
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("a panic");
    let names: Vec<String> = inputs
        .iter()
        .map(|source| source.input.name().display().to_string())
        .collect();
    let message = format!(
        "internal error in step `{}`, while compiling `{}`",
        step::current(),
        names.join("`, `")
    );
    Problem::error(message)
        .note(cause)
        .note("this is a fault of shaderopt, not of the shader; please report it")
        .unsupported()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mode, Stage};

    #[test]
    fn a_panic_names_the_shader_the_step_and_a_way_on() {
        let text = "vec4 f() { return vec4(1.0); } void main() { gl_FragColor = f(); }";
        let sources = [Source::text(Stage::Fragment, "sky.frag", text)];
        for faulty in ["parse", "check", "inline", "emit"] {
            step::FAULTY.set(faulty);
            let mut options = Options::default();
            let error = run(&sources, &options, None).unwrap_err().to_string();
            let headline = format!("internal error in step `{faulty}`, while compiling `sky.frag`");
            for part in [&headline, "a planted fault", "`optimize = false`"] {
                assert!(error.contains(part), "{error}");
            }
            options.mode = Mode::Verbatim;
            assert!(run(&sources, &options, None).is_ok());
        }
    }

    #[test]
    fn targets_share_work_unless_the_source_tells_them_apart() {
        let times_read = |shade: &str| {
            let text = format!(
                "#version 330\n#include \"color.glsl\"\nvoid main() {{ color = vec4({shade}); }}"
            );
            let reads = std::cell::Cell::new(0);
            let read = |_: &str| {
                reads.set(reads.get() + 1);
                Ok(b"out vec4 color;".to_vec())
            };
            let targets = ["330 core", "150", "300 es", "100"].map(str::to_owned);
            let options = targets.clone().map(|target| Options {
                target: Some(target),
                all_targets: targets.to_vec(),
                ..Options::default()
            });
            let sources = [Source::text(Stage::Fragment, "a.frag", &text)];
            let results = run_each(&sources, &options, Some(&read));
            assert!(results.iter().all(Result::is_ok), "{results:?}");
            reads.get()
        };
        assert_eq!(times_read("0.5"), 1);
        let by_family = "\n#ifdef SHADEROPT_TARGET_ES\n0.25 +\n#endif\n0.5";
        assert_eq!(times_read(by_family), 2);
        assert_eq!(times_read("SHADEROPT_TARGET"), 4);
    }
}
