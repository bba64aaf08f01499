//! Remembers the last value of each leaf of `Uniforms`, and uploads only those that change.

use std::slice::IterMut;

use glow::{Context, HasContext};

use super::blocks::{self, ActiveBlock, BlockBuffer};
use super::request::LinkRequest;
use super::shared::SharedBuffer;
use super::{Error, context, state, upload};
use crate::internal::{BlockPlan, Leaves, Placement, Visitor};
#[cfg(feature = "reload")]
use crate::reload::EditedInitializer;
use crate::{Duty, Numbers, Shader, Shared, Type, Unit, Variable, Variant};

pub struct Uniforms {
    leaves: Vec<Slot>,
    /// The slots of the precomputed uniforms.
    derived: Vec<Slot>,
    /// An entry for each of `Plan::shared`.
    shared: Vec<SharedBlock>,
    sender: Sender,
    pub active_blocks: Vec<&'static BlockPlan>,
    #[cfg(feature = "reload")]
    pub edited_initializers: Vec<EditedInitializer>,
}

/// What one program knows of a shared block. The block's leaves have slots like any others. Those
/// feed precomputed uniforms, and set plain uniforms on a target without blocks.
struct SharedBlock {
    leaf_count: usize,
    /// The version of the value that the slots hold.
    version: Option<u64>,
    /// Whether the last call of `bind` found a new version. If so, the slots may still have
    /// `has_changed` set, and the next call must clear it.
    was_new: bool,
    buffer: Option<SharedBuffer>,
}

/// The state of one leaf or precomputed uniform.
struct Slot {
    /// The last value. We compare bits and not floats, so that `-0.0` differs from `0.0` and a NaN
    /// equals itself.
    bits: Box<[u32]>,
    /// Whether the current call of `bind` has changed it.
    has_changed: bool,
    /// Whether any call after the first has changed it.
    #[cfg(feature = "reload")]
    has_varied: bool,
    destination: Destination,
}

/// The values that a program has been given for one leaf.
#[cfg(feature = "reload")]
pub enum History<'a> {
    NeverBound,
    Always(&'a [u32]),
    Varied,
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
    /// The buffer and the binding point of each block that is not shared.
    buffers: Vec<(BlockBuffer, u32)>,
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
        let plan = request.variant.plan;
        let (leaves, derived) = (slots(request.leaves)?, slots(plan.derived)?);
        let blocks = blocks::active(gl, program, request)?;
        let longest = leaves.iter().chain(&derived).map(|slot| slot.bits.len());
        let sender = Sender {
            buffers: Vec::new(),
            integers: Vec::with_capacity(longest.max().unwrap_or(0)),
            is_first_bind: true,
        };
        let shared = plan.shared.iter().map(|leaves| SharedBlock {
            leaf_count: leaves.len(),
            version: None,
            was_new: false,
            buffer: None,
        });
        let mut uniforms = Uniforms {
            leaves,
            derived,
            shared: shared.collect(),
            sender,
            active_blocks: blocks.iter().map(|block| block.plan).collect(),
            #[cfg(feature = "reload")]
            edited_initializers: Vec::new(),
        };
        for block in blocks.iter().filter(|block| !block.members.is_empty()) {
            if let Err(error) = uniforms.add_buffer(gl, block, request) {
                uniforms.delete(gl);
                return Err(error);
            }
        }
        for &leaf in plan.shadowed {
            uniforms.leaves[leaf].destination = Destination::Unused;
        }
        uniforms.set_defaults(gl, program, request);
        Ok(uniforms)
    }

    fn add_buffer(
        &mut self,
        gl: &Context,
        block: &ActiveBlock,
        request: &LinkRequest,
    ) -> Result<(), Error> {
        let mut shared = request.variant.plan.shared.iter();
        if let Some(position) = shared.position(|leaves| *leaves == block.plan.leaves) {
            self.shared[position].buffer = Some(SharedBuffer::new(gl, block, request.leaves)?);
            return Ok(());
        }
        let buffers = &mut self.sender.buffers;
        for &member in &block.members {
            self.leaves[member.leaf].destination = Destination::Buffer(buffers.len(), member);
        }
        buffers.push((BlockBuffer::new(gl, block.size)?, block.plan.binding));
        Ok(())
    }

    /// Sets the units and initializers that the target cannot state in GLSL. This makes the program
    /// current.
    fn set_defaults(&mut self, gl: &Context, program: glow::Program, request: &LinkRequest) {
        state::forget();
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
            shared,
            sender,
            ..
        } = self;
        // Once this is inlined, the type and length of each leaf are constants, and comparing a
        // leaf takes only a few instructions.
        uniforms.accept(&mut Updater {
            gl,
            slots: leaves.iter_mut(),
            shared: shared.iter_mut(),
            sender,
        });
        #[cfg(feature = "reload")]
        for edited in &self.edited_initializers {
            let slot = &leaves[edited.leaf];
            if slot.has_changed && slot.bits.starts_with(&edited.old_bits) {
                sender.send(gl, slot, edited.value.ty, edited.value.numbers());
            }
        }
        let has_changed = |leaf: usize| leaves[leaf].has_changed;
        let mut update = |at: usize, value: Numbers| {
            sender.update(gl, &mut derived[at], variant.plan.derived[at].ty, value);
        };
        S::derive(variant.position, uniforms, &has_changed, &mut update);

        sender.is_first_bind = false;
        for (buffer, binding) in &mut sender.buffers {
            buffer.bind(gl, *binding);
        }
    }

    #[cfg(feature = "reload")]
    pub fn history(&self, leaf: usize) -> History<'_> {
        let slot = &self.leaves[leaf];
        if self.sender.is_first_bind {
            return History::NeverBound;
        }
        if slot.has_varied {
            return History::Varied;
        }
        let mut edits = self.edited_initializers.iter();
        let edited = edits.find(|it| it.leaf == leaf && slot.bits.starts_with(&it.old_bits));
        History::Always(edited.map_or(&slot.bits, |it| &it.value.bits))
    }

    pub fn delete(self, gl: &Context) {
        for (buffer, _) in self.sender.buffers {
            buffer.delete(gl);
        }
        for buffer in self.shared.into_iter().filter_map(|block| block.buffer) {
            buffer.delete(gl);
        }
    }
}

/// Gives each leaf of `Uniforms` to its slot. The iterators are at the next leaf and shared block.
struct Updater<'a> {
    gl: &'a Context,
    slots: IterMut<'a, Slot>,
    shared: IterMut<'a, SharedBlock>,
    sender: &'a mut Sender,
}

impl Visitor for Updater<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf(&mut self, ty: Type, value: Numbers) {
        if let Some(slot) = self.slots.next() {
            self.sender.update(self.gl, slot, ty, value);
        }
    }

    fn shared<T: Copy + Leaves>(&mut self, shared: &Shared<T>) {
        let Some(block) = self.shared.next() else {
            return;
        };
        let all = std::mem::take(&mut self.slots).into_slice();
        let (slots, rest) = all.split_at_mut(block.leaf_count);
        self.slots = rest.iter_mut();

        let current = shared.lock();
        let is_new = block.version.replace(current.version) != Some(current.version);
        if is_new {
            let (gl, sender, shared) = (self.gl, &mut *self.sender, IterMut::default());
            current.value.accept(&mut Updater {
                gl,
                slots: slots.iter_mut(),
                shared,
                sender,
            });
        } else if block.was_new {
            slots.iter_mut().for_each(|slot| slot.has_changed = false);
        }
        block.was_new = is_new;
        if let Some(buffer) = &block.buffer {
            buffer.bind(self.gl, current.version, |leaf| &slots[leaf].bits);
        }
    }
}

impl Sender {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn update(&mut self, gl: &Context, slot: &mut Slot, ty: Type, value: Numbers) {
        slot.has_changed = slot.remember(value) | self.is_first_bind;
        if slot.has_changed {
            #[cfg(feature = "reload")]
            {
                slot.has_varied = !self.is_first_bind;
            }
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
                self.buffers[*buffer].0.write(member, ty, &slot.bits);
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
            #[cfg(feature = "reload")]
            has_varied: false,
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
