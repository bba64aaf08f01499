//! What GLSL is: its types and operations, and what each version, stage and extension offers.

mod attribute;
mod availability;
mod block_layout;
mod clip_space;
mod const_expr;
mod directive;
mod drivers;
mod extension;
mod fact;
mod feature;
mod functions;
mod guarantees;
mod intrinsic;
mod layouts;
mod math;
mod name_table;
mod platform;
mod qualifiers;
mod rows;
mod scalar;
mod stage;
mod target;
#[cfg(feature = "testing")]
pub mod testing;
mod tracked;
mod translation;
mod type_names;
mod types;
mod variables;
mod version;
pub mod vulkan;
mod vulkan_support;
#[cfg(feature = "wgsl")]
pub mod wgsl;
mod words;

pub use attribute::Attribute;
pub use availability::Availability;
pub use block_layout::{BlockLayout, Packing, Placed};
pub use clip_space::ClipSpace;
pub use const_expr::{ConstExpr, ConstKind};
pub use directive::{Directive, DirectiveKind};
pub use extension::{Extension, ExtensionSet};
pub use fact::Fact;
pub use feature::Feature;
pub use functions::{
    Access, BuiltinFunction, Offset, Operation, Parameter, Passing, ResultPrecision,
};
#[cfg(feature = "pipeline")]
pub use functions::{Level, Lookup};
#[cfg(feature = "pipeline")]
pub use intrinsic::{Atomic, Granularity, Memory, Scope};
pub use intrinsic::{Axis, Behavior, Intrinsic, IntrinsicKind, SubgroupOp};
#[cfg(feature = "spirv")]
pub use intrinsic::{Ending, RayQueryOp, Reduction, Scan};
pub use layouts::{Form, LayoutName, Site};
pub use math::{Broadcast, Math, Notation};
pub use platform::{Platform, SpirvVersion, VulkanVersion};
pub use qualifiers::{
    Coherence, Direction, Interpolation, Keyword, Layout, LayoutItem, MemoryQualifiers, Payload,
    Precision, Qualifiers, Sampling, Storage,
};
pub use rows::{Rectangle, SLOT_WIDTH, rows_needed};
pub use scalar::Scalar;
pub use stage::Stage;
pub use target::{Api, Target, is_reserved};
pub use tracked::TrackedPlatform;
pub use translation::Support;
pub use types::{
    ArrayId, Dimension, Field, Length, Name, Opaque, OpaqueClass, Shape, Struct, StructId,
    SubroutineId, Type, Types,
};
pub use variables::{BuiltIn, BuiltinVariable, Element, Role, Size};
pub use version::{Profile, Version};
pub use words::{QualifierWord, Word, WordEntry};
