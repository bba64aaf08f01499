//! The parts of `Uniforms` that one `glUniform*` sets.

use std::collections::HashMap;
use std::ops::Range;

use shaderopt_core::internal::{Kind, Part, Role};
use shaderopt_core::{ConstantValue, Reflection, Variable};

use super::limits::{MOST_LEAVES, MOST_NUMBERS, too_large};
use super::merge::Declared;
use super::{Value, ValueStruct, elements};
use crate::Embedding;
use crate::duties::scalars;

/// A scalar, vector, matrix or unit, or an array of those.
#[derive(Debug)]
pub struct Leaf {
    /// The name that GL knows it by, on a target without blocks.
    pub name: String,
    /// Its place in `Uniforms`, such as `camera.lights[0].color`.
    pub path: String,
    /// The block that it is in.
    pub block: Option<String>,
    /// The GLSL type of one element.
    pub glsl_type: String,
    /// What that type is.
    pub kind: Kind,
    /// The number of elements, if it is an array.
    pub array_size: Option<u32>,
    /// Its `layout(location = ...)`.
    pub location: Option<u32>,
    /// Its `layout(binding = ...)`.
    pub binding: Option<u32>,
    /// Whether any variant uses it, or the block that it is in.
    pub active: bool,
    /// The first scalars of its initializer, or its units. The others are zero.
    pub default: Vec<f64>,
}

pub struct Listed {
    pub leaves: Vec<Leaf>,
    pub blocks: Vec<(String, Range<usize>)>,
}

pub fn check_size(declared: &[Declared]) -> Result<(), String> {
    let (mut leaves, mut numbers) = (0_u64, 0_u64);
    for Declared { whole, .. } in declared {
        let own = size(whole);
        (leaves, numbers) = (leaves.saturating_add(own.0), numbers.saturating_add(own.1));
        if leaves > MOST_LEAVES || numbers > MOST_NUMBERS {
            return Err(too_large(&whole.name));
        }
    }
    Ok(())
}

/// Its leaves and its numbers.
fn size(part: &Part) -> (u64, u64) {
    let product = |lengths: &[u32]| {
        lengths
            .iter()
            .fold(1_u64, |all, &n| all.saturating_mul(n.into()))
    };
    let (outer, _) = split(part);
    let (leaves, numbers) = match part.kind {
        Kind::Struct => part
            .fields
            .iter()
            .map(size)
            .fold((0_u64, 0_u64), |all, own| {
                (all.0.saturating_add(own.0), all.1.saturating_add(own.1))
            }),
        Kind::Numbers(_, columns, rows) => (1, (columns * rows).into()),
        _ => (1, 1),
    };
    (
        leaves.saturating_mul(product(outer)),
        numbers.saturating_mul(product(&part.array_sizes)),
    )
}

/// The dimensions whose elements have names of their own, and the one that a leaf keeps.
fn split(part: &Part) -> (&[u32], Option<u32>) {
    match part.array_sizes.split_last() {
        Some((&innermost, outer)) if part.kind != Kind::Struct => (outer, Some(innermost)),
        _ => (&part.array_sizes, None),
    }
}

pub fn of(
    declared: &[Declared],
    uniforms: &[Value],
    structs: &[ValueStruct],
    embedding: &Embedding,
) -> Listed {
    let [(_, reflected), ..] = &embedding.interface.variables;
    let reflected = reflected
        .iter()
        .map(|own| (own.item.name.as_str(), &own.item));
    let mut lister = Lister {
        structs,
        reflected: reflected.collect(),
        leaves: Vec::new(),
        is_active: false,
        block: None,
    };
    let mut blocks = Vec::new();
    for (own, value) in declared.iter().zip(uniforms) {
        let whole = &own.whole;
        lister.is_active = is_active(own, embedding);
        lister.block = own.is_block.then_some(&whole.name);
        if !own.is_block {
            lister.add(whole, value, "", "");
            continue;
        }
        let paths = elements(&value.name, &whole.array_sizes);
        for (name, path) in elements(&whole.name, &whole.array_sizes)
            .into_iter()
            .zip(paths)
        {
            let start = lister.leaves.len();
            let prefix = if own.is_named {
                format!("{name}.")
            } else {
                String::new()
            };
            lister.add_fields(whole, value, &prefix, &path);
            blocks.push((name, start..lister.leaves.len()));
        }
    }
    let leaves = lister.leaves;
    Listed { leaves, blocks }
}

fn is_active(own: &Declared, embedding: &Embedding) -> bool {
    let (interface, name) = (&embedding.interface, own.whole.name.as_str());
    if own.is_block {
        let mut blocks = interface.blocks.iter().map(|block| &block.item);
        return blocks.any(|block| block.name == name && block.active);
    }
    let [(_, uniforms), ..] = &interface.variables;
    let mut active = uniforms.iter().filter(|uniform| uniform.item.active);
    active.any(|uniform| uniform.item.name.split(['.', '[']).next() == Some(name))
}

struct Lister<'a> {
    structs: &'a [ValueStruct],
    reflected: HashMap<&'a str, &'a Variable>,
    leaves: Vec<Leaf>,
    /// Of the uniform or block in hand.
    is_active: bool,
    block: Option<&'a String>,
}

impl Lister<'_> {
    fn add(&mut self, part: &Part, value: &Value, name_prefix: &str, path_prefix: &str) {
        let (outer, array_size) = split(part);
        let names = elements(&format!("{name_prefix}{}", part.name), outer);
        let paths = elements(&format!("{path_prefix}{}", value.name), outer);
        for (name, path) in names.into_iter().zip(paths) {
            if part.kind == Kind::Struct {
                self.add_fields(part, value, &format!("{name}."), &path);
                continue;
            }
            let reflected = self.reflected.get(name.as_str());
            self.leaves.push(Leaf {
                name,
                path,
                block: self.block.cloned(),
                glsl_type: part.glsl_type.clone(),
                kind: part.kind,
                array_size,
                location: reflected.and_then(|own| own.location),
                binding: reflected.and_then(|own| own.binding),
                active: self.is_active,
                default: Vec::new(),
            });
        }
    }

    fn add_fields(&mut self, part: &Part, value: &Value, name_prefix: &str, path: &str) {
        let values = value
            .of_struct
            .map_or(&[][..], |own| &self.structs[own].fields);
        for (field, value) in part.fields.iter().zip(values) {
            self.add(field, value, name_prefix, &format!("{path}."));
        }
    }
}

/// Gives each leaf its initializer or its units, and tells whether all variants agree on them.
pub fn set_defaults(leaves: &mut [Leaf], embedding: &Embedding) -> bool {
    let reflections = || embedding.variants.iter().map(|own| &own.output.reflection);
    let stated: Vec<_> = reflections().map(stated_defaults).collect();
    let mut is_agreed = true;
    for leaf in leaves {
        let all = || stated.iter().filter_map(|own| own.get(leaf.name.as_str()));
        let Some(longest) = all().max_by_key(|own| own.len()) else {
            continue;
        };
        let is_zero = longest.iter().all(|number| number.to_bits() == 0);
        let declares = |own: &Reflection| own.uniforms.iter().any(|one| one.name == leaf.name);
        for (own, reflection) in stated.iter().zip(reflections()) {
            is_agreed &= match own.get(leaf.name.as_str()) {
                Some(own) => own
                    .iter()
                    .zip(longest)
                    .all(|(a, b)| a.to_bits() == b.to_bits()),
                None => is_zero || !declares(reflection),
            };
        }
        leaf.default.clone_from(longest);
    }
    is_agreed
}

fn stated_defaults(reflection: &Reflection) -> HashMap<&str, Vec<f64>> {
    let mut stated = HashMap::new();
    for uniform in &reflection.uniforms {
        if let Some(first) = uniform.binding {
            let units =
                (0..uniform.array_size.unwrap_or(1)).map(|at| f64::from(first) + f64::from(at));
            stated.insert(uniform.name.as_str(), units.collect());
        }
    }
    for declaration in &reflection.declarations {
        let Role::Uniform { defaults } = &declaration.role else {
            continue;
        };
        for default in defaults {
            let numbers = scalars(&default.value).into_iter().map(number);
            stated.insert(&default.name, numbers.collect());
        }
    }
    stated
}

/// Each of these fits exactly.
fn number(scalar: &ConstantValue) -> f64 {
    match *scalar {
        ConstantValue::Bool(value) => u8::from(value).into(),
        ConstantValue::Int(value) => value.into(),
        ConstantValue::Uint(value) => value.into(),
        ConstantValue::Float(value) => value.into(),
        ConstantValue::Double(value) => value,
        _ => unreachable!("this crate and the compiler have one version"),
    }
}
