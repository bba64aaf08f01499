//! Gives attributes their locations, and points them at buffers.

use std::ops::Range;

use glow::{Context, HasContext};

use super::request::LinkRequest;
use super::{Error, context};
use crate::internal::Feeds;
use crate::{Pointer, Scalar, Variable};

/// The attributes of a linked program, in the order of the fields of its `Layout`.
pub struct Attributes(Vec<Attribute>);

struct Attribute {
    variable: &'static Variable,
    /// The first of its locations, or `None` if it has none in this program.
    location: Option<u32>,
    /// The type in which the shader reads it, or `None` if translation has turned it into floats.
    scalar: Option<Scalar>,
}

/// The built-in attributes that may take up the locations of ordinary ones: `gl_Vertex` always has
/// location 0, and some drivers give the others fixed locations too. `ftransform` reads
/// `gl_Vertex`.
const FIXED_FUNCTION: [&str; 6] = [
    "ftransform",
    "gl_Color",
    "gl_FogCoord",
    "gl_Normal",
    "gl_SecondaryColor",
    "gl_Vertex",
];

impl Attributes {
    /// Binds each attribute to the location that the build planned for it. Call this before
    /// linking.
    ///
    /// The plan is given up if it needs more locations than the context has, or if the shader reads
    /// built-in attributes. The driver then chooses the locations that the source does not state.
    pub fn bind(
        gl: &Context,
        program: glow::Program,
        request: &LinkRequest,
        stages: &[(u32, &str)],
    ) -> Self {
        let planned = || {
            request
                .attributes
                .iter()
                .zip(request.variant.plan.attributes)
        };
        // SAFETY: every context answers this.
        let limit = unsafe { gl.get_parameter_i32(glow::MAX_VERTEX_ATTRIBS) } as u32;
        let fits = |variable, first: u32| first.saturating_add(locations(variable)) <= limit;
        let holds = planned().all(|(variable, plan)| fits(variable, plan.location))
            && !stages.iter().any(reads_fixed_function);
        let mut attributes = Vec::new();
        for (variable, plan) in planned() {
            let is_bound = holds || plan.is_stated && fits(variable, plan.location);
            if is_bound {
                // SAFETY: the program exists, and the context has the location.
                unsafe { gl.bind_attrib_location(program, plan.location, variable.name) };
            }
            attributes.push(Attribute {
                variable,
                location: holds.then_some(plan.location),
                scalar: variable.ty.scalar().filter(|_| !plan.is_fed_as_floats),
            });
        }
        Attributes(attributes)
    }

    /// Asks the linked program for the location of each attribute.
    ///
    /// An unused attribute keeps its planned location, since a reload may bring it into use. It
    /// loses that location only if a used attribute has it, which happens when two variants give
    /// one location to different attributes.
    pub fn look_up(mut self, gl: &Context, program: glow::Program) -> Self {
        // SAFETY: the program is linked.
        let found = |attribute: &Attribute| unsafe {
            gl.get_attrib_location(program, attribute.variable.name)
        };
        let taken_by = |attribute: &Attribute| Some(attribute.locations_from(found(attribute)?));
        let used: Vec<u32> = self.0.iter().filter_map(taken_by).flatten().collect();
        for attribute in &mut self.0 {
            let is_free = |&first: &u32| {
                let mut range = attribute.locations_from(first);
                !range.any(|location| used.contains(&location))
            };
            attribute.location = found(attribute).or(attribute.location.filter(is_free));
        }
        self
    }

    /// Tells GL where the data of each attribute is.
    pub fn point(
        &self,
        gl: &Context,
        layout: &impl Feeds,
        buffers: &[glow::Buffer],
    ) -> Result<(), Error> {
        if context::lacks_vertex_array(gl) {
            let error = Error::new("no vertex array is bound, and a core profile needs one");
            return Err(error.help("call `create_vertex_array` and `bind_vertex_array` first"));
        }
        let mut attributes = self.0.iter();
        let mut result = Ok(());
        layout.each(&mut |pointer| {
            if let (Some(attribute), Ok(())) = (attributes.next(), &result) {
                result = attribute.point(gl, pointer, buffers);
            }
        });
        result
    }
}

impl Attribute {
    fn locations_from(&self, first: u32) -> Range<u32> {
        first..first + locations(self.variable)
    }

    fn point(
        &self,
        gl: &Context,
        pointer: Option<Pointer>,
        buffers: &[glow::Buffer],
    ) -> Result<(), Error> {
        let Some(first) = self.location else {
            return Ok(());
        };
        let locations = self.locations_from(first);
        let Some(mut pointer) = pointer else {
            // SAFETY: the context has these locations.
            locations.for_each(|location| unsafe { gl.disable_vertex_attrib_array(location) });
            return Ok(());
        };
        let buffer = self.check(gl, &pointer, buffers)?;
        // SAFETY: GL checks the handle.
        unsafe { gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer)) };
        for location in locations {
            self.point_one(gl, location, &pointer);
            pointer.offset += pointer.location_stride;
        }
        Ok(())
    }

    fn check(
        &self,
        gl: &Context,
        pointer: &Pointer,
        buffers: &[glow::Buffer],
    ) -> Result<glow::Buffer, Error> {
        let name = self.variable.name;
        if pointer.divisor != 0 && !context::has_instancing(gl) {
            let message =
                format!("`{name}` is fed for each instance, but the context has no instancing");
            let note = "glow has it from OpenGL 3.3 and ES 3.0, and in WebGL";
            return Err(Error::new(message).on(gl).note(note));
        }
        if let Some(ty) = unreadable(gl, pointer.component_type) {
            let message = format!("`{name}` is fed from `{ty}`, which the context cannot read");
            let help = "use `f32`, or integers of 8 or 16 bits";
            return Err(Error::new(message).on(gl).help(help));
        }
        buffers.get(pointer.buffer).copied().ok_or_else(|| {
            let (position, count) = (pointer.buffer, buffers.len());
            Error::new(format!(
                "`{name}` is fed from the buffer at position {position}, but the list has {count}"
            ))
        })
    }

    fn point_one(&self, gl: &Context, location: u32, pointer: &Pointer) {
        let (size, ty) = (pointer.components as i32, pointer.component_type);
        let (stride, offset) = (pointer.stride as i32, pointer.offset as i32);
        // SAFETY: a buffer is bound, so the offset is no address. The context has the function for
        // a type that its program reads, and we have asked about instancing.
        unsafe {
            match self.scalar {
                Some(Scalar::Int | Scalar::Uint) => {
                    gl.vertex_attrib_pointer_i32(location, size, ty, stride, offset);
                }
                Some(Scalar::Double) => {
                    gl.vertex_attrib_pointer_f64(location, size, ty, stride, offset);
                }
                _ => {
                    let is_normalized = pointer.is_normalized;
                    gl.vertex_attrib_pointer_f32(location, size, ty, is_normalized, stride, offset);
                }
            }
            gl.enable_vertex_attrib_array(location);
            if context::has_instancing(gl) {
                gl.vertex_attrib_divisor(location, pointer.divisor);
            }
        }
    }
}

fn locations(attribute: &Variable) -> u32 {
    let (columns, _) = attribute.ty.shape();
    columns as u32 * attribute.array_size.unwrap_or(1)
}

/// The Rust name of `component_type`, if the context cannot read that type from a buffer.
fn unreadable(gl: &Context, component_type: u32) -> Option<&'static str> {
    let version = gl.version();
    let is_es_2 = version.is_embedded && version.major < 3;
    match component_type {
        glow::INT if is_es_2 => Some("i32"),
        glow::UNSIGNED_INT if is_es_2 => Some("u32"),
        glow::DOUBLE if version.is_embedded => Some("f64"),
        _ => None,
    }
}

fn reads_fixed_function(&(kind, text): &(u32, &str)) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let is_fixed =
        |word: &str| FIXED_FUNCTION.contains(&word) || word.starts_with("gl_MultiTexCoord");
    kind == glow::VERTEX_SHADER && words.any(is_fixed)
}
