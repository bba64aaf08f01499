//! Types. A [`Type`] is a small copyable value; arrays and structs are described in [`Types`].

use std::rc::Rc;

use super::{Api, BuiltIn, ConstExpr, ConstKind, LayoutName, Qualifiers, Scalar, Storage, Target};
use crate::arena::{Arena, handle};

/// An identifier. Short ones are stored inline, and all are cheap to clone.
pub type Name = smol_str::SmolStr;

/// A scalar, a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Shape {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Shape {
    pub const INT: Shape = Shape {
        scalar: Scalar::Int,
        columns: 1,
        rows: 1,
    };

    pub fn components(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    pub fn name(self) -> String {
        let (name, prefix) = self.scalar.spelling();
        match (self.columns, self.rows) {
            (1, 1) => name.to_owned(),
            (1, rows) => format!("{prefix}vec{rows}"),
            (columns, rows) if columns == rows => format!("{prefix}mat{rows}"),
            (columns, rows) => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueClass {
    Sampler,
    Image,
    AtomicCounter,
    /// Vulkan's `texture2D`: a sampler without its state.
    Texture,
    /// Vulkan's `sampler`: that state alone.
    SamplerState,
    /// Vulkan's `subpassInput`: what an earlier subpass drew at the same pixel.
    InputAttachment,
    AccelerationStructure,
    /// `rayQueryEXT`. It is the one opaque type that is a local variable, and that a shader changes.
    RayQuery,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
    Multisample,
    External,
    ExternalYuv,
}

/// A sampler, an image or an atomic counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub class: OpaqueClass,
    pub texel: Scalar,
    pub dimension: Dimension,
    pub arrayed: bool,
    pub shadow: bool,
}

impl Opaque {
    fn has_precision(self) -> bool {
        !matches!(
            self.class,
            OpaqueClass::AccelerationStructure | OpaqueClass::RayQuery
        )
    }

    /// Whether it samples floats, and is neither an array texture nor a shadow sampler.
    pub fn is_plain_sampler(self) -> bool {
        let has_floats = self.texel == Scalar::Float;
        self.class == OpaqueClass::Sampler && has_floats && !self.arrayed && !self.shadow
    }
    pub fn name(self) -> String {
        let class = match self.class {
            OpaqueClass::Sampler => "sampler",
            OpaqueClass::Image => "image",
            OpaqueClass::AtomicCounter => return "atomic_uint".to_owned(),
            OpaqueClass::Texture => "texture",
            OpaqueClass::AccelerationStructure => return "accelerationStructureEXT".to_owned(),
            OpaqueClass::RayQuery => return "rayQueryEXT".to_owned(),
            OpaqueClass::InputAttachment => {
                let samples = if self.dimension == Dimension::Multisample {
                    "MS"
                } else {
                    ""
                };
                return [self.texel.spelling().1, "subpassInput", samples].concat();
            }
            OpaqueClass::SamplerState if self.shadow => return "samplerShadow".to_owned(),
            OpaqueClass::SamplerState => return "sampler".to_owned(),
        };
        let dimension = match self.dimension {
            Dimension::D1 => "1D",
            Dimension::D2 => "2D",
            Dimension::D3 => "3D",
            Dimension::Cube => "Cube",
            Dimension::Rect => "2DRect",
            Dimension::Buffer => "Buffer",
            Dimension::Multisample => "2DMS",
            Dimension::External => "ExternalOES",
            Dimension::ExternalYuv => return "__samplerExternal2DY2YEXT".to_owned(),
        };
        let arrayed = if self.arrayed { "Array" } else { "" };
        let shadow = if self.shadow { "Shadow" } else { "" };
        [self.texel.spelling().1, class, dimension, arrayed, shadow].concat()
    }
}

handle!(ArrayId);
handle!(StructId);
handle!(SubroutineId);

/// Within one [`Types`], equal types compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Basic(Shape),
    Opaque(Opaque),
    Array(ArrayId),
    /// A struct or an interface block.
    Struct(StructId),
    Subroutine(SubroutineId),
    /// A buffer reference to this block. Only `lower` needs to know the block, and it ends by
    /// replacing each such type with [`Type::ADDRESS`].
    Reference(StructId),
}

impl Type {
    pub const BOOL: Type = Type::vector(Scalar::Bool, 1);
    pub const INT: Type = Type::vector(Scalar::Int, 1);
    pub const UINT: Type = Type::vector(Scalar::Uint, 1);
    pub const ADDRESS: Type = Type::vector(Scalar::Address, 1);
    pub const FLOAT: Type = Type::vector(Scalar::Float, 1);

    /// A vector, or a scalar where `width` is 1.
    pub const fn vector(scalar: Scalar, width: u8) -> Type {
        Type::matrix(scalar, 1, width)
    }

    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Type {
        Type::Basic(Shape {
            scalar,
            columns,
            rows,
        })
    }

    pub fn shape(self) -> Option<Shape> {
        match self {
            Type::Basic(shape) => Some(shape),
            _ => None,
        }
    }

    /// The type of the components of a scalar, vector or matrix.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Basic(shape) => Some(shape.scalar),
            _ => None,
        }
    }

    /// The number of components of a scalar or vector.
    pub fn width(self) -> Option<u8> {
        match self {
            Type::Basic(shape) if shape.columns == 1 => Some(shape.rows),
            _ => None,
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Type::Basic(shape) if shape.rows == 1)
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Type::Basic(shape) if shape.columns == 1 && shape.rows > 1)
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Type::Basic(shape) if shape.columns > 1)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Basic(shape) if shape.scalar.is_float())
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Type::Array(_) | Type::Struct(_))
    }

    /// The type whose `precision` statement applies to this one, if it takes a precision.
    pub fn precision_class(self) -> Option<Type> {
        match self {
            Type::Basic(shape) => match shape.scalar {
                Scalar::Float => Some(Type::FLOAT),
                Scalar::Int | Scalar::Uint => Some(Type::INT),
                _ => None,
            },
            Type::Opaque(opaque) if opaque.has_precision() => Some(self),
            _ => None,
        }
    }

    /// The same shape with other components.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        match self {
            Type::Basic(shape) => Type::Basic(Shape { scalar, ..shape }),
            other => other,
        }
    }

    /// A scalar or vector of the same components.
    pub fn with_width(self, width: u8) -> Type {
        match self {
            Type::Basic(shape) => Type::vector(shape.scalar, width),
            other => other,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Length {
    Known(u32),
    /// Decided by the linker or at run time.
    Unsized,
    /// An expression over `gl_Max*` constants.
    Symbolic(Rc<ConstExpr>),
    /// An expression over specialization constants.
    Specialized {
        expression: Rc<ConstExpr>,
        /// Its value, after the option `uniforms`.
        count: u32,
        /// Its value for the defaults in the source. The offsets in a block follow this one.
        default: u32,
    },
}

impl Length {
    pub fn of_limit(limit: BuiltIn, target: &Target) -> Length {
        if target.runs_on == Api::Vulkan {
            return Length::Known(limit.assumed_limit()[0] as u32);
        }
        Length::Symbolic(ConstExpr::int(ConstKind::Limit(limit), Vec::new()).into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// Set where a block's member repeats the block's storage qualifier.
    pub storage: Option<Storage>,
}

impl Field {
    /// Which built-in variable it is, for a member of `gl_PerVertex`.
    pub fn builtin(&self) -> Option<BuiltIn> {
        BuiltIn::named(&self.name)
    }

    /// Whether it states its own `offset` or `align`.
    pub fn is_placed(&self) -> bool {
        let layout = &self.qualifiers.layout;
        layout.has(LayoutName::Offset) || layout.has(LayoutName::Align)
    }
}

#[derive(Clone, Debug)]
pub struct Struct {
    /// Empty for `struct { ... } s;`.
    pub name: Name,
    pub fields: Vec<Field>,
    pub is_block: bool,
    /// Built in, like `gl_LightSourceParameters`, and so never declared.
    pub is_builtin: bool,
}

/// The arrays, structs and subroutine types of one stage.
#[derive(Clone, Debug, Default)]
pub struct Types {
    pub arrays: Arena<ArrayId, Array>,
    pub structs: Arena<StructId, Struct>,
    pub subroutines: Arena<SubroutineId, Name>,
}

impl Types {
    pub fn array(&mut self, element: Type, length: Length) -> Type {
        let array = Array { element, length };
        let known = self.arrays.iter().find(|(_, other)| **other == array);
        let known = known.map(|(id, _)| id);
        Type::Array(known.unwrap_or_else(|| self.arrays.push(array)))
    }

    /// The counterpart of a type of another stage, which is added here if it is new.
    pub fn import(&mut self, from: &Types, ty: Type) -> Type {
        match ty {
            Type::Array(array) => {
                let element = self.import(from, from.arrays[array].element);
                self.array(element, from.arrays[array].length.clone())
            }
            Type::Struct(id) => {
                let mut definition = from.structs[id].clone();
                for field in &mut definition.fields {
                    field.ty = self.import(from, field.ty);
                }
                let shape = |it: &Struct| {
                    Vec::from_iter(it.fields.iter().map(|field| (field.name.clone(), field.ty)))
                };
                let mut known = self.structs.iter();
                let twin = known
                    .find(|(_, other)| {
                        other.name == definition.name && shape(other) == shape(&definition)
                    })
                    .map(|(id, _)| id);
                drop(known);
                Type::Struct(twin.unwrap_or_else(|| self.structs.push(definition)))
            }
            _ => ty,
        }
    }

    /// What indexing `ty` gives: an element, a column or a component.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Array(array) => Some(self.arrays[array].element),
            Type::Basic(shape) if shape.columns > 1 => Some(ty.with_width(shape.rows)),
            Type::Basic(shape) if shape.rows > 1 => Some(ty.with_width(1)),
            _ => None,
        }
    }

    /// `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Type::Array(array) = ty {
            ty = self.arrays[array].element;
        }
        ty
    }

    /// How many elements `ty` has in all its array dimensions together. An unknown length counts as one.
    pub fn element_total(&self, ty: Type) -> i64 {
        let Type::Array(_) = ty else { return 1 };
        let each = self.element_total(self.part(ty, 0));
        each.saturating_mul(self.part_count(ty).unwrap_or(1).into())
    }

    /// `ty` with other elements inside its array dimensions.
    pub fn with_innermost(&mut self, ty: Type, innermost: Type) -> Type {
        let Type::Array(array) = ty else {
            return innermost;
        };
        let Array { element, length } = self.arrays[array].clone();
        let element = self.with_innermost(element, innermost);
        self.array(element, length)
    }

    pub fn fields(&self, ty: Type) -> &[Field] {
        match ty {
            Type::Struct(id) => &self.structs[id].fields,
            _ => &[],
        }
    }

    /// The fields of the struct or block that `ty` is, or is an array of.
    pub fn members(&self, ty: Type) -> &[Field] {
        self.fields(self.innermost(ty))
    }

    /// The array type `array` with another length.
    pub fn resized(&mut self, array: Type, length: Length) -> Type {
        self.array(self.part(array, 0), length)
    }

    /// How many fields, elements, columns or components `ty` has, if that is known.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Struct(id) => Some(self.structs[id].fields.len() as u32),
            Type::Array(array) => match self.arrays[array].length {
                Length::Known(length) => Some(length),
                _ => None,
            },
            Type::Basic(shape) if shape.columns > 1 => Some(shape.columns.into()),
            Type::Basic(shape) if shape.rows > 1 => Some(shape.rows.into()),
            _ => None,
        }
    }

    /// Like [`Types::part_count`], but it assumes that no specialization constant is overridden.
    pub fn specialized_count(&self, ty: Type) -> Option<u32> {
        if let Type::Array(array) = ty
            && let Length::Specialized { count, .. } = self.arrays[array].length
        {
            return Some(count);
        }
        self.part_count(ty)
    }

    /// The type of a field, element, column or component.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match self.element(ty) {
            Some(element) => element,
            None => self.fields(ty)[index as usize].ty,
        }
    }

    /// The name of a part of `whole`, whose type is `ty`: `whole.field` or `whole[2]`.
    pub fn part_name(&self, whole: &str, ty: Type, index: u32) -> String {
        match self.fields(ty).get(index as usize) {
            Some(field) => format!("{whole}.{}", field.name),
            None => format!("{whole}[{index}]"),
        }
    }

    /// The number of scalars in `ty`, or `None` if it holds an opaque type or an unknown length.
    pub fn components(&self, ty: Type) -> Option<usize> {
        match ty {
            Type::Basic(shape) => Some(shape.components()),
            Type::Reference(_) => Some(1),
            Type::Array(array) => {
                let each = self.components(self.arrays[array].element)?;
                each.checked_mul(self.part_count(ty)? as usize)
            }
            Type::Struct(_) => self.part_offset(ty, self.part_count(ty)?),
            _ => None,
        }
    }

    /// The number of scalars that come before a part.
    pub fn part_offset(&self, ty: Type, index: u32) -> Option<usize> {
        if let Some(element) = self.element(ty) {
            return self.components(element)?.checked_mul(index as usize);
        }
        let mut offset = 0usize;
        for field in &self.fields(ty)[..index as usize] {
            offset = offset.checked_add(self.components(field.ty)?)?;
        }
        Some(offset)
    }

    /// Whether `test` holds for `ty`, or for an element or field at any depth.
    pub fn contains(&self, ty: Type, test: &dyn Fn(Type) -> bool) -> bool {
        test(ty)
            || match ty {
                Type::Array(array) => self.contains(self.arrays[array].element, test),
                Type::Basic(_) => false,
                _ => (self.fields(ty).iter()).any(|field| self.contains(field.ty, test)),
            }
    }

    /// Whether `ty` is an opaque type of this class, or an array of them.
    pub fn is_opaque(&self, ty: Type, class: OpaqueClass) -> bool {
        matches!(self.innermost(ty), Type::Opaque(opaque) if opaque.class == class)
    }

    /// The definition of the block that `ty` is, or is an array of.
    pub fn block(&self, ty: Type) -> Option<&Struct> {
        match self.innermost(ty) {
            Type::Struct(id) if self.structs[id].is_block => Some(&self.structs[id]),
            _ => None,
        }
    }

    pub fn contains_scalar(&self, ty: Type, test: fn(Scalar) -> bool) -> bool {
        self.contains(ty, &|ty| ty.scalar().is_some_and(test))
    }

    /// GLSL 4.4.2.1: what transform feedback captures is aligned to its widest scalar.
    pub fn feedback_alignment(&self, ty: Type) -> i64 {
        let has_64_bits = self.contains_scalar(ty, Scalar::is_64_bit);
        if has_64_bits { 8 } else { 4 }
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        matches!(ty, Type::Array(id) if matches!(self.arrays[id].length, Length::Unsized))
    }

    /// Takes the arrays and structs in `ty` apart, and sums `weight` over the pieces. An unknown
    /// length counts as one, and the sum saturates.
    pub fn sum(&self, ty: Type, weight: fn(Type) -> u32) -> u32 {
        match ty {
            Type::Array(_) => {
                let each = self.sum(self.part(ty, 0), weight);
                each.saturating_mul(self.specialized_count(ty).unwrap_or(1))
            }
            Type::Struct(_) => (self.fields(ty).iter())
                .map(|field| self.sum(field.ty, weight))
                .fold(0, u32::saturating_add),
            _ => weight(ty),
        }
    }

    /// The locations of a varying: one for each column, or two if it has over 128 bits.
    pub fn locations(&self, ty: Type) -> u32 {
        self.sum(ty, |leaf| match leaf.shape() {
            Some(shape) if shape.scalar.is_64_bit() && shape.rows > 2 => 2 * shape.columns as u32,
            Some(shape) => shape.columns.into(),
            None => 0,
        })
    }

    pub fn contains_opaque(&self, ty: Type) -> bool {
        self.contains(ty, &|ty| {
            matches!(ty, Type::Opaque(_) | Type::Subroutine(_))
        })
    }

    pub fn contains_array(&self, ty: Type) -> bool {
        self.contains(ty, &|ty| matches!(ty, Type::Array(_)))
    }

    /// The outermost length, if `ty` is an array.
    pub fn length(&self, ty: Type) -> Option<&Length> {
        match ty {
            Type::Array(array) => Some(&self.arrays[array].length),
            _ => None,
        }
    }

    /// The dimensions of an array as they follow a name: `[2][3]`.
    pub fn dimensions(&self, mut ty: Type) -> String {
        let mut text = String::new();
        while let Type::Array(array) = ty {
            text += &match &self.arrays[array].length {
                Length::Known(length) => format!("[{length}]"),
                Length::Unsized => "[]".to_owned(),
                Length::Symbolic(expression) | Length::Specialized { expression, .. } => {
                    format!("[{expression}]")
                }
            };
            ty = self.arrays[array].element;
        }
        text
    }

    /// The type as GLSL spells it: `vec2[3]`.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".to_owned(),
            Type::Basic(shape) => shape.name(),
            Type::Opaque(opaque) => opaque.name(),
            Type::Array(_) => self.name(self.innermost(ty)) + &self.dimensions(ty),
            Type::Struct(id) | Type::Reference(id) => self.structs[id].name.to_string(),
            Type::Subroutine(id) => self.subroutines[id].to_string(),
        }
    }
}
