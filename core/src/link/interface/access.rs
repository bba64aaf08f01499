//! Finds which components of an input or output a load or store refers to.

use std::ops::Range;

use super::declared::{is_per_vertex, value_type};
use crate::ir::{Mask, Module, Op, Value, VariableId};

/// The part of a variable that a place refers to.
#[derive(Clone, Debug)]
pub struct Access {
    pub variable: VariableId,
    /// The index of the vertex, if the variable is an array with an element for each vertex.
    pub vertex: Option<Value>,
    /// A range of scalars, numbered in the order of declaration within the value for one vertex.
    pub components: Range<usize>,
    /// Whether the place is exactly these components. If not, a run-time index chooses some of
    /// them.
    pub is_fixed: bool,
}

impl Access {
    pub fn of(module: &Module, place: Value) -> Access {
        let mut steps = Vec::new();
        let mut base = place;
        while !matches!(module.op(base), Op::Variable(_)) {
            steps.push(base);
            base = module.operand(base, 0);
        }
        let variable = module.root(base);
        let mut ty = value_type(module, variable);
        let (mut start, mut vertex, mut is_fixed) = (0, None, true);
        if is_per_vertex(module, variable) {
            vertex = steps.pop().map(|step| module.operand(step, 1));
            is_fixed = vertex.is_some();
        }
        while let Some(step) = steps.pop() {
            let Some(index) = module.fixed_index(step) else {
                is_fixed = false;
                break;
            };
            start += module.types.part_offset(ty, index).unwrap_or(0);
            ty = module.types.part(ty, index);
        }
        let components = start..start + module.types.components(ty).unwrap_or(0);
        Access {
            variable,
            vertex,
            components,
            is_fixed,
        }
    }

    /// The components that a store with `mask` writes, in the order in which the stored value has
    /// them.
    pub fn written(&self, mask: Mask) -> Vec<usize> {
        if mask == Mask::ALL {
            return self.components.clone().collect();
        }
        let offset = |&lane: &u8| self.components.start + lane as usize;
        mask.swizzle().lanes().iter().map(offset).collect()
    }
}
