//! Turns sources into checked modules: every specialization of every stage, and the pairs of them
//! that can be linked at run time.

use crate::program::request::Request;
use crate::program::request::dialects::Dialects;
use pairing::Pair;
mod constants;
mod failures;
mod link_forks;
pub mod pairing;
pub mod specializations;

use crate::program::passes::Schedule;
use specializations::Specializations;

use crate::diagnostic::{Problem, step};
use crate::source::Sources;

/// A translation is one text for one version. So if the source does not state its version, the
/// first dialect in which it compiles is used.
pub fn read(
    sources: &mut Sources,
    request: &Request,
    dialects: &Dialects,
    schedule: &mut Schedule,
    warnings: &mut Vec<Problem>,
) -> Result<(Specializations, Vec<Pair>), Vec<Problem>> {
    if request.target.is_none() || !dialects.are_guessed || !request.is_linked() {
        return check(sources, request, dialects, schedule, warnings);
    }
    let mut first_errors = None;
    for dialect in dialects.singly() {
        let mut own_warnings = Vec::new();
        match check(sources, request, &dialect, schedule, &mut own_warnings) {
            Ok(checked) => {
                warnings.extend(own_warnings);
                return Ok(checked);
            }
            Err(errors) => _ = first_errors.get_or_insert(errors),
        }
    }
    // None fits. Checking all dialects together gives the errors of the one that the author most
    // likely meant.
    let likeliest = check(sources, request, dialects, schedule, warnings).err();
    Err(likeliest.or(first_errors).unwrap_or_default())
}

/// Compiles every specialization of every stage, and matches the stages with each other. Fails
/// unless some configuration works.
fn check(
    sources: &mut Sources,
    request: &Request,
    dialects: &Dialects,
    schedule: &mut Schedule,
    warnings: &mut Vec<Problem>,
) -> Result<(Specializations, Vec<Pair>), Vec<Problem>> {
    let mut specializations = explore(sources, request, dialects, schedule)?;
    let mut errors = failures::errors(request, &specializations, dialects);
    let mut pairs = Vec::new();
    let mut uncertain = Vec::new();
    if errors.is_empty() && request.is_linked() {
        step::enter("link");
        pairing::unify_sizes(request, &mut specializations);
        errors = pairing::check_uniforms(request, &specializations, &mut uncertain);
        pairs = pairing::pair_up(request, &mut specializations);
        errors.splice(..0, failures::errors(request, &specializations, dialects));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    specializations.drop_unused_modules();
    errors = schedule.configure(&mut specializations.modules);
    let found =
        (specializations.all.iter()).flat_map(|specialization| &specialization.declared.constants);
    errors.extend(constants::missing(found, &request.options.constants));
    warnings.extend(uncertain.into_iter().filter(|_| !dialects.are_guessed));
    warnings.extend(failures::untested(sources, request, &specializations));
    for problem in failures::of_specializations(request, &specializations, dialects) {
        let list = if problem.is_error() {
            &mut errors
        } else {
            &mut *warnings
        };
        list.push(problem);
    }
    if errors.is_empty() {
        Ok((specializations, pairs))
    } else {
        Err(errors)
    }
}

fn explore(
    sources: &mut Sources,
    request: &Request,
    dialects: &Dialects,
    schedule: &mut Schedule,
) -> Result<Specializations, Vec<Problem>> {
    let (mut specializations, mut has_working_dialect) = (Specializations::default(), false);
    for (dialect, versions) in dialects.versions.iter().enumerate() {
        let mut works = true;
        // The fragment stage goes first, as it is the most likely to rule a guessed dialect out.
        for (input, &version) in request.stages.iter().zip(versions).rev() {
            let is_translated_alone = request.target.is_some() && !request.is_linked();
            if is_translated_alone
                && specializations
                    .of(input.stage)
                    .any(|earlier| earlier.result.is_ok())
            {
                continue;
            }
            let configurations = dialects.condition(dialect, &request.conditions);
            works &= specializations.explore(
                sources,
                request,
                input,
                (dialect, version),
                configurations,
            )?;
            if !works && has_working_dialect && dialects.are_guessed && request.is_linked() {
                break;
            }
        }
        has_working_dialect |= works;
    }
    pairing::check_count(request, &specializations)?;
    link_forks::resolve(sources, request, &mut specializations)?;
    pairing::check_count(request, &specializations)?;
    let refusals = schedule.read(&mut specializations.modules);
    specializations.declare(&refusals);
    Ok(specializations)
}

/// The unoptimized stages of a valid program, if each has just one specialization in its first
/// dialect.
#[cfg(feature = "testing")]
pub fn lowered(
    inputs: &[crate::Source],
    options: &crate::Options,
) -> Option<Vec<crate::ir::Module>> {
    let sources = &mut Sources::new();
    let request = Request::new(sources, inputs, options).ok()?;
    let dialects = Dialects::new(sources, &request).ok()?;
    let schedule = &mut Schedule::new(&request, super::passes::Effort::Full);
    let (specializations, _) =
        read(sources, &request, &dialects, schedule, &mut Vec::new()).ok()?;
    let module = |input: &crate::program::request::StageInput| {
        let dialect = specializations
            .of(input.stage)
            .find(|a| a.result.is_ok())?
            .dialect;
        let mut texts_by_set = specializations
            .of(input.stage)
            .filter(|a| a.dialect == dialect);
        let only = texts_by_set
            .next()
            .filter(|_| texts_by_set.next().is_none())?;
        Some(specializations.modules[only.module()?].clone()).filter(|module| !module.has_open_arms)
    };
    request.stages.iter().map(module).collect()
}
