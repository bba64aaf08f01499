//! What the passes find out about a module, such as warnings and each [`Duty`] of the application.
//! It is kept beside the module, as it is not code.

use crate::diagnostic::Problem;
use crate::ir::{Bits, Module, VariableId};
use crate::language::Name;
use crate::report::{Change, UsualOutcome};
use crate::source::Span;
use crate::{Duty, Precomputed, Reflection, UsualValue};

#[derive(Clone, Debug, Default)]
pub struct Artifacts {
    /// What the application saw of the stage before it was translated.
    pub reflection: Option<Reflection>,
    /// What the application must do because of the translation.
    pub duties: Vec<Duty>,
    /// The set and binding that a Vulkan source gave each resource, before OpenGL's replaced them.
    pub descriptors: Vec<(VariableId, u32, Option<u32>)>,
    /// The warnings of the translation.
    pub warnings: Vec<Problem>,
    /// What the translation has lost that could change the picture unnoticed. Each is an error, unless
    /// the author allows `lost_in_translation`.
    pub losses: Vec<Problem>,
    /// Whether a pragma anywhere in the stage allows that lint.
    pub accepts_losses: bool,
    /// Each feature that was replaced by a polyfill, with the operations that this added.
    pub polyfills: Vec<(String, usize)>,
    /// The new uniforms that the application computes from the author's.
    pub precomputed: Vec<(VariableId, Precomputed)>,
    /// With `precompute_blocks`, the blocks that the generated `Uniforms` has no field for.
    pub unsettable_blocks: Vec<Name>,
    /// The arithmetic on uniforms that `precompute` has left in the shader.
    pub not_precomputed: Vec<Leftover>,
    pub usual: Usual,
    /// The block that holds the loose uniforms, on a target that has none outside blocks.
    pub globals: Option<VariableId>,
    /// Each sampler state that was split off a combined sampler, with the texture that is left.
    #[cfg(feature = "wgsl")]
    pub sampler_states: Vec<(VariableId, VariableId)>,
    /// The outputs that the text must assign, even if all their stores are optimized away.
    pub must_assign: Vec<VariableId>,
    /// The built-in colours that the source writes, each with its number of draw buffers.
    pub colors: Vec<(VariableId, u32)>,
    /// If the stage runs once for each sample, an input whose mention keeps it so.
    pub sample_rate: Option<VariableId>,
}

/// One instruction that `precompute` has left in the shader, although its result is uniform.
#[derive(Clone, Debug)]
pub struct Leftover {
    pub span: Span,
    pub operations: usize,
    pub reason: &'static str,
}

/// What the option `usually` means for one stage.
#[derive(Clone, Debug, Default)]
pub struct Usual {
    pub parts: Vec<UsualPart>,
    /// For each member of a block that was renamed for OpenGL, its name in the source and its new name.
    pub aliases: Vec<(String, String)>,
    /// Whether a later stage computes `gl_Position`, and may do so from any result of this one.
    pub feeds_later_position: bool,
    /// In the second program, the values that the code relies on.
    pub values: Vec<UsualValue>,
    /// In the second program, what specializing has saved.
    pub operations: Option<Change>,
}

/// A uniform or a part of one, with its usual value.
#[derive(Clone, Debug)]
pub struct UsualPart {
    pub name: String,
    pub variable: VariableId,
    /// The position of each field or element on the way from the variable to the part.
    pub path: Vec<u32>,
    pub bits: Vec<Bits>,
    pub outcome: UsualOutcome,
}

impl Usual {
    /// Records what has become of one use of the parts at these `positions`.
    pub fn note(&mut self, positions: &[usize], outcome: UsualOutcome) {
        for &position in positions {
            let part = &mut self.parts[position];
            part.outcome = part.outcome.max(outcome);
        }
    }
}

impl Artifacts {
    pub fn note_polyfill(&mut self, feature: &str, operations: usize) {
        match self
            .polyfills
            .iter_mut()
            .find(|(known, _)| known == feature)
        {
            Some((_, total)) => *total += operations,
            None => self.polyfills.push((feature.to_owned(), operations)),
        }
    }

    /// How the application computes a uniform, unless the uniform is the author's.
    pub fn precomputed(&self, variable: VariableId) -> Option<&Precomputed> {
        Some(&self.precomputed.iter().find(|(id, _)| *id == variable)?.1)
    }

    /// The lines that follow a dump of the IR.
    pub fn dump(&self, module: &Module) -> String {
        let mut text = String::new();
        if self.reflection.is_some() {
            text += &format!("{} duties\n", self.duties.len());
        }
        for name in &self.unsettable_blocks {
            text += &format!("no field for {name}\n");
        }
        for &variable in &self.must_assign {
            text += &format!("must assign {}\n", module[variable].name);
        }
        for UsualPart { name, bits, .. } in &self.usual.parts {
            text += &format!("usually {name} has the bits {bits:x?}\n");
        }
        for &(variable, count) in &self.colors {
            text += &format!("{} fills {count} draw buffers\n", module[variable].name);
        }
        if let Some(variable) = self.sample_rate {
            text += &format!("sample rate by {}\n", module[variable].name);
        }
        text
    }
}
