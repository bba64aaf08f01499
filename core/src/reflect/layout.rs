//! Offsets under `std140` and `std430`: "Standard Uniform Block Layout" in the OpenGL
//! specification.

use super::number;
use crate::api::{Numeric, Primitive};
use crate::language::{Field, Layout, Length, Scalar, Shape, Type, Types};
use crate::{Member, limits};

/// The layout qualifiers in force.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    packing: Packing,
    row_major: bool,
    align: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Packing {
    /// `shared` or `packed`.
    #[default]
    Driver,
    Std140,
    Std430,
}

impl Rules {
    pub fn with(mut self, layout: &Layout) -> Rules {
        for item in &layout.0 {
            match item.name.to_ascii_lowercase().as_str() {
                "shared" | "packed" => self.packing = Packing::Driver,
                "std140" => self.packing = Packing::Std140,
                "std430" => self.packing = Packing::Std430,
                "row_major" => self.row_major = true,
                "column_major" => self.row_major = false,
                _ => {}
            }
        }
        self.align = number(layout, "align").or(self.align);
        self
    }

    /// The alignment of an array or a struct whose parts have this one.
    fn aggregate_alignment(self, alignment: u32) -> u32 {
        match self.packing {
            Packing::Std140 => alignment.max(16),
            _ => alignment,
        }
    }
}

/// The members of a block or a struct, in place.
pub struct Placed {
    pub members: Vec<Member>,
    pub size: u32,
    alignment: u32,
}

/// `None` if the driver decides the layout or a length, or if the block is absurdly large.
pub fn of_block(types: &Types, fields: &[Field], rules: Rules) -> Option<Placed> {
    if rules.packing == Packing::Driver {
        return None;
    }
    let budget = limits::REFLECTED_PARTS;
    Placer { types, budget }.fields(fields, rules)
}

struct Placer<'a> {
    types: &'a Types,
    /// How many more members there may be. Nested structs multiply.
    budget: usize,
}

impl Placer<'_> {
    fn fields(&mut self, fields: &[Field], outer: Rules) -> Option<Placed> {
        let mut members = Vec::new();
        let (mut end, mut widest, mut is_sized) = (0, 1, true);
        for field in fields {
            let rules = outer.with(&field.qualifiers.layout);
            let (mut member, alignment) = self.member(field, rules)?;
            let start = number(&field.qualifiers.layout, "offset").unwrap_or(end);
            let placement = alignment.max(rules.align.unwrap_or(1));
            member.offset = start.checked_next_multiple_of(placement)?;
            let mut lengths = member.array_sizes.iter();
            let size = lengths.try_fold(member.stride, |size, &n| size.checked_mul(n))?;
            end = member.offset.checked_add(size)?;
            widest = widest.max(alignment);
            is_sized = size != 0;
            members.push(member);
        }
        let alignment = outer.aggregate_alignment(widest);
        let size = end.checked_next_multiple_of(if is_sized { alignment } else { 1 })?;
        Some(Placed {
            members,
            size,
            alignment,
        })
    }

    /// A member at offset 0, and its alignment.
    fn member(&mut self, field: &Field, rules: Rules) -> Option<(Member, u32)> {
        self.budget = self.budget.checked_sub(1)?;
        let element = self.types.innermost(field.ty);
        let mut member = Member {
            name: field.name.to_string(),
            glsl_type: self.types.name(element),
            offset: 0,
            array_sizes: self.lengths(field.ty)?,
            stride: 0,
            matrix_stride: None,
            row_major: rules.row_major && element.is_matrix(),
            members: Vec::new(),
            numeric: None,
        };
        let mut alignment = match element {
            Type::Basic(shape) => place_numeric(&mut member, shape, rules)?,
            Type::Struct(_) => {
                let inner = Rules {
                    align: None,
                    ..rules
                };
                let placed = self.fields(self.types.fields(element), inner)?;
                (member.members, member.stride) = (placed.members, placed.size);
                placed.alignment
            }
            _ => return None,
        };
        if !member.array_sizes.is_empty() {
            alignment = rules.aggregate_alignment(alignment);
            member.stride = member.stride.checked_next_multiple_of(alignment)?;
        }
        Some((member, alignment))
    }

    fn lengths(&self, mut ty: Type) -> Option<Vec<u32>> {
        let mut lengths = Vec::new();
        while let Type::Array(array) = ty {
            let array = &self.types.arrays[array];
            lengths.push(match array.length {
                Length::Known(length) => length,
                Length::Unsized => 0,
                Length::Symbolic(_) => return None,
            });
            ty = array.element;
        }
        Some(lengths)
    }
}

/// Sizes a scalar, a vector, or a matrix as an array of vectors, and gives its alignment.
fn place_numeric(member: &mut Member, shape: Shape, rules: Rules) -> Option<u32> {
    let primitive = match shape.scalar {
        Scalar::Bool | Scalar::Uint => Primitive::U32,
        Scalar::Int => Primitive::I32,
        Scalar::Int64 => Primitive::I64,
        Scalar::Uint64 => Primitive::U64,
        Scalar::Float => Primitive::F32,
        Scalar::Double => Primitive::F64,
        Scalar::YuvStandard => return None,
    };
    let (mut vectors, mut components) = (u32::from(shape.columns), u32::from(shape.rows));
    if member.row_major {
        (vectors, components) = (components, vectors);
    }
    member.numeric = Some(Numeric { primitive, vectors });
    let alignment = components.next_power_of_two() * primitive.size();
    if vectors == 1 {
        member.stride = components * primitive.size();
        return Some(alignment);
    }
    let alignment = rules.aggregate_alignment(alignment);
    member.matrix_stride = Some(alignment);
    member.stride = vectors * alignment;
    Some(alignment)
}
