//! The members of a `std140` or `std430` block, with their offsets.

use crate::api::{Numeric, Primitive};
use crate::language::{BlockLayout, Field, Length, Packing, Scalar, Type, Types};
use crate::{Member, limits};

/// A block's members and its size. `None` if the driver decides the layout or a length, or if the
/// block is absurdly large.
pub fn of_block(types: &Types, fields: &[Field], rules: BlockLayout) -> Option<(Vec<Member>, u32)> {
    if matches!(rules.packing, Packing::Shared | Packing::Packed) {
        return None;
    }
    let budget = limits::REFLECTED_PARTS;
    let members = Lister { types, budget }.members(fields, rules)?;
    let size = match members.last() {
        Some(last) if last.array_sizes.contains(&0) => last.offset.into(),
        _ => rules.whole(&rules.place(types, fields)).size,
    };
    Some((members, size.try_into().ok()?))
}

struct Lister<'a> {
    types: &'a Types,
    /// How many more members there may be. Nested structs multiply.
    budget: usize,
}

impl Lister<'_> {
    fn members(&mut self, fields: &[Field], rules: BlockLayout) -> Option<Vec<Member>> {
        let placed = fields.iter().zip(rules.place(self.types, fields));
        placed
            .map(|(field, own)| self.member(field, own.offset, rules))
            .collect()
    }

    fn member(&mut self, field: &Field, offset: u64, outer: BlockLayout) -> Option<Member> {
        self.budget = self.budget.checked_sub(1)?;
        let rules = outer.with(&field.qualifiers.layout);
        let element = self.types.innermost(field.ty);
        let mut extent = rules.extent(self.types, element);
        if element != field.ty {
            extent = rules.array(extent, 1);
        }
        let numeric = match element.shape() {
            Some(shape) => Some(Numeric {
                primitive: primitive(shape.scalar)?,
                vectors: rules.vectors(shape),
            }),
            None => None,
        };
        Some(Member {
            name: field.name.to_string(),
            glsl_type: self.types.name(element),
            offset: offset.try_into().ok()?,
            array_sizes: self.lengths(field.ty)?,
            stride: extent.size.try_into().ok()?,
            matrix_stride: element.is_matrix().then_some(extent.alignment as u32),
            row_major: rules.is_row_major && element.is_matrix(),
            members: self.members(self.types.fields(element), rules.nested())?,
            numeric,
        })
    }

    fn lengths(&self, mut ty: Type) -> Option<Vec<u32>> {
        let mut lengths = Vec::new();
        while let Type::Array(array) = ty {
            let array = &self.types.arrays[array];
            lengths.push(match array.length {
                Length::Known(length) | Length::Specialized(_, length) => length,
                Length::Unsized => 0,
                Length::Symbolic(_) => return None,
            });
            ty = array.element;
        }
        Some(lengths)
    }
}

fn primitive(scalar: Scalar) -> Option<Primitive> {
    Some(match scalar {
        Scalar::Bool | Scalar::Uint => Primitive::U32,
        Scalar::Int => Primitive::I32,
        Scalar::Int64 => Primitive::I64,
        Scalar::Uint64 => Primitive::U64,
        Scalar::Float => Primitive::F32,
        Scalar::Double => Primitive::F64,
        Scalar::YuvStandard => return None,
    })
}
