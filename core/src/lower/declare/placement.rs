//! Checks that the explicit offsets and locations of a block's members can be met.

use std::ops::Range;

use crate::language::{Field, Form, Layout, LayoutRule, Storage, Type, Types};
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, Ident};

/// How `std140` or `std430` lays out one member.
#[derive(Clone, Copy)]
struct Packing {
    is_std140: bool,
    is_row_major: bool,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

impl Packing {
    fn with(self, layout: &Layout) -> Packing {
        let order = layout
            .0
            .iter()
            .rfind(|item| LayoutRule::form_of(&item.name) == Some(Form::Order));
        Packing {
            is_row_major: order.map_or(self.is_row_major, |item| item.name == "row_major"),
            ..self
        }
    }

    /// An unknown length counts as one element.
    fn extent(self, types: &Types, ty: Type) -> Extent {
        if let Some(shape) = ty.shape() {
            let is_transposed = self.is_row_major && ty.is_matrix();
            let (count, width) = if is_transposed {
                (shape.rows, shape.columns)
            } else {
                (shape.columns, shape.rows)
            };
            let bytes = if shape.scalar.is_64_bit() { 8 } else { 4 };
            let vector = Extent {
                size: bytes * u64::from(width),
                alignment: bytes * u64::from(width.next_power_of_two()),
            };
            return if count == 1 {
                vector
            } else {
                self.repeated(vector, count.into())
            };
        }
        if let Some(element) = types.element(ty) {
            return self.repeated(
                self.extent(types, element),
                types.part_count(ty).unwrap_or(1),
            );
        }
        let mut whole = Extent {
            size: 0,
            alignment: 1,
        };
        for field in types.fields(ty) {
            let own = self.extent(types, field.ty);
            whole = Extent {
                size: whole.size.next_multiple_of(own.alignment) + own.size,
                alignment: whole.alignment.max(own.alignment),
            };
        }
        self.repeated(whole, 1)
    }

    /// Sizes stop growing far past any offset that can be written.
    fn repeated(self, element: Extent, count: u32) -> Extent {
        let alignment = element.alignment.max(if self.is_std140 { 16 } else { 1 });
        Extent {
            size: element
                .size
                .next_multiple_of(alignment)
                .saturating_mul(count.into())
                .min(1 << 40),
            alignment,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn check_offsets(
        &mut self,
        members: &[(&Field, Ident)],
        layout: &Layout,
        storage: Storage,
        at: At,
    ) -> Checked<()> {
        let is_explicit = |layout: &Layout| layout.has("offset") || layout.has("align");
        if !is_explicit(layout)
            && !members
                .iter()
                .any(|(field, _)| is_explicit(&field.qualifiers.layout))
        {
            return Ok(());
        }
        let own = layout
            .0
            .iter()
            .rfind(|item| LayoutRule::form_of(&item.name) == Some(Form::Packing));
        let is_std140 = match own
            .map(|item| item.name.as_str())
            .or(self.layout.choice(storage, Form::Packing))
        {
            Some("std140") => true,
            Some("std430") => false,
            _ => {
                return self.error(
                    at,
                    "`offset` and `align` need the layout `std140` or `std430`",
                );
            }
        };
        let is_row_major = self.layout.choice(storage, Form::Order) == Some("row_major");
        let packing = Packing {
            is_std140,
            is_row_major,
        }
        .with(layout);
        let mut end = 0;
        for &(field, name) in members {
            let own = &field.qualifiers.layout;
            let Extent { size, alignment } = packing.with(own).extent(&self.b.types, field.ty);
            let stated = own.value("offset").map(|offset| offset as u64);
            if stated.is_some_and(|offset| offset % alignment != 0) {
                return self.error(
                    name.at,
                    format!("the offset of this member must be a multiple of {alignment}"),
                );
            }
            if stated.is_some_and(|offset| offset < end) {
                return self.error(
                    name.at,
                    format!("the member before this one ends only at offset {end}"),
                );
            }
            let asked = own.value("align").or(layout.value("align")).unwrap_or(1) as u64;
            end = stated.unwrap_or(end).next_multiple_of(alignment.max(asked)) + size;
        }
        Ok(())
    }

    pub(super) fn check_locations(
        &mut self,
        members: &[(&Field, Ident)],
        layout: &Layout,
    ) -> Checked<()> {
        let needs_own = !layout.has("location")
            && members
                .iter()
                .any(|(field, _)| field.qualifiers.layout.has("location"));
        let mut next = layout.value("location");
        let mut taken: Vec<Range<i64>> = Vec::new();
        for &(field, name) in members {
            let own = &field.qualifiers.layout;
            self.ensure(
                own.has("location") || !needs_own,
                name.at,
                "in a block without a `location`, all members have one or none has",
            )?;
            let Some(first) = own.value("location").or(next) else {
                self.ensure(
                    !own.has("component"),
                    name.at,
                    "`component` needs a `location`",
                )?;
                continue;
            };
            let end = first.saturating_add(location_count(&self.b.types, field.ty));
            next = Some(end);
            // Members that choose their components may share a location.
            if !own.has("component") {
                let is_free = taken
                    .iter()
                    .all(|other| other.end <= first || end <= other.start);
                self.ensure(
                    is_free,
                    name.at,
                    "this member gets a location that another one has",
                )?;
                taken.push(first..end);
            }
        }
        Ok(())
    }
}

fn location_count(types: &Types, ty: Type) -> i64 {
    match ty {
        Type::Basic(shape) => {
            i64::from(shape.columns)
                * if shape.scalar.is_64_bit() && shape.rows > 2 {
                    2
                } else {
                    1
                }
        }
        Type::Array(_) => location_count(types, types.part(ty, 0))
            .saturating_mul(types.part_count(ty).unwrap_or(1).into()),
        _ => types.fields(ty).iter().fold(0, |sum, field| {
            sum.saturating_add(location_count(types, field.ty))
        }),
    }
}
