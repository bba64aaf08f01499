//! Chooses the type that a value is stored as.

use crate::language::wgsl::{self, has_scalar};
use crate::language::{
    BlockLayout, Field, LayoutItem, LayoutName, Length, Name, Qualifiers, Scalar, Shape, Struct,
    StructId, Type, Types,
};
use crate::sort::sort_by_key;

/// In a uniform buffer, arrays, their elements and structs must start at a multiple of this.
const UNIFORM_ALIGNMENT: u64 = 16;

/// How the stored type differs from the source's.
#[derive(PartialEq)]
pub enum Form {
    Same,
    /// Each `bool` is a `uint`.
    Integers,
    /// The integer is atomic.
    Atomic,
    /// The scalar or vector is at the start of a vector of four, in this form.
    Widened(Box<Form>),
    /// The matrix is stored as its transpose, in this form.
    Transposed(Box<Form>),
    /// An array holds the elements, columns or components, in this form.
    Elements(Box<Form>),
    /// For each field, the position of the stored field that holds it, and its form there.
    Fields(Vec<(u32, Form)>),
    /// The last resort, for a member of a block: it lies this many bytes into an array of `uint` or `uvec4`.
    Words(u64, BlockLayout),
}

type Stored = (Type, Form);

pub struct Chooser<'a> {
    pub types: &'a mut Types,
    pub is_uniform: bool,
    /// The fields that lead to each atomic part of the variable, and those that lead to the current part.
    pub atomic_paths: &'a [Vec<u32>],
    pub path: Vec<u32>,
}

/// A field of a stored struct, and the fields of the source's that it holds.
struct Member {
    name: Name,
    offset: u64,
    /// Where the source's fields end.
    end: u64,
    /// `None` if it must be stored as words.
    stored: Option<Stored>,
    /// The position and the offset of each.
    sources: Vec<(usize, u64)>,
}

impl Chooser<'_> {
    /// `rules` is `None` for a shared variable, whose layout nobody sees.
    pub fn variable(&mut self, ty: Type, rules: Option<BlockLayout>) -> Option<Stored> {
        let (Type::Struct(id), Some(rules)) = (ty, rules) else {
            return self.part(ty, None, None);
        };
        let mut members = self.members(id, Some(rules));
        self.fall_back_on_words(&mut members);
        let fields = self.types.structs[id].fields.clone();
        let mut is_unsized = fields
            .last()
            .is_some_and(|last| self.types.is_unsized(last.ty));
        for member in members.iter_mut().rev() {
            if member.stored.is_none() {
                member.stored = Some((self.words(member, is_unsized), Form::Words(0, rules)));
            }
            is_unsized = false;
        }
        Some(self.structure(id, members, None))
    }

    /// `stride` is set for the element of an array. Gives `None` if no type has the layout.
    fn part(
        &mut self,
        ty: Type,
        rules: Option<BlockLayout>,
        stride: Option<u64>,
    ) -> Option<Stored> {
        match ty {
            Type::Basic(shape) if !has_scalar(shape.scalar) => None,
            Type::Basic(shape) if shape.columns > 1 => self.matrix(shape, rules),
            Type::Basic(shape) if self.atomic_paths.contains(&self.path) => {
                let atomic = wgsl::atomic(shape.scalar);
                let count = stride.map_or(shape.rows.into(), |bytes| bytes as u32 / 4);
                Some(match shape.rows {
                    1 => (atomic, Form::Atomic),
                    _ => (
                        self.types.array(atomic, Length::Known(count)),
                        Form::Elements(Box::new(Form::Atomic)),
                    ),
                })
            }
            Type::Basic(shape) if shape.scalar == Scalar::Bool && rules.is_some() => {
                Some((ty.with_scalar(Scalar::Uint), Form::Integers))
            }
            Type::Array(array) => {
                let (element, length) = (
                    self.types.part(ty, 0),
                    self.types.arrays[array].length.clone(),
                );
                let stride = rules.map(|rules| rules.stride(self.types, element));
                let (stored, form) = self.array(element, length, rules, stride)?;
                Some((
                    stored,
                    if form == Form::Same {
                        form
                    } else {
                        Form::Elements(Box::new(form))
                    },
                ))
            }
            Type::Struct(id) => {
                let members = self.members(id, rules.map(BlockLayout::nested));
                members
                    .iter()
                    .all(|member| member.stored.is_some())
                    .then(|| self.structure(id, members, stride))
            }
            _ => Some((ty, Form::Same)),
        }
    }

    fn matrix(&mut self, shape: Shape, rules: Option<BlockLayout>) -> Option<Stored> {
        let (ty, column) = (Type::Basic(shape), Type::vector(shape.scalar, shape.rows));
        let Some(rules) = rules else {
            return Some((ty, Form::Same));
        };
        if rules.is_row_major {
            let transposed = Shape {
                columns: shape.rows,
                rows: shape.columns,
                ..shape
            };
            let (stored, form) = self.matrix(
                transposed,
                Some(BlockLayout {
                    is_row_major: false,
                    ..rules
                }),
            )?;
            return Some((stored, Form::Transposed(Box::new(form))));
        }
        let stride = rules.matrix_stride(shape).into();
        if stride == wgsl::stride(self.types, column) {
            return Some((ty, Form::Same));
        }
        let (stored, form) = self.array(
            column,
            Length::Known(shape.columns.into()),
            Some(rules),
            Some(stride),
        )?;
        Some((stored, Form::Elements(Box::new(form))))
    }

    /// The stored array, and the form of its elements.
    fn array(
        &mut self,
        element: Type,
        length: Length,
        rules: Option<BlockLayout>,
        stride: Option<u64>,
    ) -> Option<Stored> {
        let (mut stored, mut form) = self.part(element, rules, stride)?;
        if let Some(stride) = stride {
            if stored.width().is_some() && wgsl::stride(self.types, stored) < stride {
                (stored, form) = (stored.with_width(4), Form::Widened(Box::new(form)));
            }
            if wgsl::stride(self.types, stored) != stride
                || self.is_uniform && stride % UNIFORM_ALIGNMENT != 0
            {
                return None;
            }
        }
        Some((self.types.array(stored, length), form))
    }

    /// One member for each field, by offset. A member has no stored type if that would not fit in its place.
    fn members(&mut self, id: StructId, rules: Option<BlockLayout>) -> Vec<Member> {
        let fields = self.types.structs[id].fields.clone();
        let places = rules.map(|rules| rules.place(self.types, &fields));
        let mut members = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            self.path.push(index as u32);
            let stored = self.part(
                field.ty,
                rules.map(|it| it.with(&field.qualifiers.layout)),
                None,
            );
            self.path.pop();
            let (offset, end) = places
                .as_ref()
                .map_or((0, 0), |it| (it[index].offset, it[index].end()));
            members.push(Member {
                name: field.name.clone(),
                offset,
                end,
                stored,
                sources: vec![(index, offset)],
            });
        }
        if rules.is_none() {
            return members;
        }
        sort_by_key(&mut members, |member| member.offset as usize);
        let mut limit = u64::MAX;
        for member in members.iter_mut().rev() {
            member
                .stored
                .take_if(|(ty, _)| !self.fits(*ty, member.offset, limit));
            limit = member.offset;
        }
        members
    }

    /// Whether WGSL can put a member at `offset`, and the next one at `limit`.
    fn fits(&self, ty: Type, offset: u64, limit: u64) -> bool {
        let extent = wgsl::extent(self.types, ty);
        let step = if self.is_uniform && ty.is_aggregate() {
            UNIFORM_ALIGNMENT
        } else {
            1
        };
        offset.is_multiple_of(extent.alignment.max(step))
            && offset + extent.size.next_multiple_of(step) <= limit
    }

    /// The size of one element of an array of words.
    fn word_size(&self) -> u64 {
        if self.is_uniform {
            UNIFORM_ALIGNMENT
        } else {
            4
        }
    }

    /// Extends each member without a stored type to whole words, and merges it with those that it then
    /// overlaps.
    fn fall_back_on_words(&self, members: &mut Vec<Member>) {
        for mut member in std::mem::take(members) {
            loop {
                if member.stored.is_none() {
                    member.offset -= member.offset % self.word_size();
                    member.end = member.end.next_multiple_of(self.word_size());
                }
                let end_of = |it: &Member| {
                    it.stored.as_ref().map_or(it.end, |(ty, _)| {
                        it.offset + wgsl::extent(self.types, *ty).size
                    })
                };
                let Some(mut earlier) = members.pop_if(|last| end_of(last) > member.offset) else {
                    break;
                };
                earlier.sources.append(&mut member.sources);
                member = Member {
                    offset: earlier.offset.min(member.offset),
                    end: earlier.end.max(member.end),
                    stored: None,
                    ..earlier
                };
            }
            members.push(member);
        }
    }

    fn words(&mut self, member: &Member, is_unsized: bool) -> Type {
        let count = (member.end - member.offset) / self.word_size();
        let word = Type::UINT.with_width((self.word_size() / 4) as u8);
        self.types.array(
            word,
            if is_unsized {
                Length::Unsized
            } else {
                Length::Known(count as u32)
            },
        )
    }

    /// The stored struct with these members, padded to `size` bytes. If it needs no change, that is the
    /// source's own.
    fn structure(&mut self, id: StructId, members: Vec<Member>, size: Option<u64>) -> Stored {
        let source = self.types.structs[id].clone();
        let field = |name: &str, ty| Field {
            name: name.into(),
            ty,
            qualifiers: Qualifiers::default(),
            storage: None,
        };
        let mut forms = Vec::from_iter(source.fields.iter().map(|_| (0, Form::Same)));
        let (mut fields, mut end) = (Vec::new(), 0u64);
        // WGSL places a member by giving the one before it a `@size`. So a first member whose offset is not 0
        // needs padding before it.
        if let Some(first) = members.first().filter(|first| first.offset > 0) {
            fields.push(field(
                "padding",
                Type::vector(
                    if first.offset < 4 {
                        Scalar::Half
                    } else {
                        Scalar::Uint
                    },
                    1,
                ),
            ));
            end = first.offset.min(4);
        }
        let has_layout = members.iter().any(|member| member.end > 0);
        let mut add = |types: &Types, fields: &mut Vec<Field>, mut new: Field, offset: u64| {
            let extent = wgsl::extent(types, new.ty);
            if has_layout && offset != end.next_multiple_of(extent.alignment) {
                new.qualifiers
                    .layout
                    .0
                    .push(LayoutItem::new(LayoutName::Offset, Some(offset as i64)));
            }
            end = offset + extent.size;
            fields.push(new);
        };
        for member in members {
            let (ty, form) = member.stored.expect("each member has a stored type");
            let position = fields.len() as u32;
            add(
                self.types,
                &mut fields,
                field(&member.name, ty),
                member.offset,
            );
            let Form::Words(_, rules) = form else {
                forms[member.sources[0].0] = (position, form);
                continue;
            };
            for (index, offset) in member.sources {
                forms[index] = (
                    position,
                    Form::Words(
                        offset - member.offset,
                        rules.with(&source.fields[index].qualifiers.layout),
                    ),
                );
            }
        }
        let natural = wgsl::struct_size(self.types, &fields);
        if let Some(size) = size.filter(|&size| size >= natural + 4) {
            add(
                self.types,
                &mut fields,
                field("padding", Type::UINT),
                size - 4,
            );
        }
        let is_plain = |fields: &[Field]| fields.iter().all(|field| !field.is_placed());
        let is_kept = |(index, (position, form)): (u32, &(u32, Form))| {
            index == *position && *form == Form::Same
        };
        if fields.len() == forms.len()
            && is_plain(&fields)
            && is_plain(&source.fields)
            && (0..).zip(&forms).all(is_kept)
        {
            return (Type::Struct(id), Form::Same);
        }
        (
            self.intern(Struct { fields, ..source }),
            Form::Fields(forms),
        )
    }

    fn intern(&mut self, new: Struct) -> Type {
        let is_alike = |(a, b): (&Field, &Field)| {
            (&a.name, a.ty, &a.qualifiers) == (&b.name, b.ty, &b.qualifiers)
        };
        let is_twin = |old: &Struct| {
            old.name == new.name
                && old.fields.len() == new.fields.len()
                && old.fields.iter().zip(&new.fields).all(is_alike)
        };
        let twin = self
            .types
            .structs
            .handles()
            .find(|&id| is_twin(&self.types.structs[id]));
        Type::Struct(twin.unwrap_or_else(|| self.types.structs.push(new)))
    }
}
