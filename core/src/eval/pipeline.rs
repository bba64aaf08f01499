//! Runs the stages of a program one after another, so that each reads what the previous one wrote.

use std::rc::Rc;

use super::names::is_legacy_varying;
use super::{Cells, Evaluated, World, evaluate};
use crate::artifacts::Artifacts;
use crate::ir::Module;
use crate::language::Stage;

/// The stages of one program in pipeline order, with the options that decide which of their outputs
/// the application can see.
#[derive(Clone, Default)]
pub struct Pipeline {
    pub stages: Vec<(Module, Rc<Artifacts>)>,
    /// The outputs that the option `keep` names.
    pub kept: Vec<String>,
    pub is_minified: bool,
    pub is_translated: bool,
}

impl Pipeline {
    /// Draws one point of one triangle, or runs one work group, and returns the visible results.
    pub fn run(&self, world: &World) -> Evaluated<Cells> {
        let mut visible = Cells::new();
        let mut world = world.clone();
        for (position, (module, artifacts)) in self.stages.iter().enumerate() {
            world.artifacts = artifacts.clone();
            let stage = module.target.stage;
            let is_visible = |name: &str| self.is_visible(position, name);
            let is_per_vertex = matches!(stage, Stage::Vertex | Stage::TessEvaluation);
            let mut vertices = Vec::new();
            for invocation in 0..if is_per_vertex { 3 } else { 1 } {
                world.invocation = invocation;
                let trace = evaluate(module, &world)?;
                visible.extend(trace.cells(&format!("{stage} {invocation}"), &is_visible));
                vertices.extend(trace.vertices);
            }
            if vertices.is_empty() {
                break;
            }
            world.patch = (stage == Stage::TessControl).then(|| vertices[0].clone());
            world.vertices = vertices;
        }
        Ok(visible)
    }

    /// Runs only the first stage, and returns all of its results.
    pub fn first_stage(&self, world: &World) -> Evaluated<Cells> {
        self.run_first(world, &|_| true)
    }

    /// Runs only the first stage, and returns its `gl_Position`.
    pub fn position(&self, world: &World) -> Evaluated<Cells> {
        self.run_first(world, &|name| name.starts_with("gl_Position"))
    }

    fn run_first(&self, world: &World, is_wanted: &dyn Fn(&str) -> bool) -> Evaluated<Cells> {
        let ((module, artifacts), mut world) = (&self.stages[0], world.clone());
        world.artifacts = artifacts.clone();
        Ok(evaluate(module, &world)?.cells("", is_wanted))
    }

    /// Whether the application or fixed-function hardware can see the output `name` of the stage at
    /// `position`. Any other output matters only through what the next stage computes from it.
    fn is_visible(&self, position: usize, name: &str) -> bool {
        let variable = name.split(['[', '.']).next().unwrap_or(name);
        let stage = |position: usize| Some(self.stages.get(position)?.0.target.stage);
        let is_seen = match stage(position + 1) {
            // A compute stage reports its shared variables as outputs, and `minify` renames those.
            None if stage(position) == Some(Stage::Compute) => !self.is_minified,
            None => true,
            // Translation replaces these built-ins with ordinary varyings.
            Some(Stage::Fragment) if self.is_translated => {
                name.starts_with("gl_") && !is_legacy_varying(name)
            }
            Some(Stage::Fragment) => name.starts_with("gl_"),
            Some(_) => name.starts_with("gl_TessLevel"),
        };
        is_seen || self.kept.iter().any(|kept| kept == variable)
    }
}
