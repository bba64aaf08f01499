//! The signatures of texture and image functions, which follow from the access and the sampler.

use super::{BuiltinFunction, Operation, Overloads, Parameter, Passing, ResultPrecision, Spelling};
use crate::language::Dimension::{
    self, Buffer, Cube, D1, D2, D3, External, ExternalYuv, Multisample, Rect,
};
use crate::language::Extension::{
    AtomicFloat, AtomicFloatExt, AtomicFloatExt2, Es31Compatibility, ExternalImageEssl3,
    GpuShader4, GpuShader5, MemoryScopes, ShadowLod,
};
use crate::language::availability::{ALWAYS, Availability, NOWHERE, desktop, since, with};
use crate::language::intrinsic::Atomic;
use crate::language::type_names::TYPE_NAMES;
use crate::language::{
    Behavior, Feature, Intrinsic, IntrinsicKind, Length, Opaque, OpaqueClass, Precision, Scalar,
    Stage, Type, Word, vulkan,
};

/// The overloads that differ only in their sampler or image.
pub struct Family {
    pub access: Access,
    pub samplers: Samplers,
    pub availability: &'static Availability,
}

#[derive(Clone, Copy)]
pub enum Samplers {
    Any,
    /// Only the kind of sampler in the function's name, as in `shadow2D`, and the versions that
    /// have such names.
    Named(Opaque, &'static Availability),
}

/// What a function does with its sampler or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Lookup(Lookup),
    Fetch { has_offset: bool },
    Gather(Offset),
    Size,
    QueryLod,
    Levels,
    Samples,
    SamplesIdentical,
    ImageSize,
    ImageSamples,
    ImageLoad,
    ImageStore,
    ImageAtomic(Atomic),
    SubpassLoad,
}

impl Atomic {
    /// The versions in which it works on images of floats.
    fn on_floats(self) -> &'static Availability {
        match self {
            Atomic::Add => &const { with(AtomicFloat).or(AtomicFloatExt) },
            Atomic::Load | Atomic::Store => &const { with(AtomicFloatExt) },
            Atomic::Min | Atomic::Max => &const { with(AtomicFloatExt2) },
            Atomic::Exchange => &const { since(450, 310).or(Es31Compatibility).or(AtomicFloat) },
            _ => &NOWHERE,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookup {
    pub level: Level,
    pub projects: bool,
    pub has_offset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Implicit,
    Explicit,
    Gradients,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offset {
    None,
    One,
    Four,
}

const BIAS: Availability = ALWAYS.only(&[Stage::Fragment]);
const SHADOW_LOD: Availability = with(ShadowLod);
const SHADOW_BIAS: Availability = SHADOW_LOD.only(&[Stage::Fragment]);
const SHADOW_ARRAY_OFFSET: Availability = desktop(130).or(ShadowLod).or(GpuShader4);
const FULL_GATHER: Availability = since(400, 310).or(GpuShader5);
const OLD_INTEGER_LOOKUPS: Availability = with(GpuShader4);
const NEW_EXTERNAL_LOOKUPS: Availability = with(ExternalImageEssl3);

impl Family {
    pub(super) fn spell_out(&self, spelling: Spelling, overloads: &mut Overloads) {
        let (name, class) = (spelling.text(), self.access.class());
        let named = TYPE_NAMES
            .rows
            .iter()
            .filter_map(|(_, entry)| match entry.word {
                Word::Type(Type::Opaque(opaque)) => Some((opaque, &entry.keyword)),
                _ => None,
            });
        for (opaque, type_needs) in named.chain(vulkan::INPUT_ATTACHMENTS.map(|it| (it, &ALWAYS))) {
            if opaque.class as u8 != class as u8
                || overloads.sampler.is_some_and(|only| only != opaque)
            {
                continue;
            }
            let Some(sampler_needs) = self.takes(name, opaque) else {
                continue;
            };
            let lacks = overloads.lack(&[self.availability, sampler_needs, type_needs]);
            if overloads.skips(lacks) {
                continue;
            }
            // The old `shadow*` functions of desktop GLSL return a whole vector.
            let is_old = matches!(self.samplers, Samplers::Named(..)) && !name.ends_with("EXT");
            let width = if opaque.shadow && !is_old { 1 } else { 4 };
            let intrinsic = Intrinsic::new(IntrinsicKind::Texture(self.access), spelling);
            let function = BuiltinFunction {
                operation: Operation::Intrinsic(intrinsic),
                result: Type::vector(opaque.texel, width),
                precision: ResultPrecision::FirstArgument,
                parameters: vec![input(Type::Opaque(opaque))],
                lacks,
            };
            Draft { function, opaque }.complete(self.access, overloads);
        }
    }

    /// The versions in which this family has overloads for `opaque`, or `None` if it never has.
    pub(super) fn takes(&self, name: &str, opaque: Opaque) -> Option<&'static Availability> {
        let is_external = matches!(opaque.dimension, External);
        match self.samplers {
            Samplers::Any if is_external => Some(&NEW_EXTERNAL_LOOKUPS),
            Samplers::Any => Some(&ALWAYS),
            Samplers::Named(..) if is_external => {
                matches!(name, "texture2D" | "texture2DProj").then_some(&ALWAYS)
            }
            Samplers::Named(kind, needs) if kind == opaque => Some(needs),
            Samplers::Named(kind, _) => {
                let is_integer_twin = kind
                    == Opaque {
                        texel: Scalar::Float,
                        ..opaque
                    };
                is_integer_twin.then_some(&OLD_INTEGER_LOOKUPS)
            }
        }
    }
}

impl Access {
    fn class(self) -> OpaqueClass {
        use Access::*;
        match self {
            ImageSize | ImageSamples | ImageLoad | ImageStore | ImageAtomic(_) => {
                OpaqueClass::Image
            }
            SubpassLoad => OpaqueClass::InputAttachment,
            _ => OpaqueClass::Sampler,
        }
    }

    pub(in crate::language) const fn behavior(self) -> Behavior {
        use Access::*;
        match self {
            Lookup(lookup) if matches!(lookup.level, Level::Implicit) => Behavior::ImplicitLookup,
            QueryLod => Behavior::ImplicitLookup,
            Lookup(_) | Fetch { .. } | Gather(_) | SamplesIdentical | SubpassLoad => {
                Behavior::Lookup
            }
            Size | Levels | Samples | ImageSize | ImageSamples => Behavior::Query,
            ImageLoad => Behavior::ReadsMemory,
            ImageStore | ImageAtomic(_) => Behavior::WritesMemory,
        }
    }
}

impl Dimension {
    /// The number of coordinates, without a layer.
    fn coordinates(self) -> u8 {
        match self {
            D1 | Buffer => 1,
            D2 | Rect | Multisample | External | ExternalYuv => 2,
            D3 | Cube => 3,
        }
    }

    fn has_levels(self) -> bool {
        !matches!(self, Rect | Buffer | Multisample)
    }

    fn is_external(self) -> bool {
        matches!(self, External | ExternalYuv)
    }
}

impl Opaque {
    /// How many arguments address a texel: its coordinates, and its sample if it has several.
    #[cfg(feature = "spirv")]
    pub fn address_count(self) -> usize {
        1 + usize::from(self.dimension == Multisample)
    }

    /// The number of coordinates with which it is sampled, including a layer.
    pub fn coordinate_count(self) -> u8 {
        self.dimension.coordinates() + self.arrayed as u8
    }
}

fn input(ty: Type) -> Parameter {
    Parameter {
        ty,
        passing: Passing::In,
    }
}

/// An overload whose parameters are being added from left to right.
#[derive(Clone)]
struct Draft {
    function: BuiltinFunction,
    opaque: Opaque,
}

impl Draft {
    fn complete(mut self, access: Access, overloads: &mut Overloads) {
        let Opaque {
            dimension, texel, ..
        } = self.opaque;
        let is_mipmapped = dimension.has_levels() && !dimension.is_external();
        match access {
            Access::Lookup(lookup) => return self.lookup(lookup, overloads),
            Access::Fetch { has_offset } => return self.fetch(has_offset, overloads),
            Access::Gather(offset) => return self.gather(offset, overloads),
            Access::Size | Access::ImageSize => self.size(),
            Access::QueryLod if is_mipmapped => {
                self.take(Scalar::Float, dimension.coordinates());
                self.function.result = Type::vector(Scalar::Float, 2);
            }
            Access::Levels if is_mipmapped => self.function.result = Type::INT,
            Access::Samples | Access::ImageSamples if dimension == Multisample => {
                self.function.result = Type::INT;
            }
            Access::SamplesIdentical if dimension == Multisample => {
                self.take(Scalar::Int, self.opaque.coordinate_count());
                self.function.result = Type::BOOL;
            }
            Access::ImageLoad => self.take_texel_address(),
            Access::SubpassLoad if dimension == Multisample => self.take(Scalar::Int, 1),
            Access::SubpassLoad => {}
            Access::ImageStore => {
                self.take_texel_address();
                self.take(texel, 4);
                self.function.result = Type::Void;
            }
            Access::ImageAtomic(atomic) => {
                self.take_texel_address();
                (0..atomic.operand_count()).for_each(|_| self.take(texel, 1));
                self.function.result = if atomic == Atomic::Store {
                    Type::Void
                } else {
                    Type::vector(texel, 1)
                };
                self.function.precision = ResultPrecision::Fixed(Precision::High);
                if texel == Scalar::Float {
                    self.need(atomic.on_floats(), overloads);
                }
                return self.with_scope(atomic, overloads);
            }
            _ => return,
        }
        self.finish(overloads);
    }

    fn lookup(mut self, lookup: Lookup, overloads: &mut Overloads) {
        let Opaque {
            dimension,
            arrayed,
            shadow,
            ..
        } = self.opaque;
        let is_impossible = matches!(dimension, Buffer | Multisample)
            || lookup.projects && (arrayed || dimension == Cube)
            || lookup.has_offset && dimension == Cube
            || dimension.is_external() && (lookup.has_offset || lookup.level != Level::Implicit)
            || lookup.level == Level::Explicit && dimension == Rect
            || lookup.level == Level::Gradients && shadow && arrayed && dimension == Cube;
        if is_impossible {
            return;
        }
        let width = self.opaque.coordinate_count();
        if lookup.projects && !shadow && width < 3 {
            let mut narrow = self.clone();
            narrow.take(Scalar::Float, width + 1);
            narrow.after_coordinates(lookup, overloads);
        }
        if lookup.projects {
            self.take(Scalar::Float, 4);
        } else if shadow && width < 4 {
            self.take(Scalar::Float, width.max(2) + 1);
        } else {
            self.take(Scalar::Float, width);
            if shadow {
                self.take(Scalar::Float, 1);
            }
        }
        self.after_coordinates(lookup, overloads);
    }

    fn after_coordinates(mut self, lookup: Lookup, overloads: &mut Overloads) {
        let Opaque {
            dimension,
            arrayed,
            shadow,
            ..
        } = self.opaque;
        let is_wide_shadow = shadow && self.opaque.coordinate_count() >= 3;
        match lookup.level {
            Level::Explicit if is_wide_shadow => self.need(&SHADOW_LOD, overloads),
            Level::Implicit if is_wide_shadow && lookup.has_offset => {
                self.need(&SHADOW_ARRAY_OFFSET, overloads);
            }
            _ => {}
        }
        match lookup.level {
            Level::Implicit => {}
            Level::Explicit => self.take(Scalar::Float, 1),
            Level::Gradients => {
                (0..2).for_each(|_| self.take(Scalar::Float, dimension.coordinates()))
            }
        }
        if lookup.has_offset {
            self.take_constant(Type::vector(Scalar::Int, dimension.coordinates()));
        }
        if lookup.level == Level::Implicit && dimension != Rect {
            let mut biased = self.clone();
            biased.need(
                if is_wide_shadow && arrayed {
                    &SHADOW_BIAS
                } else {
                    &BIAS
                },
                overloads,
            );
            biased.take(Scalar::Float, 1);
            biased.finish(overloads);
        }
        self.finish(overloads);
    }

    fn fetch(mut self, has_offset: bool, overloads: &mut Overloads) {
        let Opaque {
            dimension, shadow, ..
        } = self.opaque;
        let takes_offsets = matches!(dimension, D1 | D2 | D3 | Rect);
        if shadow || dimension == Cube || has_offset && !takes_offsets {
            return;
        }
        self.take_texel_address();
        if dimension.has_levels() {
            self.take(Scalar::Int, 1);
        }
        if has_offset {
            self.take_constant(Type::vector(Scalar::Int, dimension.coordinates()));
        }
        self.finish(overloads);
    }

    fn gather(mut self, offset: Offset, overloads: &mut Overloads) {
        let Opaque {
            dimension,
            shadow,
            texel,
            ..
        } = self.opaque;
        if !(matches!(dimension, D2 | Rect) || dimension == Cube && offset == Offset::None) {
            return;
        }
        if shadow || dimension == Rect {
            self.need(&FULL_GATHER, overloads);
        }
        self.function.result = Type::vector(texel, 4);
        self.take(Scalar::Float, self.opaque.coordinate_count());
        if shadow {
            self.take(Scalar::Float, 1);
        }
        let pair = Type::vector(Scalar::Int, 2);
        match offset {
            Offset::None => {}
            Offset::One if overloads.target.accepts(Feature::VariableGatherOffsets) => {
                self.take(Scalar::Int, 2)
            }
            Offset::One => self.take_constant(pair),
            Offset::Four => self.take_constant(overloads.types.array(pair, Length::Known(4))),
        }
        if !shadow {
            let mut with_component = self.clone();
            with_component.need(&FULL_GATHER, overloads);
            with_component.take_constant(Type::INT);
            with_component.finish(overloads);
        }
        self.finish(overloads);
    }

    /// Adds an atomic function with a scope and semantics, and without them if they are optional.
    fn with_scope(mut self, atomic: Atomic, overloads: &mut Overloads) {
        if !matches!(atomic, Atomic::Load | Atomic::Store) {
            self.clone().finish(overloads);
        }
        self.need(&const { with(MemoryScopes) }, overloads);
        let count = if atomic == Atomic::CompSwap { 5 } else { 3 };
        (0..count).for_each(|_| self.take_constant(Type::INT));
        self.finish(overloads);
    }

    fn size(&mut self) {
        let Opaque {
            class, dimension, ..
        } = self.opaque;
        if class == OpaqueClass::Sampler && dimension.has_levels() {
            self.take(Scalar::Int, 1);
        }
        let width = self.opaque.coordinate_count() - u8::from(dimension == Cube);
        self.function.result = Type::vector(Scalar::Int, width);
        self.function.precision = ResultPrecision::Fixed(Precision::High);
    }

    /// The layer and the face of a cube array share one coordinate.
    fn take_texel_address(&mut self) {
        self.take(Scalar::Int, self.opaque.coordinate_count().min(3));
        if self.opaque.dimension == Multisample {
            self.take(Scalar::Int, 1);
        }
    }

    fn take(&mut self, scalar: Scalar, width: u8) {
        self.function
            .parameters
            .push(input(Type::vector(scalar, width)));
    }

    fn take_constant(&mut self, ty: Type) {
        self.function.parameters.push(Parameter {
            ty,
            passing: Passing::Constant,
        });
    }

    fn need(&mut self, availability: &'static Availability, overloads: &Overloads) {
        self.function.lacks = self.function.lacks.or(overloads.lack(&[availability]));
    }

    fn finish(self, overloads: &mut Overloads) {
        if !overloads.skips(self.function.lacks) {
            overloads.found.push(self.function);
        }
    }
}
