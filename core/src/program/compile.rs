//! The steps of one compilation, in order.

use super::dialects::Dialects;
use super::pairing::{self, Pair};
use super::passes::{Effort, Schedule};
use super::read::read;
use super::request::Request;
use super::specializations::Specializations;
use super::{comments, duties, print, refusals, summary, warnings};
use crate::diagnostic::Problem;
use crate::language::{DirectiveKind, Stage};
use crate::link::{self, Linked};
use crate::source::Sources;
use crate::{Mode, Options, Output, Source};

/// Everything in the output but its files and warnings.
pub fn compile(
    sources: &mut Sources,
    inputs: &[Source],
    options: &Options,
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let request = Request::new(sources, inputs, options)?;
    if options.mode == Mode::Verbatim {
        return Ok(Output {
            shaders: print::author_texts(sources, &request)?,
            ..Output::default()
        });
    }
    if request.suits_author_text() {
        return compile_with(Effort::None, sources, &request, warnings);
    }
    compile_with(Effort::Least, sources, &request, warnings)
}

fn compile_with(
    effort: Effort,
    sources: &mut Sources,
    request: &Request,
    warnings: &mut Vec<Problem>,
) -> Result<Output, Vec<Problem>> {
    let mut output = Output::default();
    let dialects = Dialects::new(sources, request).map_err(|problem| vec![problem])?;
    let (mut specializations, pairs) = read(sources, request, &dialects, warnings)?;
    if request.options.mode == Mode::Check && effort == Effort::None {
        output.reflection = summary::reflection(&specializations);
        output.shaders = print::author_texts(sources, request)?;
        warnings::sift(warnings, &specializations.modules, sources, request.options);
        return Ok(output);
    }

    let operations = summary::operations(&specializations);
    let spared = spared_stages(request, &specializations);
    let mut schedule = Schedule::new(request, &spared, effort);
    let linked = match optimize(request, &mut specializations, &pairs, &mut schedule) {
        Err(_) if effort == Effort::Least && !spared.is_empty() => {
            return compile_with(Effort::Full, sources, request, warnings);
        }
        result => result?,
    };
    duties::check(&specializations.modules)?;
    let operations = operations
        .into_iter()
        .zip(summary::operations(&specializations))
        .collect();
    output.reflection = summary::reflection(&specializations);
    schedule.legalize(&mut specializations.modules);
    output.ir = schedule.dumps;
    for (input, &version) in request.stages.iter().zip(&dialects.printed) {
        let shader = if effort == Effort::None && spared.contains(&input.stage) {
            print::author_text(sources, request, input)?
        } else {
            let duties = &mut output.reflection.duties;
            print::compiled(
                sources,
                request,
                &dialects,
                &specializations,
                (input, version),
                duties,
            )
        };
        output.shaders.push(shader);
    }
    request.check_conditions()?;
    warnings.extend(comments::missing(
        &output.shaders,
        &request.options.keep_comments,
    ));
    output.report = summary::report(
        sources,
        request,
        &specializations,
        &output,
        operations,
        linked.removed,
    );
    output.report.interfaces = linked.interfaces;
    warnings.extend(linked.warnings);
    for (_, module) in specializations.modules.iter() {
        warnings.extend(module.caveats.iter().cloned());
    }
    warnings::sift(warnings, &specializations.modules, sources, request.options);
    Ok(output)
}

/// All stages under `SHADEROPT=off`, or else those with `#pragma optimize(off)` in some outcome.
fn spared_stages(request: &Request, specializations: &Specializations) -> Vec<Stage> {
    if request.options.mode == Mode::Check {
        return Stage::ALL.to_vec();
    }
    let modules = specializations.modules.iter().map(|(_, module)| module);
    let unoptimized = modules.filter(|module| module.has_directive(DirectiveKind::OptimizeOff));
    unoptimized.map(|module| module.target.stage).collect()
}

fn optimize(
    request: &Request,
    specializations: &mut Specializations,
    pairs: &[Pair],
    schedule: &mut Schedule,
) -> Result<Linked, Vec<Problem>> {
    let options = request.options;
    let settings = link::Settings {
        pack: options.pack,
        minify: options.minify,
        strict_math: options.strict_math,
        reserved: &request.host_macros(),
    };
    let boundaries = pairing::boundaries(specializations, pairs);
    let linked = schedule.optimize(&mut specializations.modules, &boundaries, &settings);
    linked.map_err(|refused| refusals::explain(specializations, &refused, &request.conditions))
}
