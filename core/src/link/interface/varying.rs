//! A varying between two stages, and the scalars and vectors that it consists of.

use super::modules::ModuleId;
use super::pack_blocker::PackBlocker;
use super::usage::Usage;
use crate::ir::{Mask, VariableId};
use crate::language::{
    Interpolation, LayoutName, Name, Precision, Qualifiers, Rectangle, Sampling, Scalar,
};

/// The qualifiers of a varying in one stage that matter for packing. Varyings can share a slot only
/// if these are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    /// `None` for smooth interpolation, whether or not the source says `smooth`.
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub invariant: bool,
    pub precise: bool,
    pub precision: Precision,
    pub stream: Option<i64>,
}

impl Traits {
    /// The traits of a member that is declared with `qualifiers`, inside a block or struct that has
    /// these traits.
    pub fn with(self, qualifiers: &Qualifiers) -> Traits {
        let interpolation = qualifiers.interpolation.or(self.interpolation);
        Traits {
            interpolation: interpolation.filter(|&kind| kind != Interpolation::Smooth),
            sampling: qualifiers.sampling.or(self.sampling),
            invariant: self.invariant || qualifiers.invariant,
            precise: self.precise || qualifiers.precise,
            precision: qualifiers.precision,
            stream: qualifiers.layout.value(LayoutName::Stream).or(self.stream),
        }
    }

    pub fn is_flat(self) -> bool {
        self.interpolation == Some(Interpolation::Flat)
    }

    pub fn has_full_precision(self) -> bool {
        !self.precision.is_reduced()
    }
}

/// A varying's traits in each module of a boundary, in the order of `Boundary::modules`. Only
/// varyings of the same class can share a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class(pub Vec<Traits>);

impl Class {
    pub fn all(&self, test: fn(Traits) -> bool) -> bool {
        self.0.iter().all(|&traits| test(traits))
    }

    /// The traits that decide how the varying is interpolated.
    pub fn consumer(&self) -> Traits {
        self.0[self.0.len() - 1]
    }
}

/// A scalar or a vector inside a varying. Without packing, each leaf takes one slot.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// As the author would write it: `light.color[1]`.
    pub name: String,
    /// The indices of the fields, elements and matrix column that lead from the varying to it.
    pub path: Vec<u32>,
    /// How many of the varying's components come before it.
    pub offset: usize,
    pub scalar: Scalar,
    pub width: u8,
    pub class: Class,
    pub live: Mask,
    /// A texture sample uses it directly as its coordinates. If it stays in one slot, the GPU can
    /// start the sample before the stage runs.
    pub is_coordinate: bool,
}

impl Leaf {
    /// The offset of the component that follows it.
    pub fn end(&self) -> usize {
        self.offset + self.width as usize
    }
    /// The name of some of its components.
    pub fn name_of(&self, lanes: Mask) -> String {
        if lanes.count() == self.width {
            return self.name.clone();
        }
        format!("{}.{}", self.name, lanes.swizzle().letters())
    }
}

/// One module's declaration of a varying.
#[derive(Clone, Debug)]
pub struct Port {
    pub module: ModuleId,
    pub variable: VariableId,
    /// Only [`analyze_varyings`](super::analyze_varyings) fills this in.
    pub usage: Usage,
}

#[derive(Clone, Debug, Default)]
pub struct Varying {
    /// The name of the variable, or of the block.
    pub name: Name,
    pub outputs: Vec<Port>,
    pub inputs: Vec<Port>,
    /// Its scalars and vectors. This is empty if the varying cannot be split.
    pub leaves: Vec<Leaf>,
    /// The rectangles that it occupies in the packing algorithm of ES 1.00.
    pub rectangles: Vec<Rectangle>,
    pub pack_blocker: Option<PackBlocker>,
    /// Something other than a matching input, such as transform feedback, may read it. All its
    /// components are then live.
    pub is_exposed: bool,
}

impl Varying {
    /// Whether the next stage reads some of its components, but not all.
    pub fn is_partly_dead(&self) -> bool {
        let is_cut = |leaf: &Leaf| leaf.live.count() < leaf.width;
        self.is_live() && self.leaves.iter().any(is_cut)
    }

    pub fn ports(&self) -> impl Iterator<Item = &Port> {
        self.outputs.iter().chain(&self.inputs)
    }

    pub fn first_port(&self) -> &Port {
        let first = self.ports().next();
        first.expect("a varying is declared somewhere")
    }

    pub fn port(&self, module: ModuleId) -> Option<&Port> {
        self.ports().find(|port| port.module == module)
    }

    pub fn is_live(&self) -> bool {
        self.is_exposed || self.inputs.iter().any(|port| port.usage.is_used())
    }

    /// Allows it to be packed like any other varying, even though texture samples use it as
    /// coordinates.
    pub fn release_coordinates(&mut self) {
        (self.pack_blocker).take_if(|blocker| *blocker == PackBlocker::TextureCoordinate);
        for leaf in &mut self.leaves {
            leaf.is_coordinate = false;
        }
    }

    /// The number of slots that it takes on a driver that does not pack.
    pub fn slots(&self) -> usize {
        self.rectangles.iter().map(|each| each.height).sum()
    }

    /// The index of the leaf that contains a component, and the component's index within that leaf.
    pub fn locate(&self, component: usize) -> (usize, u8) {
        let leaf = self.leaves.partition_point(|leaf| leaf.offset <= component) - 1;
        (leaf, (component - self.leaves[leaf].offset) as u8)
    }
}

/// Identifies one scalar of a boundary, by the indices of its varying, its leaf and its vector
/// component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component {
    pub varying: usize,
    pub leaf: usize,
    pub lane: u8,
}

impl Component {
    pub fn new(varying: usize, leaf: usize, lane: u8) -> Component {
        Component {
            varying,
            leaf,
            lane,
        }
    }

    pub fn is_in_leaf_of(&self, other: &Component) -> bool {
        (self.varying, self.leaf) == (other.varying, other.leaf)
    }
    pub fn leaf(self, varyings: &[Varying]) -> &Leaf {
        &varyings[self.varying].leaves[self.leaf]
    }
}
