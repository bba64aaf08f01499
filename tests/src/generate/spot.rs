//! Adds `mediump` arithmetic on a varying that fits 16 bits on the screen, but overflows at a
//! vertex far off the screen. Moving it to the vertex stage would be wrong. Random arithmetic
//! rarely has this property.

use super::Writer;
use shaderopt_core::Stage;

impl Writer {
    fn has_spot(&self) -> bool {
        // If a target ignores `mediump`, this arithmetic may move and round differently. So a
        // program that must be exact does not get it.
        let is_es = ["100", "300 es"].contains(&self.recipe.version);
        is_es && !self.recipe.is_drawn && !self.recipe.integers_only
    }

    pub(super) fn declare_spot(&mut self, stage: Stage) {
        let keyword = match stage {
            _ if self.is_old() => "varying",
            Stage::Vertex => "out",
            _ => "in",
        };
        if self.has_spot() {
            self.needed_line(format!("{keyword} vec2 spot;"));
        }
    }

    pub(super) fn write_spot(&mut self) {
        if self.has_spot() {
            self.needed_line("spot = position.xy / 64.0;");
        }
    }

    pub(super) fn show_spot(&mut self, color: &str) {
        if self.has_spot() {
            self.line("mediump vec2 near_spot = spot;");
            self.line(format!("{color}.xy += near_spot * 6.0 + 0.5;"));
        }
    }
}
