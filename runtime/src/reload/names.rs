//! Finds a leaf of `Uniforms` by its name.

use std::ops::Range;

use shaderopt_core::UsualValue;

use crate::Variable;

/// The leaves of `Uniforms`, with the blocks that hold them.
///
/// A name alone does not identify a leaf. `gain` may be a member of two blocks without instance names,
/// and a uniform outside blocks too, each in another stage or variant.
#[derive(Clone, Copy)]
pub struct LeafNames {
    pub leaves: &'static [Variable],
    pub blocks: &'static [(&'static str, Range<usize>)],
}

impl LeafNames {
    /// The leaf called `name` in `block`, or outside blocks if that is `None`.
    pub fn find(self, block: Option<&str>, name: &str) -> Option<usize> {
        let block_of = |leaf| Some(self.blocks.iter().find(|it| it.1.contains(&leaf))?.0);
        (0..self.leaves.len())
            .find(|&leaf| self.leaves[leaf].name == name && block_of(leaf) == block)
    }

    /// The leaf that holds `value`, which must have the names of `Uniforms`. Those of OpenGL always do.
    pub fn find_usual(self, value: &UsualValue) -> Option<usize> {
        let block = value.member.as_ref().map(|member| member.block.as_str());
        self.find(block, &value.name)
    }
}
