//! Makes a program's pipeline again after an edit to one of its files.
//!
//! An edit can move what the compiler has assigned: bindings, locations, and the members of `Globals`. So
//! this builds a new [`Variant`], and finds the field of `Uniforms` or `Resources` for each of its parts by
//! name. A `Variant` consists of static references, so each successful compilation leaks its text and
//! tables. That is a few kilobytes for each save of a file.

mod reflection;

use shaderopt_core::internal::plain_members;
use shaderopt_core::{Descriptor, Output, Pipeline, PlainMember, UsualValue};
use shaderopt_embed::bindings::Place;
use shaderopt_embed::digest_of_stages;

use super::prepared::{Prepared, Request};
use super::{Error, Setup, WgpuShader};
use crate::internal::Placement;
use crate::reload::{self, Built, Edits, LeafNames, drawing_duties};
use crate::wgsl::{Buffer, Declared, Destination, Variant};
use crate::{BindingType, Specialized, Type, Variable, WgslPipeline};

pub struct Reloader {
    files: reload::Reloader,
    /// The variant as the build has made it.
    built: &'static Variant,
}

/// An edited initializer, which replaces the old one in the bytes of `Globals`.
pub struct Initializer {
    /// Which `Globals` it belongs to, as stages that are not linked each have their own.
    pub destination: Destination,
    member: Placement,
    ty: Type,
    /// Empty for a new uniform, which has no field and so always keeps its initializer.
    old_bits: Vec<u32>,
    new_bits: Vec<u32>,
}

impl Initializer {
    pub fn apply(&self, globals: &mut [u8]) {
        let words = || {
            self.member
                .offsets(self.ty)
                .map(|offset| offset..offset + 4)
        };
        if words()
            .zip(&self.old_bits)
            .all(|(word, bits)| globals[word] == bits.to_ne_bytes())
        {
            for (word, bits) in words().zip(&self.new_bits) {
                globals[word].copy_from_slice(&bits.to_ne_bytes());
            }
        }
    }
}

impl Reloader {
    pub fn new<S: WgpuShader>(built: &'static Variant, setup: &Setup) -> Reloader {
        Reloader {
            files: reload::Reloader::new(S::ORIGIN, S::LEAVES, setup.crate_folder.as_deref()),
            built,
        }
    }

    /// The new pipeline, if a file has changed since the last call.
    pub fn poll<S: WgpuShader>(
        &mut self,
        request: &Request<S>,
    ) -> Result<Option<Prepared<S>>, Error> {
        if !self.files.has_changed() {
            return Ok(None);
        }
        let (built, position) = (self.built, self.built.position);
        let targets = [Built {
            position,
            precomputed: built.precomputed.to_vec(),
        }];
        let (output, edits) = self.files.recompile(&request.label, &targets, position)?;
        let mut edit = Edit {
            built,
            names: self.files.names(),
            edits,
            initializers: Vec::new(),
        };
        let variant = edit.variant(&output, S::ATTRIBUTES);
        let variant = variant.map_err(|error| error.note(format!("in {}", request.label)))?;
        let mut prepared = request.prepare(Box::leak(Box::new(variant)))?;
        prepared.initializers = edit.initializers;
        Ok(Some(prepared))
    }
}

/// The state of building the `Variant` for an edited program.
struct Edit {
    built: &'static Variant,
    names: LeafNames,
    edits: Edits,
    initializers: Vec<Initializer>,
}

impl Edit {
    fn variant(&mut self, output: &Output, attributes: &[Variable]) -> Result<Variant, Error> {
        let pipeline = output.pipeline.as_ref().expect("WGSL has a pipeline");
        let (mut buffers, mut declared) = (Vec::new(), Vec::new());
        for descriptor in &pipeline.descriptors {
            let (group, binding) = (descriptor.set, descriptor.binding);
            if descriptor.is_globals {
                buffers.push(self.globals(descriptor));
                continue;
            }
            let old = self.declared(descriptor)?;
            buffers.extend(self.moved(place(old.group, old.binding), place(group, binding)));
            declared.push(Declared {
                group,
                binding,
                ..old
            });
        }
        let converted = reflection::pipeline(pipeline);
        if let Some(old) = push_constants(self.built.pipeline).next() {
            buffers.extend(push_constants(&converted).filter_map(|new| self.moved(old, new)));
        }
        let pushed = push_constants(&converted).next();
        let leaf_of = |value: &UsualValue| self.leaf_of(value, pipeline, &buffers, pushed);
        let specialized = self.specialized(output, &leaf_of);
        let locations = attributes.iter().map(|attribute| {
            let mut inputs = pipeline.vertex_inputs.iter();
            Some(inputs.find(|input| input.name == attribute.name)?.location)
        });
        Ok(Variant {
            stages: reflection::stages(&output.shaders),
            digest: digest_of_stages(&output.shaders).leak(),
            duties: drawing_duties(&output.reflection.duties).leak(),
            pipeline: Box::leak(Box::new(converted)),
            specialized,
            buffers: buffers.leak(),
            locations: Vec::from_iter(locations).leak(),
            declared: declared.leak(),
            ..*self.built
        })
    }

    /// What `descriptor` was in the build. If two stages gave its name to different resources, only the
    /// binding tells them apart.
    fn declared(&self, descriptor: &Descriptor) -> Result<Declared, Error> {
        let named = Vec::from_iter(
            self.built
                .declared
                .iter()
                .filter(|it| it.name == descriptor.name),
        );
        let is_meant = |it: &&&Declared| {
            named.len() == 1 || (it.group, it.binding) == (descriptor.set, descriptor.binding)
        };
        named.iter().find(is_meant).map(|&&it| it).ok_or_else(|| {
            Error::new(format!(
                "the generated Rust has no field for `{}` at its new binding",
                descriptor.name
            ))
            .help("build the crate again, or undo the edit")
        })
    }

    /// The buffer that the build had at `old`. The members of a block that the source declares have not
    /// changed, or the edit would have been refused.
    fn moved(&self, old: Destination, destination: Destination) -> Option<Buffer> {
        let buffer = self.built.buffers.iter().find(|it| it.destination == old)?;
        Some(Buffer {
            destination,
            ..*buffer
        })
    }

    fn globals(&mut self, descriptor: &Descriptor) -> Buffer {
        let destination = place(descriptor.set, descriptor.binding);
        let (mut leaves, mut precomputed) = (Vec::new(), Vec::new());
        for member in plain_members(&descriptor.members, "", usize::MAX) {
            let name = member.name.as_str();
            let leaf = self.names.find(None, name);
            leaves.extend(leaf.map(|leaf| placement(leaf, &member)));
            let mut formulas = self.built.buffers.iter().flat_map(|it| it.precomputed);
            let formula = formulas.find(|it| self.built.precomputed[it.1.leaf] == name);
            precomputed.extend(formula.map(|(ty, old)| (*ty, placement(old.leaf, &member))));

            let changed = self.edits.changed.iter().filter(|it| Some(it.leaf) == leaf);
            let added = self.edits.added.iter().filter(|it| it.0 == name);
            let edited = changed
                .map(|it| (it.old_bits.clone(), &it.value))
                .chain(added.map(|it| (Vec::new(), &it.1)));
            self.initializers
                .extend(edited.map(|(old_bits, value)| Initializer {
                    destination,
                    member: placement(0, &member),
                    ty: value.ty,
                    old_bits,
                    new_bits: value.bits.clone(),
                }));
        }
        leaves.sort_by_key(|member| member.leaf);
        Buffer {
            name: descriptor.name.clone().leak(),
            destination,
            size: descriptor.size.unwrap_or(0) as usize,
            is_globals: true,
            leaves: leaves.leak(),
            precomputed: precomputed.leak(),
        }
    }

    /// The leaf that holds `value`. That of a block's member is found by its offset, because `Uniforms` may
    /// have OpenGL's names for it. `pushed` is a place among `buffers` that has the push constants.
    fn leaf_of(
        &self,
        value: &UsualValue,
        pipeline: &Pipeline,
        buffers: &[Buffer],
        pushed: Option<Destination>,
    ) -> Option<usize> {
        let Some(member) = &value.member else {
            return self.names.find_usual(value);
        };
        let Place { descriptor, offset } = Place::of(member, pipeline)?;
        let destination = descriptor.map(|(it, element)| Destination::Descriptor {
            set: it.set,
            binding: it.binding,
            element,
        });
        let destination = destination.or(pushed)?;
        let buffer = buffers.iter().find(|it| it.destination == destination)?;
        let mut members = buffer.leaves.iter();
        Some(members.find(|it| it.offset == offset as usize)?.leaf)
    }

    fn specialized(
        &self,
        output: &Output,
        leaf_of: &dyn Fn(&UsualValue) -> Option<usize>,
    ) -> Option<&'static Specialized<str>> {
        let second = output.specialized.as_ref()?;
        let values = self.edits.usual_scalars(&second.values, leaf_of)?;
        Some(Box::leak(Box::new(Specialized {
            stages: reflection::stages(&second.shaders),
            digest: digest_of_stages(&second.shaders).leak(),
            values: values.leak(),
        })))
    }
}

fn place(set: u32, binding: u32) -> Destination {
    Destination::Descriptor {
        set,
        binding,
        element: 0,
    }
}

/// The uniform buffers that stand for the push constants. Stages that are not linked each have their own.
fn push_constants(pipeline: &WgslPipeline) -> impl Iterator<Item = Destination> {
    let entries = pipeline.entries.iter();
    let entries = entries.filter(|it| matches!(it.ty, BindingType::PushConstants { .. }));
    entries.map(|entry| place(entry.group, entry.binding))
}

fn placement(leaf: usize, member: &PlainMember) -> Placement {
    Placement {
        leaf,
        offset: member.offset.expect("`Globals` has the layout `std140`") as usize,
        elements: member.array_size.unwrap_or(1) as usize,
        element_stride: member.stride as usize,
        matrix_stride: member.matrix_stride.unwrap_or(0) as usize,
        is_row_major: member.row_major,
    }
}
