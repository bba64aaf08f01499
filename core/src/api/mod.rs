//! What goes into a compilation and what comes out of it.

mod declaration;
mod duty;
mod options;
mod output;
mod precomputed;
mod reflection;
mod source;

pub use declaration::{Declaration, Kind, Part, Role};
pub use duty::{Duty, PlainMember};
pub use options::{Define, Mode, OpenMacro, Options};
pub use output::{Error, Output, Shader};
pub use precomputed::{Formula, Operation, Precomputed};
pub use reflection::{Block, BlockKind, Constant, ConstantValue, Member, Reflection, Variable};
pub use source::{Input, Source};
