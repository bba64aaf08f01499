//! Checks, links and optimizes GLSL shaders.

mod api;
mod arena;
mod diagnostic;
#[doc(hidden)]
pub mod embed;
mod emit;
mod ir;
mod language;
mod limits;
mod link;
mod lower;
mod opt;
mod program;
mod reflect;
mod report;
mod source;
mod syntax;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;

pub use api::{
    Block, BlockKind, Constant, ConstantValue, Define, Error, Input, Member, Mode, OpenMacro,
    Options, Output, Reflection, Shader, Source, Variable,
};
pub use diagnostic::{Diagnostic, Severity};
pub use language::Stage;
pub use program::optimize;
pub use report::{Change, InterfaceReport, Removal, Report, Slot, StageReport};
