//! Remembers the last value of each leaf of `Uniforms`, and uploads only those that change.

use glow::{Context, HasContext};

use super::blocks::{self, BlockBuffer};
use super::request::LinkRequest;
use super::{Error, context, upload};
use crate::internal::{Leaves, Placement};
use crate::{Duty, Numbers, Shader, Type, Unit, Variable, Variant};

pub struct Uniforms {
    leaves: Vec<Slot>,
    /// The slots of the precomputed uniforms.
    derived: Vec<Slot>,
    sender: Sender,
}

/// The state of one leaf or precomputed uniform.
struct Slot {
    /// The last value. We compare bits and not floats, so that `-0.0` differs from `0.0` and a NaN
    /// equals itself.
    bits: Box<[u32]>,
    /// Whether the current call of `bind` has changed it.
    has_changed: bool,
    destination: Destination,
}

/// Where the value of a slot goes.
enum Destination {
    Unused,
    Location(glow::UniformLocation),
    /// Into the block buffer with this index.
    Buffer(usize, Placement),
}

/// The state that is needed to upload any slot.
struct Sender {
    buffers: Vec<BlockBuffer>,
    /// A scratch buffer for converting `bool`s and units to the integers that GL takes. It is large
    /// enough for any slot, so that `bind` never allocates.
    integers: Vec<i32>,
    is_first_bind: bool,
}

impl Uniforms {
    pub fn new(
        gl: &Context,
        program: glow::Program,
        request: &LinkRequest,
    ) -> Result<Uniforms, Error> {
        let slots = |list: &[Variable]| -> Result<Vec<Slot>, Error> {
            let slot = |leaf| Slot::new(gl, program, leaf, request);
            list.iter().map(slot).collect()
        };
        let (mut leaves, derived) = (slots(request.leaves)?, slots(request.variant.plan.derived)?);
        let buffers = blocks::buffers(gl, program, request)?;
        for (position, buffer) in buffers.iter().enumerate() {
            for &member in &buffer.members {
                leaves[member.leaf].destination = Destination::Buffer(position, member);
            }
        }
        for &leaf in request.variant.plan.shadowed {
            leaves[leaf].destination = Destination::Unused;
        }
        let longest = leaves.iter().chain(&derived).map(|slot| slot.bits.len());
        let sender = Sender {
            buffers,
            integers: Vec::with_capacity(longest.max().unwrap_or(0)),
            is_first_bind: true,
        };
        let mut uniforms = Uniforms {
            leaves,
            derived,
            sender,
        };
        uniforms.set_defaults(gl, program, request);
        Ok(uniforms)
    }

    /// Sets the units and initializers that the target cannot state in GLSL. This makes the program
    /// current.
    fn set_defaults(&mut self, gl: &Context, program: glow::Program, request: &LinkRequest) {
        // SAFETY: the program is linked.
        unsafe { gl.use_program(Some(program)) };
        for (leaf, slot) in request.leaves.iter().zip(&self.leaves) {
            for duty in request.variant.duties {
                match *duty {
                    Duty::SetDefault { name, value, .. } if name == leaf.name => {
                        self.sender.send(gl, slot, leaf.ty, value);
                    }
                    Duty::SetUnit { name, unit } if name == leaf.name => {
                        let units: Vec<Unit> = (unit..).map(Unit).take(slot.bits.len()).collect();
                        self.sender.send(gl, slot, leaf.ty, Numbers::Unit(&units));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Uploads the values that have changed. The program must be current.
    #[inline]
    pub fn bind<S: Shader>(&mut self, gl: &Context, variant: &Variant, uniforms: &S::Uniforms) {
        let Uniforms {
            leaves,
            derived,
            sender,
        } = self;
        let mut slots = leaves.iter_mut();
        // Once this is inlined, the type and length of each leaf are constants, and comparing a
        // leaf takes only a few instructions.
        uniforms.each(&mut {
            #[cfg_attr(not(debug_assertions), inline(always))]
            |ty, value| {
                if let Some(slot) = slots.next() {
                    sender.update(gl, slot, ty, value);
                }
            }
        });
        let has_changed = |leaf: usize| leaves[leaf].has_changed;
        let mut update = |at: usize, value: Numbers| {
            sender.update(gl, &mut derived[at], variant.plan.derived[at].ty, value);
        };
        S::derive(variant.position, uniforms, &has_changed, &mut update);

        sender.is_first_bind = false;
        for buffer in &mut sender.buffers {
            buffer.bind(gl);
        }
    }

    pub fn delete(self, gl: &Context) {
        for buffer in self.sender.buffers {
            buffer.delete(gl);
        }
    }
}

impl Sender {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn update(&mut self, gl: &Context, slot: &mut Slot, ty: Type, value: Numbers) {
        slot.has_changed = slot.remember(value) | self.is_first_bind;
        if slot.has_changed {
            self.send(gl, slot, ty, value);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn send(&mut self, gl: &Context, slot: &Slot, ty: Type, value: Numbers) {
        match &slot.destination {
            Destination::Unused => {}
            Destination::Location(location) => {
                upload::uniform(gl, location, ty, value, &mut self.integers);
            }
            Destination::Buffer(buffer, member) => {
                self.buffers[*buffer].write(member, ty, &slot.bits);
            }
        }
    }
}

impl Slot {
    fn new(
        gl: &Context,
        program: glow::Program,
        leaf: &Variable,
        request: &LinkRequest,
    ) -> Result<Slot, Error> {
        // SAFETY: the program is linked.
        let mut location = unsafe { gl.get_uniform_location(program, leaf.name) };
        // In ES, only `layout(binding = ...)` can give an image its unit.
        if let Some(image) = location.take_if(|_| leaf.ty == Type::Image && context::is_es(gl)) {
            let mut unit = [0];
            // SAFETY: the location of an image holds one integer.
            unsafe { gl.get_uniform_i32(program, &image, &mut unit) };
            if leaf.binding != Some(unit[0].cast_unsigned()) {
                let message = format!(
                    "ES cannot set the unit of the image `{}` of {request}",
                    leaf.name
                );
                return Err(Error::new(message).help("give each image a `layout(binding = ...)`"));
            }
        }
        if location.is_some() && leaf.ty.words() > 1 {
            let (name, ty) = (leaf.name, leaf.glsl_type);
            let message =
                format!("glow has no function to set the `{ty}` uniform `{name}` of {request}");
            return Err(Error::new(message).help("move it into a block"));
        }
        let (columns, rows) = leaf.ty.shape();
        let elements = leaf.array_size.unwrap_or(1) as usize;
        Ok(Slot {
            bits: vec![0; elements * columns * rows * leaf.ty.words()].into(),
            has_changed: false,
            destination: location.map_or(Destination::Unused, Destination::Location),
        })
    }

    /// Stores `value`, and returns whether it differs from the last one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remember(&mut self, value: Numbers) -> bool {
        let bits = &mut self.bits;
        match value {
            Numbers::Float(new) => replace(bits, new, |x| [x.to_bits()]),
            Numbers::Int(new) => replace(bits, new, |x| [x.cast_unsigned()]),
            Numbers::Uint(new) => replace(bits, new, |x| [x]),
            Numbers::Bool(new) => replace(bits, new, |x| [x.into()]),
            Numbers::Unit(new) => replace(bits, new, |x| [x.0]),
            Numbers::Double(new) => replace(bits, new, |x| halves(x.to_bits())),
            Numbers::Int64(new) => replace(bits, new, |x| halves(x.cast_unsigned())),
            Numbers::Uint64(new) => replace(bits, new, halves),
        }
    }
}

/// Copies the `bits` of `new` into `old`, and returns whether any of them changed. Neither loop has
/// a branch inside, so each compiles to a few vector instructions.
#[inline]
fn replace<T: Copy, const N: usize>(
    old: &mut [u32],
    new: &[T],
    bits: impl Fn(T) -> [u32; N],
) -> bool {
    let old = &mut old.as_chunks_mut::<N>().0[..new.len()];
    let mut differs = false;
    for (old, &new) in old.iter().zip(new) {
        differs |= *old != bits(new);
    }
    if differs {
        for (old, &new) in old.iter_mut().zip(new) {
            *old = bits(new);
        }
    }
    differs
}

/// The two halves of `bits`, in the order in which they lie in memory.
fn halves(bits: u64) -> [u32; 2] {
    let (low, high) = (bits as u32, (bits >> 32) as u32);
    if cfg!(target_endian = "little") {
        [low, high]
    } else {
        [high, low]
    }
}
