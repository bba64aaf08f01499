//! A headless OpenGL or OpenGL ES context.

use std::ffi::c_void;
use std::sync::LazyLock;

use glow::HasContext;
use khronos_egl as egl;
use shaderopt_core::{Duty, Stage};

use crate::program::Program;

const PLATFORM_DEVICE: egl::Enum = 0x313F;
const ADVICE: &str = "the `driver` feature needs EGL with a device that draws without a window \
    (on Debian: libegl1, libegl-mesa0 and libgl1-mesa-dri)";

static EGL: LazyLock<egl::DynamicInstance<egl::EGL1_5>> = LazyLock::new(|| {
    // SAFETY: the library found under EGL's name implements EGL.
    unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.expect(ADVICE)
});

/// A GPU where there is one, and otherwise Mesa's software renderer.
fn first_device() -> *mut c_void {
    type Query = extern "system" fn(egl::Int, &mut *mut c_void, &mut egl::Int) -> egl::Boolean;
    let address = EGL.get_proc_address("eglQueryDevicesEXT").expect(ADVICE);
    // SAFETY: this is the function's signature.
    let query = unsafe { std::mem::transmute::<extern "system" fn(), Query>(address) };
    let (mut device, mut count) = (std::ptr::null_mut(), 0);
    query(1, &mut device, &mut count);
    assert!(count == 1, "{ADVICE}");
    device
}

/// A context that is current on this thread, and owns every object made in it.
/// A thread holds one at a time.
pub struct Gpu {
    /// The GL functions.
    pub gl: glow::Context,
    display: egl::Display,
    context: egl::Context,
}

impl Gpu {
    /// An ES 3 context, or a desktop context of the compatibility profile.
    ///
    /// # Panics
    /// If there is no driver.
    pub fn new(es: bool) -> Self {
        if es {
            Self::with(
                egl::OPENGL_ES_API,
                &[egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE],
            )
        } else {
            Self::with(egl::OPENGL_API, &[egl::NONE])
        }
    }

    /// A desktop context of the core profile.
    pub fn core() -> Self {
        let version = [
            egl::CONTEXT_MAJOR_VERSION,
            3,
            egl::CONTEXT_MINOR_VERSION,
            3,
            egl::NONE,
        ];
        Self::with(egl::OPENGL_API, &version)
    }

    /// The context that the driver creates when it is asked for ES 2. Mesa creates ES 3, unless the
    /// process starts with `MESA_GLES_VERSION_OVERRIDE=2.0`.
    pub fn es_2() -> Self {
        Self::with(
            egl::OPENGL_ES_API,
            &[egl::CONTEXT_MAJOR_VERSION, 2, egl::NONE],
        )
    }

    fn with(api: egl::Enum, attributes: &[egl::Int]) -> Self {
        // SAFETY: on the device platform, the native display is a device, and a context needs no
        // config.
        let (display, no_config) = unsafe {
            let display =
                EGL.get_platform_display(PLATFORM_DEVICE, first_device(), &[egl::ATTRIB_NONE]);
            let no_config = egl::Config::from_ptr(std::ptr::null_mut());
            (display.expect(ADVICE), no_config)
        };
        EGL.initialize(display).expect(ADVICE);
        EGL.bind_api(api).expect(ADVICE);
        let context = EGL.create_context(display, no_config, None, attributes);
        let context = context.expect(ADVICE);
        EGL.make_current(display, None, None, Some(context))
            .expect(ADVICE);

        let address = |name: &str| match EGL.get_proc_address(name) {
            Some(function) => function as *const _,
            None => std::ptr::null(),
        };
        // SAFETY: the context is current, and the addresses are its driver's.
        let gl = unsafe { glow::Context::from_loader_function(address) };
        Self {
            gl,
            display,
            context,
        }
    }

    /// The driver's name for the device.
    pub fn renderer(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.gl.get_parameter_string(glow::RENDERER) }
    }

    /// Makes `flat` varyings take their values from the first vertex. glow lacks this call.
    pub fn provoke_first_vertex(&self) {
        let address = EGL.get_proc_address("glProvokingVertex").expect(ADVICE);
        // SAFETY: this is the function's signature.
        let set = unsafe {
            std::mem::transmute::<extern "system" fn(), extern "system" fn(u32)>(address)
        };
        set(glow::FIRST_VERTEX_CONVENTION);
    }

    /// Compiles one stage. The error is the driver's log.
    pub fn compile(&self, stage: Stage, text: &str) -> Result<glow::Shader, String> {
        let gl = &self.gl;
        let kind = match stage {
            Stage::Vertex => glow::VERTEX_SHADER,
            Stage::TessControl => glow::TESS_CONTROL_SHADER,
            Stage::TessEvaluation => glow::TESS_EVALUATION_SHADER,
            Stage::Geometry => glow::GEOMETRY_SHADER,
            Stage::Fragment => glow::FRAGMENT_SHADER,
            _ => glow::COMPUTE_SHADER,
        };
        // SAFETY: the context is current.
        unsafe {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            if gl.get_shader_compile_status(shader) {
                return Ok(shader);
            }
            let log = gl.get_shader_info_log(shader);
            Err(format!("the driver refuses the {stage} stage: {log}"))
        }
    }

    /// Compiles and links, with transform feedback of the outputs in `capture`.
    /// The error is the driver's log.
    pub fn link(&self, program: &Program, capture: &[&str]) -> Result<glow::Program, String> {
        let gl = &self.gl;
        // SAFETY: the context is current.
        unsafe {
            let linked = gl.create_program()?;
            for (stage, text) in &program.stages {
                gl.attach_shader(linked, self.compile(*stage, text)?);
            }
            for duty in &program.duties {
                match duty {
                    Duty::BindAttribute { name, location } => {
                        gl.bind_attrib_location(linked, *location, name)
                    }
                    Duty::BindOutput {
                        name,
                        location,
                        index: 0,
                    } => gl.bind_frag_data_location(linked, *location, name),
                    _ => {}
                }
            }
            gl.transform_feedback_varyings(linked, capture, glow::INTERLEAVED_ATTRIBS);
            gl.link_program(linked);
            if gl.get_program_link_status(linked) {
                return Ok(linked);
            }
            let log = gl.get_program_info_log(linked);
            Err(format!("the driver does not link it: {log}"))
        }
    }

    /// The location, type and array size of each active output of the last stage.
    pub(super) fn outputs(&self, linked: glow::Program) -> Vec<[i32; 3]> {
        // This calls GL directly. glow's wrapper first asks how many values there are, and Mesa
        // answers 0.
        type Query =
            extern "system" fn(u32, u32, u32, i32, &[u32; 3], i32, &mut i32, &mut [i32; 3]);
        let address = EGL
            .get_proc_address("glGetProgramResourceiv")
            .expect(ADVICE);
        // SAFETY: this is the function's signature.
        let query = unsafe { std::mem::transmute::<extern "system" fn(), Query>(address) };
        let properties = [glow::LOCATION, glow::TYPE, glow::ARRAY_SIZE];
        let output = |index| {
            let (mut count, mut values) = (0, [0; 3]);
            query(
                linked.0.get(),
                glow::PROGRAM_OUTPUT,
                index,
                3,
                &properties,
                3,
                &mut count,
                &mut values,
            );
            (count == 3).then_some(values)
        };
        (0..).map_while(output).collect()
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // Ignore errors: a panic here would hide the failure that a test is reporting.
        let _ = EGL.make_current(self.display, None, None, None);
        let _ = EGL.destroy_context(self.display, self.context);
    }
}
