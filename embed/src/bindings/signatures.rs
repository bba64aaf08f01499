//! What generated Rust relies on, so that a reload can tell whether it still fits.

use std::fmt::Debug;

use shaderopt_core::Reflection;
use shaderopt_core::internal::Role;

use super::outputs::outputs_to_bind;
use crate::digest::digest;

/// Each item as a message calls it, such as "the uniform `tint`", with a hash. An item may have
/// several. Nothing in them depends on what the optimizer removes.
pub fn signatures(reflection: &Reflection) -> Vec<(String, String)> {
    let mut list = Vec::new();
    let mut add = |item: String, facts: &dyn Debug| {
        let hash = digest(&[format!("{facts:?}").as_bytes()]);
        list.push((item, hash[..16].to_owned()));
    };
    for declaration in &reflection.declarations {
        let kind = match declaration.role {
            Role::Uniform { .. } => "uniform",
            Role::Block { .. } => "block",
        };
        let name = &declaration.whole.name;
        // The binding of a sampler is its default.
        let uniforms = reflection.uniforms.iter();
        let mut own = uniforms.filter(|own| own.name.split('[').next() == Some(name));
        let binding = own.next().and_then(|first| first.binding);
        add(format!("the {kind} `{name}`"), &(declaration, binding));
    }
    for own in &reflection.blocks {
        let facts = (own.kind, own.array_size, own.binding, &own.members);
        add(format!("the block `{}`", own.name), &facts);
    }
    for own in &reflection.attributes {
        let facts = (own.kind, own.array_size, own.location);
        add(format!("the attribute `{}`", own.name), &facts);
    }
    for (name, location, index) in outputs_to_bind(reflection) {
        add(format!("the output `{name}`"), &(location, index));
    }
    for own in &reflection.constants {
        add(format!("the constant `{}`", own.name), &own.value);
    }
    if let Some(size) = reflection.work_group_size {
        add("the work-group size".to_owned(), &size);
    }
    list
}
