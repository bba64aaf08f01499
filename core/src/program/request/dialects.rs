//! Chooses the versions in which a program is read.

use super::Request;
use crate::conditions::{Choices, Condition, Conditions, Unknown};
use crate::diagnostic::Problem;
use crate::language::{Api, TrackedPlatform, Version};
use crate::source::{Sources, Span};
use crate::syntax::find_version;

/// A *dialect* is one choice of version for each stage. There are several if the application
/// prepends `#version`, or if the source has none and may be either GLSL 1.10 or ES 1.00.
#[derive(Clone)]
pub struct Dialects {
    /// For each dialect, the version of each stage.
    pub versions: Vec<Vec<Version>>,
    /// The version that the source or the options state for each stage.
    pub stated: Vec<Option<Version>>,
    /// Whether neither the source nor the options state a version. It is then no error if a dialect
    /// does not fit.
    pub are_guessed: bool,
}

impl Dialects {
    pub fn new(sources: &Sources, request: &Request) -> Result<Dialects, Problem> {
        let count = request.stages.len();
        let chosen = &request.versions;
        let mut written = Vec::new();
        for input in request.stages.iter().filter(|_| chosen.is_empty()) {
            written.push(find_version(sources, &input.files)?);
        }
        let lines: Vec<(Version, Span)> = written.iter().flatten().copied().collect();
        let (versions, stated) = if let Some(&first) = chosen.first() {
            let versions = chosen.iter().map(|&version| vec![version; count]);
            (versions.collect(), vec![Some(first); count])
        } else if let Some((first, _)) = lines.first() {
            let implied = if first.is_es() && request.is_linked() {
                Version::ES_100
            } else {
                Version::GLSL_110
            };
            let versions = written
                .iter()
                .map(|line| line.map_or(implied, |(version, _)| version));
            let stated = written.iter().map(|line| line.map(|(version, _)| version));
            (vec![versions.collect()], stated.collect())
        } else {
            let mut both = [Version::GLSL_110, Version::ES_100];
            let is_es = |target: &TrackedPlatform| target.ask(|it| it.version().is_es());
            if request.dialect() == Api::OpenGl && request.target.as_ref().is_some_and(is_es) {
                both.reverse();
            }
            (
                both.map(|version| vec![version; count]).to_vec(),
                vec![None; count],
            )
        };
        if request.is_linked() && chosen.is_empty() && request.api() == Api::OpenGl {
            check_agreement(request, &versions[0], &written)?;
        }
        let are_guessed = chosen.is_empty() && lines.is_empty();
        Ok(Dialects {
            versions,
            stated,
            are_guessed,
        })
    }

    /// The condition that the application chooses this dialect. If there are several dialects, all
    /// stages in each have the same version.
    pub fn condition(&self, dialect: usize, conditions: &Conditions) -> Condition {
        let versions = self.versions.iter().map(|dialect| dialect[0]).collect();
        conditions.is(&Unknown::Version(versions), Choices::one(dialect))
    }

    /// Each dialect as a list of its own, the preferred one first.
    pub fn singly(&self) -> impl Iterator<Item = Dialects> {
        self.versions.iter().map(|versions| Dialects {
            versions: vec![versions.clone()],
            stated: self.stated.clone(),
            are_guessed: self.are_guessed,
        })
    }
}

/// Desktop stages may differ in version, and ES stages may not.
fn check_agreement(
    request: &Request,
    versions: &[Version],
    written: &[Option<(Version, Span)>],
) -> Result<(), Problem> {
    let first = versions[0];
    let conflicts = |other: &Version| *other != first && (first.is_es() || other.is_es());
    let Some(other) = versions.iter().position(conflicts) else {
        return Ok(());
    };
    let describe = |index: usize| {
        format!(
            "the {} stage is {}",
            request.stages[index].stage,
            versions[index].title()
        )
    };
    let span = |index: usize| written[index].map_or(Span::NONE, |(_, span)| span);
    Err(
        Problem::error(format!("{}, but {}", describe(other), describe(0)))
            .at(span(other))
            .at(span(0))
            .note("in GLSL ES, all stages of a program have the same version"),
    )
}
