//! One type for each uniform, whatever the variant: an array has its largest size, and a struct or
//! block every field that it has in any.

use std::collections::HashMap;

use shaderopt_core::internal::{Declaration, Kind, Part, Role};

use super::limits::too_large;
use crate::embedding::{Compiled, Embedding};

/// A uniform or a uniform block of any variant.
#[derive(Debug)]
pub struct Declared {
    pub whole: Part,
    pub is_block: bool,
    /// Whether GL puts its name before those of its fields.
    pub is_named: bool,
}

/// The name of a part, and what two declarations say that it is.
pub struct Conflict(pub String, pub String, pub String);

impl Conflict {
    pub fn message(self, first: &Compiled, second: &Compiled, owner: &str) -> String {
        let Conflict(name, one, other) = self;
        let [first, second] = [first, second].map(|variant| variant.combination.name());
        let places = if first == second {
            format!("{one} in one stage or under one open condition, and {other} in another")
        } else {
            format!("{one} in the variant `{first}`, and {other} in `{second}`")
        };
        format!(
            "`{name}` is {places}\n  = note: `{owner}` has one field for it\n  \
             = help: give each type a name of its own"
        )
    }
}

pub fn declarations(embedding: &Embedding) -> Result<Vec<Declared>, String> {
    let mut list: Vec<Declared> = Vec::new();
    let mut positions = HashMap::new();
    for variant in &embedding.variants {
        for declaration in &variant.output.reflection.declarations {
            let own = Declared::new(declaration)?;
            let key = (&declaration.whole.name, own.is_block);
            let Some(&position) = positions.get(&key) else {
                positions.insert(key, list.len());
                list.push(own);
                continue;
            };
            list[position].merge(&own).map_err(|conflict| {
                let first = first_to_disagree(&own, embedding).unwrap_or(variant);
                conflict.message(first, variant, "Uniforms")
            })?;
        }
    }
    Ok(list)
}

/// The first variant that disagrees with `own`.
fn first_to_disagree<'a>(own: &Declared, embedding: &'a Embedding) -> Option<&'a Compiled<'a>> {
    let disagrees = |mut other: Declared| {
        let is_same = other.whole.name == own.whole.name && other.is_block == own.is_block;
        is_same && other.merge(own).is_err()
    };
    embedding.variants.iter().find(|variant| {
        let declarations = variant.output.reflection.declarations.iter();
        declarations.flat_map(Declared::new).any(disagrees)
    })
}

impl Declared {
    fn new(declaration: &Declaration) -> Result<Declared, String> {
        if !declaration.is_complete {
            return Err(too_large(&declaration.whole.name));
        }
        let (is_block, is_named) = match declaration.role {
            Role::Uniform { .. } => (false, true),
            Role::Block { is_named, .. } => (true, is_named),
        };
        Ok(Declared {
            whole: declaration.whole.clone(),
            is_block,
            is_named,
        })
    }

    fn merge(&mut self, other: &Declared) -> Result<(), Conflict> {
        if self.is_named != other.is_named {
            let [one, other] = [self.is_named, other.is_named].map(|is_named| {
                let word = if is_named { "with" } else { "without" };
                format!("a block {word} an instance name")
            });
            return Err(Conflict(self.whole.name.clone(), one, other));
        }
        merge(&mut self.whole, &other.whole)
    }
}

fn merge(into: &mut Part, other: &Part) -> Result<(), Conflict> {
    let is_alike = into.kind == other.kind
        && into.array_sizes.len() == other.array_sizes.len()
        && (into.kind != Kind::Struct || into.glsl_type == other.glsl_type);
    if !is_alike {
        return Err(Conflict(
            into.name.clone(),
            quoted_type(into),
            quoted_type(other),
        ));
    }
    for (length, &other) in into.array_sizes.iter_mut().zip(&other.array_sizes) {
        *length = other.max(*length);
    }
    for (position, field) in other.fields.iter().enumerate() {
        let is_same = |own: &Part| own.name == field.name;
        // Trying the same position first keeps this linear when the declarations are alike.
        let in_place = Some(position).filter(|&at| into.fields.get(at).is_some_and(is_same));
        match in_place.or_else(|| into.fields.iter().position(is_same)) {
            Some(own) => merge(&mut into.fields[own], field).map_err(|mut conflict| {
                conflict.0 = format!("{}.{}", other.name, conflict.0);
                conflict
            })?,
            None => into.fields.push(field.clone()),
        }
    }
    Ok(())
}

fn quoted_type(part: &Part) -> String {
    format!("`{}`", type_of(part))
}

/// Such as `vec3[4]`.
pub fn type_of(part: &Part) -> String {
    let lengths = part.array_sizes.iter().map(|length| format!("[{length}]"));
    part.glsl_type.clone() + &lengths.collect::<String>()
}

/// Drops what the host does not set by value, and gives the names of what it cannot size.
pub fn keep_settable(declared: &mut Vec<Declared>, embedding: &Embedding) -> Vec<String> {
    let uniforms = &embedding.interface.uniforms;
    // ES has no other way to give an image its unit.
    let has_binding = |name: &str| {
        let mut bound = uniforms.iter().filter(|own| own.item.binding.is_some());
        bound.any(|own| own.item.name.split('[').next() == Some(name))
    };
    let mut left_out = Vec::new();
    declared.retain_mut(|Declared { whole, .. }| {
        if has_unknown_length(whole) {
            left_out.push(whole.name.clone());
            return false;
        }
        !(whole.kind == Kind::Image && has_binding(&whole.name)) && prune(whole)
    });
    left_out
}

fn has_unknown_length(part: &Part) -> bool {
    part.array_sizes.contains(&0) || part.fields.iter().any(has_unknown_length)
}

/// Whether anything is left.
fn prune(part: &mut Part) -> bool {
    part.fields.retain_mut(prune);
    match part.kind {
        Kind::Struct => !part.fields.is_empty(),
        Kind::Other => false,
        _ => true,
    }
}
