//! Runs a program and reads back what it produced.

use glow::HasContext;
use shaderopt_core::Stage;

use super::Gpu;
use super::inputs::{Inputs, shape};
use super::values::{STORAGE_BYTES, VERTICES};
use crate::program::Program;

/// The width and height of the picture.
pub const SIZE: usize = 16;
/// What each channel holds where nothing was drawn.
pub const BACKGROUND: f32 = -7.0;
pub(super) const TARGETS: u32 = 4;
pub(super) const STORAGE_BUFFERS: u32 = 4;
const FEEDBACK_BYTES: usize = 1 << 15;

/// The results of one run of a program.
#[derive(Debug, Default)]
pub struct Observation {
    /// The channels of every colour target in turn.
    pub pixels: Vec<f32>,
    /// What transform feedback captured, or a compute stage's storage buffers. An integer is stored
    /// as the float with the same bits.
    pub buffers: Vec<f32>,
}

// SAFETY, for the whole block: the context is current, and every slice is as long as GL writes.
impl Gpu {
    /// Links `program` and runs it once for each seed, capturing the outputs in `capture`.
    pub fn observe(
        &self,
        program: &Program,
        capture: &[&str],
        seeds: u64,
    ) -> Result<Vec<Observation>, String> {
        let linked = self.link(program, capture)?;
        self.observe_linked(program, linked, !capture.is_empty(), seeds, &mut |inputs| {
            inputs.bind()
        })
    }

    /// Chooses the winding of the triangles that face the front.
    pub fn set_front_face(&self, is_clockwise: bool) {
        let winding = if is_clockwise { glow::CW } else { glow::CCW };
        unsafe { self.gl.front_face(winding) };
    }

    /// `bind` may put another program in the place of `linked`, for one seed.
    pub(super) fn observe_linked(
        &self,
        program: &Program,
        linked: glow::Program,
        captures: bool,
        seeds: u64,
        bind: &mut dyn FnMut(&mut Inputs),
    ) -> Result<Vec<Observation>, String> {
        let mut observations = Vec::new();
        for seed in 0..seeds {
            let mut inputs = Inputs {
                gl: &self.gl,
                program: linked,
                duties: &program.duties,
                precomputed: &program.precomputed,
                seed,
            };
            bind(&mut inputs);
            let storage: Vec<_> = (0..STORAGE_BUFFERS)
                .map(|binding| inputs.bind_storage(binding))
                .collect();
            observations.push(if program.text(Stage::Compute).is_some() {
                self.dispatch(&storage)
            } else {
                self.draw(program, inputs.program, captures)?
            });
        }
        Ok(observations)
    }

    /// Links `program`, gives it inputs and a picture of `size` by `size` pixels, and returns a
    /// function that draws one frame and waits for it.
    pub fn frame(
        &self,
        program: &Program,
        size: i32,
    ) -> Result<impl Fn() -> Result<(), String> + use<'_>, String> {
        let linked = self.link(program, &[])?;
        let inputs = Inputs {
            gl: &self.gl,
            program: linked,
            duties: &program.duties,
            precomputed: &program.precomputed,
            seed: 0,
        };
        inputs.bind();
        self.bind_targets(size);
        let primitive = self.primitive(program, linked);
        Ok(move || {
            self.draw_arrays(primitive)?;
            unsafe { self.gl.finish() };
            Ok(())
        })
    }

    fn primitive(&self, program: &Program, linked: glow::Program) -> u32 {
        if program.text(Stage::TessEvaluation).is_some() {
            glow::PATCHES
        } else if program.text(Stage::Geometry).is_some() {
            unsafe {
                self.gl
                    .get_program_parameter_i32(linked, glow::GEOMETRY_INPUT_TYPE)
                    as u32
            }
        } else {
            glow::TRIANGLES
        }
    }

    fn dispatch(&self, storage: &[glow::Buffer]) -> Observation {
        let mut observation = Observation::default();
        unsafe {
            self.gl.dispatch_compute(1, 1, 1);
            self.gl.memory_barrier(glow::ALL_BARRIER_BITS);
        }
        for &buffer in storage {
            observation
                .buffers
                .extend(self.read_buffer(buffer, STORAGE_BYTES));
        }
        observation
    }

    fn draw(
        &self,
        program: &Program,
        linked: glow::Program,
        capture: bool,
    ) -> Result<Observation, String> {
        let primitive = self.primitive(program, linked);
        self.bind_targets(SIZE as i32);
        let buffers = if capture {
            self.draw_captured(primitive)?
        } else {
            self.draw_arrays(primitive)?;
            Vec::new()
        };
        let mut pixels = Vec::new();
        let fragment = program.text(Stage::Fragment).unwrap_or_default();
        let broadcasts = fragment.contains("_draw_buffers") && fragment.contains("gl_FragColor");
        for (target, mut channels) in self.declared_channels(linked).into_iter().enumerate() {
            // The driver does not list the elements of `gl_FragData` among the outputs.
            if broadcasts || fragment.contains(&format!("gl_FragData[{target}]")) {
                channels = 4;
            }
            for pixel in self.read_target(target as u32).chunks_mut(4) {
                pixel[channels..].fill(BACKGROUND);
                pixels.extend_from_slice(pixel);
            }
        }
        Ok(Observation { pixels, buffers })
    }

    /// How many channels of each render target the program has an output for. The other channels
    /// are undefined.
    fn declared_channels(&self, linked: glow::Program) -> [usize; TARGETS as usize] {
        let mut channels = [0; TARGETS as usize];
        for [location, ty, length] in self.outputs(linked) {
            let rows = shape(ty as u32).map_or(0, |shape| shape.rows);
            match usize::try_from(location) {
                Ok(first) => channels
                    .iter_mut()
                    .skip(first)
                    .take(length as usize)
                    .for_each(|count| *count = rows),
                // `gl_FragColor` or `gl_FragData`.
                Err(_) if rows == 4 => channels[0] = rows,
                Err(_) => {}
            }
        }
        channels
    }

    fn draw_arrays(&self, primitive: u32) -> Result<(), String> {
        unsafe {
            while self.gl.get_error() != glow::NO_ERROR {}
            self.gl.draw_arrays(primitive, 0, VERTICES as i32);
            match self.gl.get_error() {
                glow::NO_ERROR => Ok(()),
                error => Err(format!("drawing failed with GL error {error:#x}")),
            }
        }
    }

    fn draw_captured(&self, primitive: u32) -> Result<Vec<f32>, String> {
        let (gl, target) = (&self.gl, glow::TRANSFORM_FEEDBACK_BUFFER);
        let buffer = unsafe { gl.create_buffer()? };
        unsafe {
            gl.bind_buffer_base(target, 0, Some(buffer));
            gl.buffer_data_u8_slice(target, &[0; FEEDBACK_BYTES], glow::STREAM_READ);
        }
        // GL refuses to draw unless this mode matches the primitives of the last stage, so try
        // each.
        let mut drawn = Ok(());
        for mode in [glow::TRIANGLES, glow::LINES, glow::POINTS] {
            unsafe { gl.begin_transform_feedback(mode) };
            drawn = self.draw_arrays(primitive);
            unsafe { gl.end_transform_feedback() };
            if drawn.is_ok() {
                break;
            }
        }
        drawn.map(|()| self.read_buffer(buffer, FEEDBACK_BYTES))
    }

    fn bind_targets(&self, size: i32) {
        let gl = &self.gl;
        let attachments: Vec<u32> = (0..TARGETS).map(|n| glow::COLOR_ATTACHMENT0 + n).collect();
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            for &attachment in &attachments {
                let image = gl.create_renderbuffer().ok();
                gl.bind_renderbuffer(glow::RENDERBUFFER, image);
                gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA32F, size, size);
                gl.framebuffer_renderbuffer(
                    glow::FRAMEBUFFER,
                    attachment,
                    glow::RENDERBUFFER,
                    image,
                );
            }
            gl.draw_buffers(&attachments);
            gl.viewport(0, 0, size, size);
            for target in 0..TARGETS {
                gl.clear_buffer_f32_slice(glow::COLOR, target, &[BACKGROUND; 4]);
            }
        }
    }

    fn read_target(&self, target: u32) -> Vec<f32> {
        let (mut bytes, size) = (vec![0; 16 * SIZE * SIZE], SIZE as i32);
        unsafe {
            self.gl.read_buffer(glow::COLOR_ATTACHMENT0 + target);
            let into = glow::PixelPackData::Slice(Some(&mut bytes));
            self.gl
                .read_pixels(0, 0, size, size, glow::RGBA, glow::FLOAT, into);
        }
        floats(&bytes)
    }

    fn read_buffer(&self, buffer: glow::Buffer, length: usize) -> Vec<f32> {
        let (gl, target) = (&self.gl, glow::COPY_READ_BUFFER);
        unsafe {
            gl.bind_buffer(target, Some(buffer));
            let mapped = gl.map_buffer_range(target, 0, length as i32, glow::MAP_READ_BIT);
            assert!(!mapped.is_null(), "the driver does not map a buffer");
            let values = floats(std::slice::from_raw_parts(mapped, length));
            gl.unmap_buffer(target);
            values
        }
    }
}

pub(super) fn floats(bytes: &[u8]) -> Vec<f32> {
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(f32::from_ne_bytes).collect()
}
