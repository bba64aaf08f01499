//! Describes the `#[repr(C)]` structs that have the memory layout of `std140`, `std430` and `scalar`
//! blocks.
//!
//! The structs have no implicit padding. A gap between members becomes an array of bytes. A gap
//! after each column of a matrix, or after each element of an array, widens that column or element:
//! a `mat3` is `[[f32; 4]; 3]`.

use shaderopt_core::internal::{Scalar, Shape, sort_by_key};
use shaderopt_core::{Block, Member};

use crate::names::{Case, Scope, identifier};

/// The struct for a block, or for a GLSL struct inside a block. A GLSL struct that appears under
/// two layouts gets two of these.
#[derive(Debug)]
pub struct Struct {
    /// Its name in Rust and C.
    pub name: String,
    /// The name of the block or struct in GLSL.
    pub glsl_name: String,
    /// Its size in bytes, without any run-time array.
    pub size: u32,
    /// Its alignment in Rust and C.
    pub alignment: u32,
    /// Whether `alignment` is less than that of a field. In a `scalar` block, `{ double a; float b; }`
    /// takes 12 bytes, which Rust and C would otherwise pad to 16.
    pub is_packed: bool,
    /// Its members and padding, in order.
    pub fields: Vec<Field>,
}

/// A member, or the padding between two.
#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in Rust and C.
    pub name: String,
    /// The member that it holds, unless it is padding or holds only some elements of an array.
    pub member: Option<Member>,
    /// The member's declaration, such as `vec3 lights[4]`. Empty for padding.
    pub declaration: String,
    /// Its offset in bytes from the start of the struct.
    pub offset: u32,
    /// The type of its innermost elements.
    pub element: Element,
    /// The lengths of the arrays around `element`, outermost first. These include the columns and
    /// rows of a matrix. The length of a run-time array is 0.
    pub dimensions: Vec<u32>,
}

/// The innermost type of a field.
#[derive(Debug, PartialEq, Eq)]
pub enum Element {
    /// A byte of padding.
    Padding,
    /// A scalar. A GLSL `bool` is stored as a `uint`.
    Scalar(Scalar),
    /// The [`Struct`] with this name.
    Struct(String),
}

impl Struct {
    /// Whether it ends in a run-time array.
    pub fn is_unsized(&self) -> bool {
        self.fields.last().is_some_and(Field::is_unsized)
    }
}

impl Field {
    /// Whether it is a run-time array.
    pub fn is_unsized(&self) -> bool {
        self.dimensions.first() == Some(&0)
    }
}

/// The structs for those `blocks` and `references` whose layout is known, and for the structs inside
/// them.
pub(super) fn of_blocks(blocks: &[Block], references: &[Block]) -> Vec<Struct> {
    // A `buffer_reference` block with an instance name is in both lists.
    let is_new = |reference: &&Block| blocks.iter().all(|block| block.name != reference.name);
    let blocks = blocks.iter().chain(references.iter().filter(is_new));
    let mut structs = BlockStructs::default();
    let names = blocks.clone().map(|block| block.name.as_str());
    let names = structs.scope.add_all(names, Case::Camel);
    for (block, name) in blocks.zip(names) {
        if let Some(size) = block.size {
            // A `scalar` block ends before the padding of an array's last element. Its struct may
            // be longer, as nothing follows.
            let size = block.members.iter().map(Member::end).fold(size, u32::max);
            let fields = structs.fields(&block.members, size);
            structs.push(name, &block.name, size, fields);
        }
    }
    structs.list
}

/// Bytes that get a struct with a name of our choice, such as the push constants of all stages.
#[derive(PartialEq)]
pub(super) struct Layout {
    pub name: String,
    pub size: u32,
    pub members: Vec<Member>,
}

/// The structs for `layouts`, and for the structs inside them, which take none of the `reserved`
/// names.
pub(super) fn of_layouts(layouts: &[Layout], reserved: &[&str]) -> Vec<Struct> {
    let mut structs = BlockStructs {
        list: Vec::new(),
        scope: Scope::with(reserved),
    };
    for layout in layouts {
        if !reserved.contains(&layout.name.as_str()) {
            structs.scope.add(layout.name.clone());
        }
    }
    for Layout {
        name,
        size,
        members,
    } in layouts
    {
        let fields = structs.fields(members, *size);
        structs.push(name.clone(), name, *size, fields);
    }
    structs.list
}

#[derive(Default)]
struct BlockStructs {
    list: Vec<Struct>,
    scope: Scope,
}

impl BlockStructs {
    fn push(&mut self, name: String, glsl_name: &str, size: u32, fields: Vec<Field>) {
        let widest = fields
            .iter()
            .map(|field| self.alignment(field))
            .max()
            .unwrap_or(1);
        let is_packed = !size.is_multiple_of(widest) && !fields.iter().any(Field::is_unsized);
        self.list.push(Struct {
            name,
            glsl_name: glsl_name.to_owned(),
            size,
            alignment: if is_packed {
                1 << size.trailing_zeros()
            } else {
                widest
            },
            is_packed,
            fields,
        });
    }

    fn alignment(&self, field: &Field) -> u32 {
        match &field.element {
            Element::Padding => 1,
            Element::Scalar(scalar) => scalar.bits() / 8,
            Element::Struct(name) => {
                let nested = self.list.iter().find(|nested| nested.name == *name);
                nested.map_or(1, |nested| nested.alignment)
            }
        }
    }

    fn fields(&mut self, members: &[Member], size: u32) -> Vec<Field> {
        let mut scope = Scope::default();
        let names = scope.add_all(members.iter().map(|member| &*member.name), Case::Snake);
        // Vulkan lets a block declare its members in any order of their offsets.
        let mut members = Vec::from_iter(members.iter().zip(names));
        sort_by_key(&mut members, |(member, _)| member.offset);
        let next_offsets = members.iter().skip(1).map(|(next, _)| next.offset);
        let limits = Vec::from_iter(next_offsets.chain([size]));
        let mut fields = Vec::new();
        let mut end = 0;
        for ((member, name), limit) in members.into_iter().zip(limits) {
            fields.extend(padding(end, member.offset, &mut scope));
            end = member.end();
            if end > limit && limit > end - member.stride && member.shape.is_none() {
                fields.extend(self.cut_short(member, name, limit, &mut scope));
                end = limit;
            } else {
                fields.push(self.field(member, name));
            }
        }
        fields.extend(padding(end, size, &mut scope));
        fields
    }

    /// The fields for an array of structs that must end at the offset `limit`. In a `scalar` block,
    /// the next member may start in the padding of the last element. That element then becomes a
    /// field of its own, with a shorter struct.
    fn cut_short(
        &mut self,
        array: &Member,
        name: String,
        limit: u32,
        scope: &mut Scope,
    ) -> Vec<Field> {
        let (mut others, mut last) = (array.clone(), array.clone());
        others.array_sizes = vec![array.array_sizes.iter().product::<u32>() - 1];
        last.array_sizes.clear();
        last.offset = others.end();
        last.stride = limit - last.offset;
        let last_name = scope.add(format!("{name}_last"));
        let parts = [(others, name), (last, last_name)].into_iter();
        let parts = parts.filter(|(part, _)| part.array_sizes != [0]);
        let field = |(part, name)| Field {
            member: None,
            ..self.field(&part, name)
        };
        parts.map(field).collect()
    }

    fn field(&mut self, member: &Member, name: String) -> Field {
        let mut dimensions = member.array_sizes.clone();
        let element = match member.shape {
            Some(shape) => {
                dimensions.extend(padded_lengths(member, shape));
                Element::Scalar(match shape.scalar {
                    Scalar::Bool => Scalar::Uint,
                    Scalar::Half => Scalar::Uint16,
                    scalar => scalar,
                })
            }
            None => Element::Struct(self.nested(member)),
        };
        Field {
            name,
            member: Some(member.clone()),
            declaration: declaration(member),
            offset: member.offset,
            element,
            dimensions,
        }
    }

    /// The name of the struct for `member`. A new struct is added unless an equal one exists.
    fn nested(&mut self, member: &Member) -> String {
        let fields = self.fields(&member.members, member.stride);
        let is_same = |s: &&Struct| s.glsl_name == member.glsl_type && s.fields == fields;
        if let Some(known) = self.list.iter().find(is_same) {
            return known.name.clone();
        }
        let name = self.scope.add(identifier(&member.glsl_type, Case::Camel));
        self.push(name.clone(), &member.glsl_type, member.stride, fields);
        name
    }
}

/// The array lengths that hold one vector or matrix of `member`, including the gaps in its layout.
fn padded_lengths(member: &Member, shape: Shape) -> impl Iterator<Item = u32> {
    let vectors = if member.row_major {
        shape.rows
    } else {
        shape.columns
    };
    let scalar_size = shape.scalar.bits() / 8;
    let width = member.matrix_stride.unwrap_or(member.stride) / scalar_size;
    [vectors.into(), width].into_iter().filter(|&n| n > 1)
}

fn padding(start: u32, end: u32, scope: &mut Scope) -> Option<Field> {
    (start < end).then(|| Field {
        name: scope.add(format!("padding_{start}")),
        member: None,
        declaration: String::new(),
        offset: start,
        element: Element::Padding,
        dimensions: vec![end - start],
    })
}

fn declaration(member: &Member) -> String {
    let layout = if member.row_major { "row_major " } else { "" };
    let mut text = format!("{layout}{} {}", member.glsl_type, member.name);
    for &size in &member.array_sizes {
        match size {
            0 => text.push_str("[]"),
            _ => text.push_str(&format!("[{size}]")),
        }
    }
    text
}
