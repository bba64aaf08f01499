//! The fragment outputs that get their locations from `glBindFragDataLocation`.

use shaderopt_core::{Duty, Reflection};

use super::allocator::Allocator;

/// The name, location and dual-source index of each output that must be bound before linking.
///
/// These are the outputs that lost their `location` in translation. And if the source has several
/// outputs and gives none a location, we number them in order, since GL could choose any order.
pub fn outputs_to_bind(reflection: &Reflection) -> Vec<(&str, u32, u32)> {
    let mut bound = Vec::new();
    for duty in &reflection.duties {
        if let Duty::BindOutput {
            name,
            location,
            index,
        } = duty
        {
            bound.push((name.as_str(), *location, *index));
        }
    }
    let outputs = &reflection.outputs;
    let has_location = outputs.iter().any(|output| output.location.is_some());
    if outputs.len() > 1 && !has_location && bound.is_empty() {
        let mut locations = Allocator::default();
        for output in outputs {
            let location = locations.take(output.array_size.unwrap_or(1));
            bound.push((&output.name, location, 0));
        }
    }
    bound
}
