//! Compiles and links a program, and turns the driver's log into an error that a user can act on.

use glow::{Context, HasContext};

use super::attributes::Attributes;
use super::duties::add_first_instance;
use super::request::LinkRequest;
use super::uniforms::Uniforms;
use super::{Error, context, points, state};
use crate::Duty;

/// A linked program, with the state of its uniforms and attributes.
pub struct Linked {
    pub raw: glow::Program,
    pub uniforms: Uniforms,
    pub attributes: Attributes,
    /// The arguments to `glEnable` that the program needs.
    pub capabilities: Vec<u32>,
    /// Whether the next `bind` must check that there is only one draw buffer.
    pub checks_draw_buffers: bool,
}

/// A program that the driver has been asked to link, and may still be working on.
pub struct Started {
    raw: glow::Program,
    stages: Vec<Stage>,
    attributes: Attributes,
    duties: Vec<Duty>,
}

struct Stage {
    kind: u32,
    raw: glow::Shader,
    text: String,
}

impl Started {
    /// Whether [`LinkRequest::finish`] would not wait, or `true` if the driver cannot tell.
    pub fn is_ready(&self, gl: &Context) -> bool {
        // SAFETY: the program exists, and the context has the query.
        !context::links_in_parallel(gl) || unsafe { gl.get_program_completion_status(self.raw) }
    }

    pub fn delete(self, gl: &Context) {
        delete_shaders(gl, self.stages);
        // SAFETY: nothing else has the program.
        unsafe { gl.delete_program(self.raw) };
    }
}

fn delete_shaders(gl: &Context, stages: Vec<Stage>) {
    for stage in stages {
        // SAFETY: this is the last use of the handle. GL keeps the shader while it is attached.
        unsafe { gl.delete_shader(stage.raw) };
    }
}

impl LinkRequest {
    /// Hands the program to the driver. It asks for no result, as that would wait for the compiler.
    pub fn start(
        &self,
        gl: &Context,
        stages: &[(u32, &str)],
        duties: &[Duty],
    ) -> Result<Started, Error> {
        // SAFETY: this takes no arguments.
        let raw = unsafe { gl.create_program() }.map_err(Error::new)?;
        let attributes = Attributes::bind(gl, raw, self, stages);
        let mut started = Started {
            raw,
            stages: Vec::new(),
            attributes,
            duties: duties.to_vec(),
        };
        let attach = |&(kind, text): &(u32, &str)| {
            let (extension, text) = add_first_instance(gl, self, duties, text);
            let text = with_header(&with_header(&text, &self.setup.header), &extension);
            started.stages.push(self.attach(gl, raw, kind, text)?);
            Ok(())
        };
        if let Err(error) = stages
            .iter()
            .try_for_each(attach)
            .and_then(|()| self.bind_outputs(gl, raw))
        {
            started.delete(gl);
            return Err(error);
        }
        if let Some(before_link) = self.setup.before_link {
            before_link(gl, raw);
        }
        // SAFETY: the program exists.
        unsafe { gl.link_program(raw) };
        Ok(started)
    }

    /// Waits for the driver. If there is an error, the program is deleted.
    pub fn finish(&self, gl: &Context, started: Started) -> Result<Linked, Error> {
        let raw = started.raw;
        let uniforms = match self
            .check(gl, &started)
            .and_then(|()| Uniforms::new(gl, raw, self))
        {
            Ok(uniforms) => uniforms,
            Err(error) => {
                started.delete(gl);
                return Err(error);
            }
        };
        delete_shaders(gl, started.stages);
        Ok(Linked {
            raw,
            capabilities: points::capabilities(gl, &started.duties),
            checks_draw_buffers: started.duties.contains(&Duty::BroadcastColor),
            attributes: started.attributes.look_up(gl, raw),
            uniforms,
        })
    }

    /// Fails if the driver has refused a stage or the link.
    fn check(&self, gl: &Context, started: &Started) -> Result<(), Error> {
        // SAFETY: the program and its shaders exist.
        unsafe {
            if gl.get_program_link_status(started.raw) {
                return Ok(());
            }
            let mut stages = started.stages.iter();
            if let Some(stage) = stages.find(|stage| !gl.get_shader_compile_status(stage.raw)) {
                let log = gl.get_shader_info_log(stage.raw);
                return Err(self.refusal(gl, stage.kind, &stage.text, &log));
            }
            let log = gl.get_program_info_log(started.raw);
            let error = Error::new(format!("the driver does not link {self}"));
            Err(error.with(log.trim_end()).on(gl))
        }
    }

    /// Starts to compile one stage, and attaches it to `program`.
    fn attach(
        &self,
        gl: &Context,
        program: glow::Program,
        kind: u32,
        text: String,
    ) -> Result<Stage, Error> {
        // SAFETY: a kind of shader that the context lacks gives an error.
        let raw = unsafe { gl.create_shader(kind) };
        let raw = raw.map_err(|log| self.refusal(gl, kind, &text, &log))?;
        // SAFETY: both objects exist.
        unsafe {
            gl.shader_source(raw, &text);
            gl.compile_shader(raw);
            gl.attach_shader(program, raw);
        }
        Ok(Stage { kind, raw, text })
    }

    fn bind_outputs(&self, gl: &Context, raw: glow::Program) -> Result<(), Error> {
        if !context::binds_outputs(gl) {
            return Ok(());
        }
        for &(name, location, index) in self.variant.plan.outputs {
            if index != 0 {
                let message = format!("glow cannot give the output `{name}` of {self} its `index`");
                return Err(Error::new(message).help("use a target from `330 core` on"));
            }
            // SAFETY: the context has the function, and the program exists.
            unsafe { gl.bind_frag_data_location(raw, location, name) };
        }
        Ok(())
    }

    /// The error for a stage that does not compile. It quotes each line that the driver's `log`
    /// names.
    fn refusal(&self, gl: &Context, kind: u32, text: &str, log: &str) -> Error {
        let stage = stage_name(kind);
        let missing = self.missing_extension(gl, text, log);
        let mut error = Error::new(match &missing {
            Some((name, _)) if context::has_extension(gl, name) => {
                format!("the {stage} stage of {self} needs `{name}`, which is not enabled")
            }
            Some((name, _)) => {
                format!("the {stage} stage of {self} needs `{name}`, which the context lacks")
            }
            None => format!("the driver refuses the {stage} stage of {self}"),
        });
        for complaint in log.lines().filter(|line| !line.trim().is_empty()) {
            error = error.with(complaint);
            if let Some((number, line)) = line_in(text, complaint) {
                error = error.with(format_args!("{number:>5} | {line}"));
            }
        }
        let is_es_100 = self
            .variant
            .target
            .is_some_and(|target| target.number == 100);
        let error = error.on(gl);
        match missing {
            Some((name, Some(in_webgl))) if context::has_extension(gl, name) => {
                error.help(format!("call `getExtension({in_webgl:?})` on the WebGL context first"))
            }
            Some(_) if is_es_100 && !context::is_es_2(gl) => error
                .note("WebGL 2 and ES 3 need not offer the extensions of GLSL ES 1.00, as 3.00 has their features built in")
                .help("add `300 es` to `target`, and this context will use that"),
            _ => error,
        }
    }

    /// The missing extension that has probably made `text` fail to compile. If a
    /// `Duty::EnableExtension` asks for it, the result also has the name that the duty uses.
    ///
    /// The `log` need not mention an extension that the translation relies on. In WebGL, one that
    /// the context offers is still missing until the application has enabled it.
    fn missing_extension<'a>(
        &self,
        gl: &Context,
        text: &'a str,
        log: &str,
    ) -> Option<(&'a str, Option<&'static str>)> {
        extensions(text).find_map(|in_glsl| {
            let duty = self.variant.duties.iter().find_map(|duty| match *duty {
                Duty::EnableExtension { name } if context::is_same_extension(name, in_glsl) => {
                    Some(name)
                }
                _ => None,
            });
            let is_missing = if context::has_extension(gl, in_glsl) {
                context::IS_WEB && log.contains(in_glsl)
            } else {
                duty.is_some() || log.contains(in_glsl)
            };
            is_missing.then_some((in_glsl, duty))
        })
    }
}

impl Linked {
    pub fn delete(self, gl: &Context) {
        // GL may give the same names to new objects.
        state::forget();
        self.uniforms.delete(gl);
        // SAFETY: this is the last use of the program.
        unsafe { gl.delete_program(self.raw) };
    }
}

/// `text` with `header` inserted after its `#version` line, or at the start if it has none.
fn with_header(text: &str, header: &str) -> String {
    if header.is_empty() {
        return text.to_owned();
    }
    let is_version = |line: &str| directive(line, "version").is_some();
    let lines = || text.split_inclusive('\n');
    let before = lines().position(is_version).map_or(0, |at| at + 1);
    let (first, rest) = text.split_at(lines().take(before).map(str::len).sum());
    format!("{first}{}\n{rest}", header.trim_end())
}

/// The names in the `#extension` lines of `text`.
fn extensions(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter_map(|line| directive(line, "extension"));
    lines.filter_map(|line| Some(line.split_once(':')?.0.trim()))
}

/// The rest of `line`, if it starts with the directive `#name`.
fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let after_sign = line.trim_start().strip_prefix('#')?;
    after_sign.trim_start().strip_prefix(name)
}

/// The number and text of the line that a message in the driver's log refers to.
///
/// Mesa writes line 12 as `0:12(3):`, NVIDIA as `0(12) :`, and other drivers as `ERROR: 0:12:`. If
/// `text` has a `#line` directive, those numbers no longer count its lines, so none is returned.
fn line_in<'a>(text: &'a str, complaint: &str) -> Option<(usize, &'a str)> {
    if text.lines().any(|line| directive(line, "line").is_some()) {
        return None;
    }
    let numbers = complaint.split(|c: char| !c.is_ascii_digit());
    let mut numbers = numbers.filter_map(|digits| digits.parse::<usize>().ok());
    let (0, number) = (numbers.next()?, numbers.next()?) else {
        return None;
    };
    Some((number, text.lines().nth(number.checked_sub(1)?)?))
}

fn stage_name(kind: u32) -> &'static str {
    match kind {
        glow::VERTEX_SHADER => "vertex",
        glow::TESS_CONTROL_SHADER => "tessellation control",
        glow::TESS_EVALUATION_SHADER => "tessellation evaluation",
        glow::GEOMETRY_SHADER => "geometry",
        glow::FRAGMENT_SHADER => "fragment",
        _ => "compute",
    }
}
