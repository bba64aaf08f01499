//! The `shaderopt` command.

mod arguments;
mod jobs;
mod json;
mod lsp;
mod outputs;
mod settings;
mod summary;
mod terminal;

use std::collections::HashSet;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use shaderopt_cli::streams;
use shaderopt_core::Output;
use shaderopt_core::internal::fault_in;
use shaderopt_embed::threads::{Cores, Threads};
use shaderopt_embed::{Batch, Combination};

use crate::arguments::{Arguments, Format};
use crate::jobs::Job;
use crate::terminal::{Progress, Terminal};

/// Why the command gave no output.
#[derive(Debug)]
enum Failure {
    /// A shader has errors, which have already been printed.
    Refused,
    /// A file or a stream could not be read or written.
    Io(String),
    /// The arguments do not make sense.
    Usage(String),
    /// The compiler refused an option, and the error has already been printed.
    Options,
}

fn main() -> ExitCode {
    let matches = command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let terminal = Terminal::new(&arguments);
    let (message, status) = match run(&arguments, &matches, &terminal) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Refused) => return ExitCode::from(1),
        Err(Failure::Options) => return ExitCode::from(2),
        Err(Failure::Io(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    terminal.error(&message);
    ExitCode::from(status)
}

fn command() -> clap::Command {
    Arguments::command().args(settings::flags())
}

fn run(
    arguments: &Arguments,
    matches: &clap::ArgMatches,
    terminal: &Terminal,
) -> Result<(), Failure> {
    if arguments.lsp {
        return lsp::serve().map_err(|error| Failure::Io(error.to_string()));
    }
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command(), "shaderopt", &mut script);
        return streams::print(&script).map_err(Failure::Io);
    }
    let mut combinations = settings::combinations(matches).map_err(Failure::Usage)?;
    if let Some(fault) = combinations.iter().find_map(|one| fault_in(&one.options)) {
        terminal.diagnostic(&fault);
        return Err(Failure::Options);
    }
    if arguments.reads_standard_input() {
        for combination in &mut combinations {
            combination.options.include.push(".".into());
        }
    }
    let programs = jobs::collect(arguments, matches, &combinations)?;
    let jobs = Job::all(&programs, &combinations);
    outputs::check_destination(arguments, &jobs)?;
    let outputs = compile(&jobs, &combinations, arguments, terminal)?;
    outputs::write(arguments, &jobs, &outputs)?;

    let report = match arguments.report {
        Some(Format::Json) => json::report(&jobs, &outputs),
        Some(Format::Text) => summary::reports(&jobs, &outputs),
        None if arguments.has_folder() && !arguments.quiet => summary::table(&jobs, &outputs),
        None => return Ok(()),
    };
    if arguments.prints_shaders() {
        streams::eprint(&report);
        return Ok(());
    }
    streams::print(report.as_bytes()).map_err(Failure::Io)
}

/// Compiles every job, and prints the errors and warnings.
fn compile(
    jobs: &[Job],
    combinations: &[Combination],
    arguments: &Arguments,
    terminal: &Terminal,
) -> Result<Vec<Output>, Failure> {
    let mut batches = Vec::new();
    for job in jobs.iter().step_by(combinations.len()) {
        let of_program = Batch::all(&job.program.sources, combinations);
        batches.extend(of_program.into_iter().map(|it| (&job.program.name, it)));
    }
    let progress = Progress::new(batches.len(), arguments.quiet);
    let results = Cores(arguments.jobs).map(&batches, &|(name, batch)| {
        progress.start(name);
        batch.compile()
    });
    progress.finish();
    let results = Vec::from_iter(results.into_iter().flatten());

    // Print each diagnostic once, since programs that include the same faulty file all have it.
    let mut told = HashSet::new();
    let mut refused = Vec::new();
    let targets = combinations.len();
    for (jobs, results) in jobs.chunks(targets).zip(results.chunks(targets)) {
        for output in results.iter().flatten() {
            streams::eprint(&output.ir);
        }
        for message in shaderopt_embed::messages(combinations, results) {
            if told.insert(message.diagnostic.to_string()) {
                terminal.diagnostic(&message.diagnostic);
            }
        }
        if results.iter().any(Result::is_err) {
            refused.push(jobs[0].program.name.as_str());
        }
    }
    let all = jobs.len() / targets;
    if all > 1 && !refused.is_empty() {
        let (count, names) = (refused.len(), refused.join(", "));
        terminal.error(&format!("refused {count} of {all} programs: {names}"));
    }
    let outputs: Result<_, _> = results.into_iter().collect();
    outputs.map_err(|_| Failure::Refused)
}
