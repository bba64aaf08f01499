//! Plain Rust structs for uniforms, with no padding and no layout.

use shaderopt_core::internal::{Kind, Part};

use super::merge::{Declared, type_of};
use crate::names::{Case, Scope, identifier};

/// A GLSL struct or uniform block.
#[derive(Debug)]
pub struct ValueStruct {
    /// Its identifier.
    pub name: String,
    /// Its name in GLSL.
    pub glsl_name: String,
    /// Its fields.
    pub fields: Vec<Value>,
}

/// A field of `Uniforms`, or of a struct in it.
#[derive(Debug, PartialEq, Eq)]
pub struct Value {
    /// Its identifier.
    pub name: String,
    /// Such as `vec3[4] lights`.
    pub declaration: String,
    /// What one element is.
    pub kind: Kind,
    /// For a struct, its position among the [`ValueStruct`]s.
    pub of_struct: Option<usize>,
    /// The length of each array dimension, outermost first.
    pub array_sizes: Vec<u32>,
}

pub fn of(declared: &[Declared]) -> (Vec<Value>, Vec<ValueStruct>) {
    let mut structs = Structs::default();
    let wholes: Vec<&Part> = declared.iter().map(|own| &own.whole).collect();
    (structs.fields(&wholes), structs.list)
}

#[derive(Default)]
struct Structs {
    list: Vec<ValueStruct>,
    scope: Scope,
}

impl Structs {
    fn fields(&mut self, parts: &[&Part]) -> Vec<Value> {
        let names = Scope::default().add_all(parts.iter().map(|part| &*part.name), Case::Snake);
        let field = |(&part, name): (&&Part, String)| Value {
            name,
            declaration: format!("{} {}", type_of(part), part.name),
            kind: part.kind,
            of_struct: (part.kind == Kind::Struct).then(|| self.add(part)),
            array_sizes: part.array_sizes.clone(),
        };
        parts.iter().zip(names).map(field).collect()
    }

    fn add(&mut self, part: &Part) -> usize {
        let fields = self.fields(&part.fields.iter().collect::<Vec<_>>());
        let is_same = |own: &ValueStruct| own.glsl_name == part.glsl_type && own.fields == fields;
        if let Some(known) = self.list.iter().position(is_same) {
            return known;
        }
        self.list.push(ValueStruct {
            name: self.scope.add(identifier(&part.glsl_type, Case::Camel)),
            glsl_name: part.glsl_type.clone(),
            fields,
        });
        self.list.len() - 1
    }
}
