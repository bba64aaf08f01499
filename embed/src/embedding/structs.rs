//! Host structs with the layout of `std140` and `std430` blocks.
//!
//! They have no implicit padding. Gaps become byte arrays, and a vector with a gap after it in an
//! array or a matrix is widened: a `mat3` is `[[f32; 4]; 3]`.

use shaderopt_core::internal::{Scalar, Shape};
use shaderopt_core::{Block, Member};

use crate::names::{Case, Scope, identifier};

/// The host's form of a block, or of a GLSL struct under one layout.
#[derive(Debug)]
pub struct Struct {
    /// Its identifier.
    pub name: String,
    /// The name of the block or struct.
    pub glsl_name: String,
    /// Its size in bytes, less any run-time array.
    pub size: u32,
    /// Its members and padding, in order.
    pub fields: Vec<Field>,
}

/// A member, or the padding between two.
#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    /// Its identifier.
    pub name: String,
    /// The member's declaration, such as `vec3 lights[4]`. Empty for padding.
    pub declaration: String,
    /// Its distance from the start of the struct.
    pub offset: u32,
    /// What is left after all its dimensions.
    pub element: Element,
    /// Its dimensions, outermost first; 0 for a run-time array.
    pub dimensions: Vec<u32>,
}

/// The innermost type of a field.
#[derive(Debug, PartialEq, Eq)]
pub enum Element {
    /// A byte of padding.
    Padding,
    /// A number.
    Scalar(Scalar),
    /// The struct with this identifier.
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

pub(super) fn of_blocks(blocks: &[Block]) -> Vec<Struct> {
    let mut structs = Structs::default();
    let names = blocks.iter().map(|block| block.name.as_str());
    let names = structs.scope.add_all(names, Case::Camel);
    for (block, name) in blocks.iter().zip(names) {
        if let Some(size) = block.size {
            let fields = structs.fields(&block.members, size);
            structs.push(name, &block.name, size, fields);
        }
    }
    structs.list
}

#[derive(Default)]
struct Structs {
    list: Vec<Struct>,
    scope: Scope,
}

impl Structs {
    fn push(&mut self, name: String, glsl_name: &str, size: u32, fields: Vec<Field>) {
        self.list.push(Struct {
            name,
            glsl_name: glsl_name.to_owned(),
            size,
            fields,
        });
    }

    fn fields(&mut self, members: &[Member], size: u32) -> Vec<Field> {
        let mut scope = Scope::default();
        let names = scope.add_all(members.iter().map(|member| &*member.name), Case::Snake);
        let mut fields = Vec::new();
        let mut end = 0;
        for (member, name) in members.iter().zip(names) {
            fields.extend(padding(end, member.offset, &mut scope));
            fields.push(self.field(member, name));
            end = member.offset + member.array_sizes.iter().product::<u32>() * member.stride;
        }
        fields.extend(padding(end, size, &mut scope));
        fields
    }

    fn field(&mut self, member: &Member, name: String) -> Field {
        let mut dimensions = member.array_sizes.clone();
        let element = match member.shape {
            Some(shape) => {
                dimensions.extend(padded_lengths(member, shape));
                let is_bool = shape.scalar == Scalar::Bool;
                Element::Scalar(if is_bool { Scalar::Uint } else { shape.scalar })
            }
            None => Element::Struct(self.nested(member)),
        };
        Field {
            name,
            declaration: declaration(member),
            offset: member.offset,
            element,
            dimensions,
        }
    }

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
    let scalar_size = if shape.scalar.is_64_bit() { 8 } else { 4 };
    let width = member.matrix_stride.unwrap_or(member.stride) / scalar_size;
    [vectors.into(), width].into_iter().filter(|&n| n > 1)
}

fn padding(start: u32, end: u32, scope: &mut Scope) -> Option<Field> {
    (start < end).then(|| Field {
        name: scope.add(format!("padding_{start}")),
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
