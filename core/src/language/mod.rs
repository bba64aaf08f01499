//! What GLSL is: its types and operations, and what each version, stage and extension offers.

mod intrinsic;
mod math;
mod qualifiers;
mod stage;
mod target;
mod types;
mod version;

pub use intrinsic::{Behavior, Intrinsic};
pub use math::{Broadcast, Math, Notation};
pub use qualifiers::{
    Direction, Interpolation, Keyword, Layout, LayoutItem, MemoryQualifiers, Precision, Qualifiers,
    Sampling, Storage,
};
pub use stage::Stage;
pub use target::{Feature, Target, is_reserved};
pub use types::{
    Array, ArrayId, Dimension, Field, Length, Name, Opaque, OpaqueClass, Scalar, Shape, Struct,
    StructId, SubroutineId, Type, Types,
};
pub use version::{Profile, Version};
