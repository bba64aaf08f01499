//! A second implementation: WebGL 1 and 2 in Chromium, where ANGLE validates and SwiftShader draws.

mod browser;

use shaderopt_core::Stage;

use super::{BACKGROUND, Evidence, SIZE, has_reduced_precision, partner, same};
use crate::program::{Program, version};
use browser::Answer;

/// A program, and the outputs that must behave like it.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The original program. If it lacks a vertex or a fragment stage, that stage is generated.
    pub original: Program,
    /// Its optimized forms.
    pub outputs: Vec<Program>,
    /// Whether `original` is a translation by shaderopt, which the browser must accept.
    pub must_link: bool,
}

/// Whether WebGL has the stages and the version of `program`.
pub fn can_try(program: &Program) -> bool {
    program.stages.iter().all(|(stage, text)| {
        matches!(stage, Stage::Vertex | Stage::Fragment)
            && matches!(version(text), None | Some("100" | "300 es"))
    })
}

/// Checks, for each trial, that the outputs link if the original does, and draw the same.
pub fn compare(trials: &[Trial]) -> Vec<Result<Evidence, String>> {
    let programs: Vec<Program> = trials.iter().flat_map(Trial::programs).collect();
    // A page never frees its GL objects, so the programs are sent in batches.
    let mut answers = programs.chunks(150).flat_map(browser::draw);
    let judge = |trial: &Trial| {
        let of_trial: Vec<Answer> = answers.by_ref().take(1 + trial.outputs.len()).collect();
        trial.judge(&of_trial[0], &of_trial[1..])
    };
    trials.iter().map(judge).collect()
}

impl Trial {
    /// The original and then the outputs, each with both stages.
    fn programs(&self) -> impl Iterator<Item = Program> {
        let partner = match self.original.stages.as_slice() {
            [(Stage::Fragment, text)] => Some((Stage::Vertex, partner::vertex_for(text))),
            [(Stage::Vertex, text)] => Some((Stage::Fragment, partner::fragment_for(text))),
            _ => None,
        };
        let programs = [&self.original].into_iter().chain(&self.outputs);
        programs.map(move |program| Program::new(program.stages.iter().chain(&partner).cloned()))
    }

    fn judge(&self, original: &Answer, outputs: &[Answer]) -> Result<Evidence, String> {
        let expected = match original {
            Ok(pictures) => pictures,
            Err(log) if self.must_link => {
                return Err(format!(
                    "the browser refuses a translation: {log}\n{}",
                    self.original
                ));
            }
            Err(log) => {
                println!("the browser refuses an original: {log:.200}");
                return Ok(Evidence::None);
            }
        };
        let is_coarse = has_reduced_precision(&self.original);
        let tolerance = if is_coarse { 3e-2 } else { 2e-3 };
        for (output, answer) in self.outputs.iter().zip(outputs) {
            let refusal = |log| format!("the browser refuses the output: {log}\n{output}");
            let actual = answer.as_ref().map_err(refusal)?;
            // A change of rounding may move an edge in a picture by a pixel or two.
            let pictures = same(expected, actual, tolerance, 4 * SIZE);
            pictures.map_err(|fault| format!("the picture differs: {fault}\n{output}"))?;
        }
        let is_drawn = expected.iter().any(|&channel| channel != BACKGROUND);
        Ok(if is_drawn {
            Evidence::Drawn
        } else {
            Evidence::Compiled
        })
    }
}
