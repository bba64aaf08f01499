//! Keeps the last value of each leaf, and sends on those that change.

use glow::{Context, HasContext};

use super::blocks::{self, BlockBuffer};
use super::job::Job;
use super::{Error, upload};
use crate::internal::{Leaves, Placement};
use crate::{Duty, Numbers, Shader, Type, Unit, Variable, Variant};

pub struct Uniforms {
    leaves: Vec<Slot>,
    derived: Vec<Slot>,
    sender: Sender,
}

struct Slot {
    /// The last value. Bits tell `-0.0` from `0.0`, and a NaN equals itself.
    bits: Box<[u32]>,
    has_changed: bool,
    destination: Destination,
}

enum Destination {
    Unused,
    Location(glow::UniformLocation),
    Buffer(usize, Placement),
}

/// What all slots share.
struct Sender {
    buffers: Vec<BlockBuffer>,
    /// Room for any value that GL takes as integers, and Rust does not hold as such.
    integers: Vec<i32>,
    is_first_bind: bool,
}

impl Uniforms {
    pub fn new(gl: &Context, program: glow::Program, job: &Job) -> Result<Uniforms, Error> {
        let slots = |list: &[Variable]| -> Result<Vec<Slot>, Error> {
            let slot = |leaf| Slot::new(gl, program, leaf, job);
            list.iter().map(slot).collect()
        };
        let (mut leaves, derived) = (slots(job.leaves)?, slots(job.variant.plan.derived)?);
        let buffers = blocks::buffers(gl, program, job)?;
        for (position, buffer) in buffers.iter().enumerate() {
            for &member in &buffer.members {
                leaves[member.leaf].destination = Destination::Buffer(position, member);
            }
        }
        for &leaf in job.variant.plan.shadowed {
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
        uniforms.set_defaults(gl, program, job);
        Ok(uniforms)
    }

    /// The units and initializers that the target cannot state. This makes the program current.
    fn set_defaults(&mut self, gl: &Context, program: glow::Program, job: &Job) {
        // SAFETY: the program is linked.
        unsafe { gl.use_program(Some(program)) };
        for (leaf, slot) in job.leaves.iter().zip(&self.leaves) {
            for duty in job.variant.duties {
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

    /// The program is current.
    #[inline]
    pub fn bind<S: Shader>(&mut self, gl: &Context, variant: &Variant, uniforms: &S::Uniforms) {
        let Uniforms {
            leaves,
            derived,
            sender,
        } = self;
        let mut slots = leaves.iter_mut();
        // Once inlined, each leaf has a known type and length, and takes a few instructions.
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
        job: &Job,
    ) -> Result<Slot, Error> {
        // In ES only `layout(binding = ...)` gives an image its unit.
        let is_fixed = leaf.ty == Type::Image && gl.version().is_embedded;
        // SAFETY: the program is linked.
        let location = unsafe { gl.get_uniform_location(program, leaf.name) };
        let location = location.filter(|_| !is_fixed);
        if location.is_some() && leaf.ty.words() > 1 {
            let (name, ty) = (leaf.name, leaf.glsl_type);
            let message =
                format!("glow has no function to set the `{ty}` uniform `{name}` of {job}");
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

    /// Whether `value` differs from the last.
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

/// Two loops without a branch, so that each becomes a few vector instructions.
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

/// In the order in which they lie in memory.
fn halves(bits: u64) -> [u32; 2] {
    let (low, high) = (bits as u32, (bits >> 32) as u32);
    if cfg!(target_endian = "little") {
        [low, high]
    } else {
        [high, low]
    }
}
