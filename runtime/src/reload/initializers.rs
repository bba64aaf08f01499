//! Carries edits to the initializers of uniforms into a running program.
//!
//! The binary's `Uniforms::default()` still has the initializers of its build. So for as long as a field
//! holds the old initializer, the shader gets the new one in its place. A uniform that is new has no field, and
//! keeps its initializer.

use shaderopt_core::internal::{self, Kind, Role, root_of};
use shaderopt_core::{Reflection, UsualValue};
use shaderopt_embed::bindings::initializers;

use super::LeafNames;
use crate::internal::UsualScalar;
use crate::{Numbers, Scalar, Type, Variable};

/// The initializers of an edited program that differ from those of the build.
#[derive(Default)]
pub struct Edits {
    pub changed: Vec<EditedInitializer>,
    /// The name and value of each uniform that has no leaf.
    pub added: Vec<(String, Value)>,
}

#[derive(Clone)]
pub struct EditedInitializer {
    pub leaf: usize,
    pub old_bits: Vec<u32>,
    pub value: Value,
}

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub bits: Vec<u32>,
    numbers: OwnedNumbers,
}

/// GL takes a `bool` as an `int`.
#[derive(Clone)]
enum OwnedNumbers {
    Float(Vec<f32>),
    Int(Vec<i32>),
    Uint(Vec<u32>),
}

impl Edits {
    /// `built` has the initializers of the build.
    pub fn new(edited: &Reflection, built: &[(&str, &[u32])], names: LeafNames) -> Edits {
        let (mut edits, stated) = (Edits::default(), initializers(edited));
        for uniform in &edited.uniforms {
            let name = uniform.name.as_str();
            let old = built.iter().find(|it| it.0 == name).map(|it| it.1);
            let new = stated.iter().find(|it| it.0 == name).map(|it| &it.1[..]);
            // A uniform without an initializer starts at zero.
            let zeros = vec![0; old.or(new).map_or(0, <[u32]>::len)];
            let (old_bits, new_bits) = (old.unwrap_or(&zeros), new.unwrap_or(&zeros));
            let Some(value) = Value::new(uniform.kind, new_bits) else {
                continue;
            };
            match names.find(None, name) {
                Some(leaf) if old_bits != new_bits => {
                    let old_bits = old_bits.to_vec();
                    edits.changed.push(EditedInitializer {
                        leaf,
                        old_bits,
                        value,
                    });
                }
                None if new.is_some() => edits.added.push((name.to_owned(), value)),
                _ => {}
            }
        }
        edits
    }

    /// Whether the initializer of the uniform that holds `input` has changed.
    pub fn affect(&self, input: &str, leaves: &[Variable]) -> bool {
        let mut changed = self.changed.iter();
        changed.any(|edited| root_of(leaves[edited.leaf].name) == root_of(input))
    }

    /// What the fields of `Uniforms` must hold so that the shader gets these usual `values`, ordered by
    /// leaf. It is `None` if they cannot give it those values. `leaf_of` finds the leaf that holds a value.
    pub fn usual_scalars(
        &self,
        values: &[UsualValue],
        leaf_of: &dyn Fn(&UsualValue) -> Option<usize>,
    ) -> Option<Vec<UsualScalar>> {
        let mut scalars = Vec::new();
        for value in values {
            let is_in = |bits: &[u32]| {
                let part = bits.iter().skip(value.start).take(value.bits.len());
                part.map(|&bits| u64::from(bits))
                    .eq(value.bits.iter().copied())
            };
            let Some(leaf) = leaf_of(value) else {
                let mut added = self.added.iter().filter(|_| value.member.is_none());
                added
                    .find(|(name, initializer)| *name == value.name && is_in(&initializer.bits))?;
                continue;
            };
            let (start, wanted) = match self.changed.iter().find(|edited| edited.leaf == leaf) {
                Some(edited) if is_in(&edited.value.bits) => {
                    (0, edited.old_bits.iter().map(|&bits| bits.into()).collect())
                }
                // The usual value is the old initializer. A field with that value is replaced by the
                // new initializer, so the shader can never receive the usual value.
                Some(edited) if is_in(&edited.old_bits) => return None,
                _ => (value.start, value.bits.clone()),
            };
            let numbered = (start..).zip(wanted);
            scalars.extend(numbered.map(|(index, bits)| UsualScalar { leaf, index, bits }));
        }
        scalars.sort();
        Some(scalars)
    }
}

/// `reflection` without the uniforms that need no Rust, as they have an initializer and no field.
pub fn without_added(reflection: &Reflection, leaves: &[Variable]) -> Reflection {
    let mut rest = reflection.clone();
    rest.declarations.retain(|declaration| {
        let has_field = leaves
            .iter()
            .any(|leaf| root_of(leaf.name) == declaration.whole.name);
        has_field
            || !matches!(&declaration.role, Role::Uniform { defaults } if !defaults.is_empty())
    });
    rest
}

impl Value {
    fn new(kind: Kind, all_bits: &[u32]) -> Option<Value> {
        let Kind::Numbers(shape) = kind else {
            return None;
        };
        let bits = all_bits.iter().copied();
        let (scalar, numbers) = match shape.scalar {
            internal::Scalar::Float => (
                Scalar::Float,
                OwnedNumbers::Float(bits.map(f32::from_bits).collect()),
            ),
            internal::Scalar::Uint => (Scalar::Uint, OwnedNumbers::Uint(bits.collect())),
            internal::Scalar::Int | internal::Scalar::Bool => (
                Scalar::Int,
                OwnedNumbers::Int(bits.map(u32::cast_signed).collect()),
            ),
            _ => return None,
        };
        let ty = match (shape.columns, shape.rows) {
            (1, 1) => Type::Scalar(scalar),
            (1, rows) => Type::Vector(scalar, rows),
            (columns, rows) => Type::Matrix(scalar, columns, rows),
        };
        Some(Value {
            ty,
            bits: all_bits.to_vec(),
            numbers,
        })
    }

    pub fn numbers(&self) -> Numbers<'_> {
        match &self.numbers {
            OwnedNumbers::Float(numbers) => Numbers::Float(numbers),
            OwnedNumbers::Int(numbers) => Numbers::Int(numbers),
            OwnedNumbers::Uint(numbers) => Numbers::Uint(numbers),
        }
    }
}
