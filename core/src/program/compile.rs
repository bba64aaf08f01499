//! The steps of one compilation, in order.

use super::checks::refusals;
use super::halfway::{Halfway, Job};
#[cfg(feature = "pipeline")]
use super::output::encode;
use super::output::{comments, print, summary, warnings};
use super::passes::{Effort, Schedule};
use super::read::{Specializations, read};
use super::request::Request;
use super::specialized;
use crate::diagnostic::{Problem, step};
#[cfg(feature = "pipeline")]
use crate::language::Platform;
use crate::language::{DirectiveKind, Stage};
use crate::source::Sources;
use crate::{Mode, Output};

/// Gives everything in the output but its files and warnings. The `later` jobs are for the program's
/// other targets, and may get a head start.
pub fn compile<'a>(
    job: &mut Job<'a>,
    later: &mut [Job<'a>],
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let (sources, request) = (&mut job.sources, job.request.as_ref().map_err(Vec::clone)?);
    let options = request.options;
    if options.mode == Mode::Verbatim {
        return Ok(Output {
            shaders: print::author_texts(sources, request)?,
            ..Output::default()
        });
    }
    let effort = if request.suits_author_text() {
        Effort::None
    } else {
        Effort::Least
    };
    let general = Strategy {
        effort,
        favours_size: options.minify,
        specializes: false,
    };
    let mut output = if options.mode == Mode::Check && effort == Effort::None {
        check(general, sources, request, warnings)?
    } else {
        let halfway = match job.head_start.take() {
            Some(halfway) => halfway,
            None => {
                let halfway = optimize(general, sources, request)?;
                halfway.share(sources, later);
                halfway
            }
        };
        translate(halfway, general, sources, warnings)?
    };
    // The warnings of the second program would be about constants that the author has not written.
    specialized::add(&mut output, options.mode == Mode::Optimize, || {
        let second = Strategy {
            specializes: true,
            ..general
        };
        compile_with(second, sources, request, &mut Vec::new())
    });
    Ok(output)
}

#[derive(Clone, Copy)]
struct Strategy {
    effort: Effort,
    /// Whether the optimizer avoids making the text longer.
    favours_size: bool,
    /// Whether this is the second program that the option `usually` makes.
    specializes: bool,
}

/// Compiles for one target alone.
fn compile_with(
    strategy: Strategy,
    sources: &mut Sources,
    request: &Request,
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let halfway = optimize(strategy, sources, request)?;
    translate(halfway, strategy, sources, warnings)
}

fn read_with<'a>(
    strategy: Strategy,
    sources: &mut Sources,
    request: &'a Request,
) -> Result<(Specializations<'a>, Schedule<'a>), Vec<Problem>> {
    let mut schedule = Schedule::new(request, strategy.effort);
    schedule.settings.minify = strategy.favours_size;
    schedule.specializes = strategy.specializes;
    Ok((read(sources, request, &mut schedule)?, schedule))
}

/// Checks and reflects a program whose stages are embedded as they were written.
fn check(
    strategy: Strategy,
    sources: &mut Sources,
    request: &Request,
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let (mut program, _) = read_with(strategy, sources, request)?;
    *warnings = std::mem::take(&mut program.warnings);
    let mut output = Output {
        reflection: summary::reflection(&program),
        shaders: print::author_texts(sources, request)?,
        ..Output::default()
    };
    output.report.usually = specialized::report(&program);
    warnings::sift(warnings, &program, sources);
    Ok(output)
}

/// The first half of a compilation.
fn optimize<'a>(
    strategy: Strategy,
    sources: &mut Sources,
    request: &'a Request,
) -> Result<Halfway<'a>, Vec<Problem>> {
    let (mut program, mut schedule) = read_with(strategy, sources, request)?;
    let operations = summary::operations(&program);
    let (boundaries, unoptimized) = (program.boundaries(), unoptimized_stages(&program));
    Ok(Halfway {
        optimized: schedule.optimize(&mut program.modules, &boundaries, &unoptimized),
        program,
        schedule,
        operations,
    })
}

/// The second half. If the program does not fit its target, this starts again with another strategy.
fn translate(
    halfway: Halfway,
    mut strategy: Strategy,
    sources: &mut Sources,
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let (mut program, mut schedule) = (halfway.program, halfway.schedule);
    let (request, effort) = (program.request, strategy.effort);
    let (mut output, options) = (Output::default(), request.options);
    // An earlier try may have left the same warnings.
    *warnings = std::mem::take(&mut program.warnings);

    let (boundaries, unoptimized) = (program.boundaries(), unoptimized_stages(&program));
    let mut operations = Vec::new();
    let finished = (halfway.optimized)
        .and_then(|optimized| schedule.finish(&mut program.modules, &boundaries, optimized));
    let legalized = finished.and_then(|linked| {
        // The application sees the program as it is before the back end reshapes it.
        operations = (halfway.operations)
            .into_iter()
            .zip(summary::operations(&program))
            .collect();
        output.reflection = summary::reflection(&program);
        #[cfg(feature = "pipeline")]
        encode::reflect_pipeline(&program, &mut output).map_err(|problem| {
            super::passes::Problems {
                errors: vec![problem],
                ..Default::default()
            }
        })?;
        schedule
            .legalize(&mut program.modules, &boundaries)
            .map(|()| linked)
    });
    let linked = match legalized {
        Ok(linked) => linked,
        Err(_) if effort == Effort::Least && !unoptimized.is_empty() => {
            strategy.effort = Effort::Full;
            return compile_with(strategy, sources, request, warnings);
        }
        // Inlining and unrolling can remove what the target lacks. Whether a program translates
        // must not depend on `minify`, which does less of both.
        Err(_) if strategy.favours_size && request.target.is_some() => {
            strategy.favours_size = false;
            return compile_with(strategy, sources, request, warnings);
        }
        Err(problems) => {
            let explained = refusals::explain(&program, &problems.refusals);
            return Err([explained, problems.errors].concat());
        }
    };
    step::enter("emit");
    output.shaders = match (request.platform(), &mut output.pipeline) {
        #[cfg(feature = "spirv")]
        (Some(Platform::Vulkan(_)), Some(pipeline)) => {
            encode::spirv(sources, &program, pipeline).map_err(|problem| vec![problem])?
        }
        #[cfg(feature = "wgsl")]
        (Some(Platform::Wgsl), Some(pipeline)) => {
            encode::wgsl(&program, pipeline).map_err(|problem| vec![problem])?
        }
        _ => {
            let as_written = if effort == Effort::None {
                &unoptimized[..]
            } else {
                &[]
            };
            print::stages(
                sources,
                &program,
                &schedule.hints,
                as_written,
                &mut output.reflection.duties,
            )?
        }
    };
    request.check_conditions()?;

    output.ir = schedule.dumps;
    output.report = summary::report(sources, &program, &output, operations, linked.removed);
    output.report.interfaces = linked.interfaces;
    output.report.usually = specialized::report(&program);
    if strategy.specializes {
        output.specialized = Some(specialized::describe(&program, output.shaders.clone()));
    }
    warnings.extend(comments::missing(&output.shaders, &options.keep_comments));
    warnings.extend(linked.warnings);
    for id in program.modules.handles() {
        warnings.extend_from_slice(&program.modules.artifacts(id).warnings);
    }
    warnings::sift(warnings, &program, sources);
    Ok(output)
}

/// All stages if the environment has `SHADEROPT=off`, or else those that have
/// `#pragma optimize(off)`.
fn unoptimized_stages(program: &Specializations) -> Vec<Stage> {
    if program.request.options.mode == Mode::Check {
        return Stage::ALL.to_vec();
    }
    let modules = program.modules.iter().map(|(_, module)| module);
    let unoptimized = modules.filter(|module| module.has_directive(DirectiveKind::OptimizeOff));
    unoptimized.map(|module| module.target.stage).collect()
}
