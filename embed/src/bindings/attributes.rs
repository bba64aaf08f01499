//! The attributes of all variants, each with a field and a location.

use std::ops::Range;

use shaderopt_core::Variable;
use shaderopt_core::internal::{Component, Kind, Version};

use super::merge::Conflict;
use super::numbers::Numbers;
use crate::names::{Case, Scope};
use crate::{Compiled, Embedding};

/// Far more than any driver has.
const MOST_LOCATIONS: u32 = 256;

/// A field of `Vertex` and of `Layout`.
#[derive(Debug)]
pub struct Attribute<'a> {
    /// Its identifier.
    pub name: String,
    /// What it feeds.
    pub variable: &'a Variable,
    /// The type that the shader reads.
    pub component: Component,
    /// Whether `Vertex` has it in 16 bits, since ES 2 reads no wider integers from a buffer.
    pub is_narrow: bool,
    /// The components in each location.
    pub rows: u32,
    /// The columns of a matrix, times the elements of an array.
    pub locations: u32,
    /// The first of its locations, in the variants that give it none.
    pub location: u32,
}

pub fn of<'a>(embedding: &'a Embedding) -> Result<Vec<Attribute<'a>>, String> {
    let variables: Vec<&Variable> = embedding.interface.attributes().collect();
    let names: Vec<&str> = variables.iter().map(|own| own.name.as_str()).collect();
    let names = Scope::default().add_all(&names, Case::Snake);
    let mut targets = embedding.variants.iter().map(Compiled::target);
    let is_for_es_2 = targets.any(|target| target == Some(Version::ES_100));
    let mut attributes = Vec::new();
    for (variable, name) in variables.into_iter().zip(names) {
        check_variants(variable, embedding)?;
        let (component, locations, rows) = shape(variable)?;
        attributes.push(Attribute {
            name,
            variable,
            component,
            is_narrow: is_for_es_2 && matches!(component, Component::Int | Component::Uint),
            rows,
            locations,
            location: 0,
        });
    }
    assign_locations(&mut attributes, embedding);
    Ok(attributes)
}

/// How `variant` declares the attribute called `name`.
pub fn in_variant<'a>(name: &str, variant: &'a Compiled) -> Option<&'a Variable> {
    let attributes = &variant.output.reflection.attributes;
    attributes.iter().find(|own| own.name == name)
}

/// Its component, locations and rows.
fn shape(variable: &Variable) -> Result<(Component, u32, u32), String> {
    use Component::{Double, Float, Int, Uint};
    let elements = variable.array_size.unwrap_or(1);
    match variable.kind {
        Kind::Numbers(component @ (Float | Int | Uint | Double), columns, rows)
            if (1..=MOST_LOCATIONS).contains(&elements) =>
        {
            Ok((component, u32::from(columns) * elements, rows.into()))
        }
        _ => Err(format!(
            "`Vertex` cannot hold the attribute `{}`, which is {}",
            variable.name,
            spelled(variable)
        )),
    }
}

fn check_variants(variable: &Variable, embedding: &Embedding) -> Result<(), String> {
    let variants = embedding.variants.iter();
    let mut all = variants.filter_map(|own| Some((own, in_variant(&variable.name, own)?)));
    let Some((first, one)) = all.next() else {
        return Ok(());
    };
    let differs = |other: &Variable| (other.kind, other.array_size) != (one.kind, one.array_size);
    let Some((second, other)) = all.find(|(_, other)| differs(other)) else {
        return Ok(());
    };
    let conflict = Conflict(variable.name.clone(), spelled(one), spelled(other));
    Err(conflict.message(first, second, "Vertex"))
}

fn spelled(variable: &Variable) -> String {
    match variable.array_size {
        Some(length) => format!("`{}[{length}]`", variable.glsl_type),
        None => format!("`{}`", variable.glsl_type),
    }
}

/// Each gets the lowest locations that no variant uses for another.
fn assign_locations(attributes: &mut [Attribute], embedding: &Embedding) {
    let mut taken: Vec<Range<u32>> = Vec::new();
    for attribute in attributes.iter() {
        let variants = embedding.variants.iter();
        let stated = variants.filter_map(|own| in_variant(&attribute.variable.name, own)?.location);
        taken.extend(stated.map(|first| first..first.saturating_add(attribute.locations)));
    }
    let mut numbers = Numbers::except(taken);
    for attribute in attributes {
        let stated = attribute.variable.location;
        attribute.location = stated.unwrap_or_else(|| numbers.take(attribute.locations));
    }
}
