//! Checks a `Layout` before any of it reaches GL.
//!
//! GL would accept some of these mistakes and draw garbage. For others it would only set its error
//! flag, and go on reading the attribute as it did before.

use glow::Context;

use super::{Error, context};
use crate::Pointer;

/// WebGL 1.0, "Vertex Attribute Data Stride". WebGL 2 has the same limit.
const LARGEST_STRIDE_IN_WEBGL: usize = 255;

/// The pointer that a `Layout` has for one attribute of the linked program.
pub struct NamedPointer {
    pub name: &'static str,
    pub pointer: Pointer,
}

/// Fails unless the context can read every attribute as its pointer says. If `is_for_webgl`, the
/// stricter rules of WebGL apply on every context, so that a mistake shows before it is shipped.
pub fn check(
    gl: &Context,
    pointers: &[NamedPointer],
    buffer_count: usize,
    is_for_webgl: bool,
) -> Result<(), Error> {
    for attribute in pointers {
        attribute.check_format(gl)?;
        attribute.check_distances(gl, is_for_webgl)?;
        let (name, index) = (attribute.name, attribute.pointer.buffer);
        if index >= buffer_count {
            return Err(Error::new(format!(
                "`{name}` is fed from the buffer at position {index}, but the list has {buffer_count}"
            )));
        }
    }
    for (index, second) in pointers.iter().enumerate() {
        for first in &pointers[..index] {
            first.check_sharing(second)?;
        }
    }
    Ok(())
}

impl NamedPointer {
    fn check_format(&self, gl: &Context) -> Result<(), Error> {
        let name = self.name;
        if self.pointer.divisor != 0 && !context::has_instancing(gl) {
            let message =
                format!("`{name}` is fed for each instance, but the context has no instancing");
            let note = "glow has it from OpenGL 3.3 and ES 3.0, and in WebGL";
            return Err(Error::new(message).on(gl).note(note));
        }
        let ty = match self.pointer.component_type {
            glow::INT if context::is_es_2(gl) => "i32",
            glow::UNSIGNED_INT if context::is_es_2(gl) => "u32",
            glow::DOUBLE if context::is_es(gl) => "f64",
            _ => return Ok(()),
        };
        let message = format!("`{name}` is fed from `{ty}`, which the context cannot read");
        let help = "use `f32`, or integers of 8 or 16 bits";
        Err(Error::new(message).on(gl).help(help))
    }

    fn check_distances(&self, gl: &Context, is_for_webgl: bool) -> Result<(), Error> {
        let (name, Pointer { stride, offset, .. }) = (self.name, self.pointer);
        let size = self.pointer.location_stride / self.pointer.components;
        let (reader, largest_stride) = if is_for_webgl {
            ("WebGL", LARGEST_STRIDE_IN_WEBGL)
        } else {
            ("the context", context::largest_stride(gl))
        };
        // GL takes the offset as an `i32`, also for the last of an attribute's locations.
        let largest_offset = i32::MAX as usize - largest_stride.max(stride).min(1 << 16);
        let error = if stride > largest_stride {
            Error::new(format!(
                "`{name}` has a stride of {stride} bytes, but {reader} takes at most {largest_stride}"
            ))
            .help("split the vertex over several buffers")
        } else if is_for_webgl && (stride % size != 0 || offset % size != 0) {
            Error::new(format!(
                "`{name}` has the stride {stride} and the offset {offset}, but in WebGL both must \
                 be multiples of {size}, the size of a component"
            ))
            .help("use a `#[repr(C)]` struct that is not `packed`")
        } else if offset > largest_offset {
            Error::new(format!(
                "`{name}` has the offset {offset}, which is too large for GL"
            ))
        } else {
            return Ok(());
        };
        Err(error)
    }

    /// Two attributes that both start inside the first record of one buffer are fields of the same
    /// record, so they must advance together. If they do not, the user has probably forgotten
    /// `in_buffer`. Separate arrays that follow each other in one buffer may have any strides.
    fn check_sharing(&self, other: &NamedPointer) -> Result<(), Error> {
        let (a, b) = (self.pointer, other.pointer);
        let are_interleaved = a.buffer == b.buffer && a.offset < a.stride && b.offset < b.stride;
        let difference = if !are_interleaved {
            return Ok(());
        } else if a.stride != b.stride {
            format!("they have the strides {} and {}", a.stride, b.stride)
        } else if a.divisor != b.divisor {
            "only one of them is `per_instance`".to_owned()
        } else {
            return Ok(());
        };
        let (first, second, index) = (self.name, other.name, a.buffer);
        let message = format!(
            "`{first}` and `{second}` are both fed from the buffer at position {index}, but {difference}"
        );
        Err(Error::new(message).help("give one of them another buffer with `in_buffer`"))
    }
}
