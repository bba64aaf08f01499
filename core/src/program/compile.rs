//! The steps of one compilation, in order.

use super::checks::refusals;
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
use crate::source::{Reader, Sources};
use crate::{Mode, Options, Output, Source};

/// Gives everything in the output but its files and warnings.
pub fn compile(
    sources: &mut Sources,
    inputs: &[Source],
    options: &Options,
    reader: Option<Reader>,
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let request = Request::new(sources, inputs, options, reader)?;
    if options.mode == Mode::Verbatim {
        return Ok(Output {
            shaders: print::author_texts(sources, &request)?,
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
    let mut output = compile_with(general, sources, &request, warnings)?;
    // The warnings of the second program would be about constants that the author has not written.
    specialized::add(&mut output, options.mode == Mode::Optimize, || {
        let second = Strategy {
            specializes: true,
            ..general
        };
        compile_with(second, sources, &request, &mut Vec::new())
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

fn compile_with(
    mut strategy: Strategy,
    sources: &mut Sources,
    request: &Request,
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let effort = strategy.effort;
    let (mut output, options) = (Output::default(), request.options);

    let mut schedule = Schedule::new(request, effort);
    schedule.settings.minify = strategy.favours_size;
    schedule.specializes = strategy.specializes;
    let mut program = read(sources, request, &mut schedule)?;
    // An earlier try may have left the same warnings.
    *warnings = std::mem::take(&mut program.warnings);
    if options.mode == Mode::Check && effort == Effort::None {
        output.reflection = summary::reflection(&program);
        output.shaders = print::author_texts(sources, request)?;
        output.report.usually = specialized::report(&program);
        warnings::sift(warnings, &program, sources);
        return Ok(output);
    }

    let before = summary::operations(&program);
    let unoptimized = unoptimized_stages(&program);
    let boundaries = program.boundaries();
    let mut operations = Vec::new();
    let optimized = schedule.optimize(&mut program.modules, &boundaries, &unoptimized);
    let legalized = optimized.and_then(|linked| {
        // The application sees the program as it is before the back end reshapes it.
        operations = before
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
    output.shaders = match (request.target, &mut output.pipeline) {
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
