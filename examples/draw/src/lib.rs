//! What the examples have in place of a window.
#![cfg(feature = "driver")]

use std::fs::File;

use glow::HasContext;
use khronos_egl as egl;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const WIDTH: i32 = 600;
pub const HEIGHT: i32 = 400;

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

/// An OpenGL context that is current on this thread, and draws into a picture.
pub struct Canvas {
    pub gl: glow::Context,
    /// Keeps the driver loaded.
    _egl: egl::DynamicInstance<egl::EGL1_5>,
}

impl Canvas {
    pub fn new() -> Result<Canvas> {
        // SAFETY: the surfaceless platform takes no native display, and its contexts no config.
        // The functions are loaded and called once the context is current.
        unsafe {
            let egl = egl::DynamicInstance::<egl::EGL1_5>::load_required()?;
            let none = [egl::ATTRIB_NONE];
            let display =
                egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &none)?;
            egl.initialize(display)?;
            egl.bind_api(egl::OPENGL_API)?;
            let no_config = egl::Config::from_ptr(std::ptr::null_mut());
            let context = egl.create_context(display, no_config, None, &[egl::NONE])?;
            egl.make_current(display, None, None, Some(context))?;
            let gl = glow::Context::from_loader_function(|name| {
                egl.get_proc_address(name)
                    .map_or(std::ptr::null(), |f| f as *const _)
            });

            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer()?));
            for (attachment, format) in [
                (glow::COLOR_ATTACHMENT0, glow::RGBA8),
                (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24),
            ] {
                let buffer = Some(gl.create_renderbuffer()?);
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, WIDTH, HEIGHT);
                gl.framebuffer_renderbuffer(
                    glow::FRAMEBUFFER,
                    attachment,
                    glow::RENDERBUFFER,
                    buffer,
                );
            }
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            gl.viewport(0, 0, WIDTH, HEIGHT);
            gl.clear_color(0.07, 0.08, 0.11, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            Ok(Canvas { gl, _egl: egl })
        }
    }

    /// Compiles, links and selects a program. It takes a generated `STAGES` as it is.
    pub fn use_program(&self, stages: &[(u32, &str)]) -> Result<glow::Program> {
        let gl = &self.gl;
        // SAFETY: the context is current.
        unsafe {
            let program = gl.create_program()?;
            for &(kind, source) in stages {
                let shader = gl.create_shader(kind)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader).into());
                }
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program).into());
            }
            gl.use_program(Some(program));
            Ok(program)
        }
    }

    /// Feeds the attribute at `location` with `N` floats for each vertex.
    pub fn attribute<const N: usize>(&self, location: u32, vertices: &[[f32; N]]) -> Result<()> {
        let gl = &self.gl;
        let floats = vertices.as_flattened().iter();
        let bytes: Vec<u8> = floats.flat_map(|float| float.to_ne_bytes()).collect();
        // SAFETY: the context is current.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &bytes, glow::STATIC_DRAW);
            gl.vertex_attrib_pointer_f32(location, N as i32, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(location);
        }
        Ok(())
    }

    /// Saves the picture under the name on the command line, or else as `default_name`.
    pub fn save(&self, default_name: &str) -> Result<()> {
        let row = 3 * WIDTH as usize;
        let mut pixels = vec![0; row * HEIGHT as usize];
        // SAFETY: the context is current, and the slice holds the whole picture.
        unsafe {
            let data = glow::PixelPackData::Slice(Some(&mut pixels));
            self.gl
                .read_pixels(0, 0, WIDTH, HEIGHT, glow::RGB, glow::UNSIGNED_BYTE, data);
        }
        let top_down: Vec<&[u8]> = pixels.chunks(row).rev().collect();

        let path = std::env::args().nth(1).unwrap_or(default_name.to_owned());
        let mut encoder = png::Encoder::new(File::create(&path)?, WIDTH as u32, HEIGHT as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()?
            .write_image_data(&top_down.concat())?;
        println!("wrote {path}");
        Ok(())
    }
}
