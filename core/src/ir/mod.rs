//! The intermediate representation: typed SSA under a tree of control flow.
//!
//! A [`Module`] is one stage. Its instructions live in one arena, and each is named by the
//! [`Value`] that it defines. A value is visible from its definition to the end of its [`Block`],
//! and leaves the block only as an argument of a jump to a [`Label`].
//!
//! Constants, constant expressions and variables are *floating*: they are in no block and are
//! visible everywhere. A *place* is a variable or a part of one, which can be loaded and stored.

mod analysis;
mod builder;
mod colors;
mod control;
mod copy;
mod counted;
mod declarations;
mod dump;
mod effects;

pub mod fold;
mod indexing;
mod inst;
mod length;
mod module;
mod open;
mod rewrite;
mod value_table;
mod values;
#[cfg(feature = "testing")]
mod verify;
pub mod visit;

pub use analysis::{BlockId, BlockTree, Induction, Range, Ranges, Rate, Site, Uniformity};
pub use builder::{Builder, Lane};
pub use control::{Block, Case, Edge, Exit, If, Label, Loop, Stmt, Switch};
pub use copy::Copier;
pub use declarations::{
    Function, FunctionId, FunctionKind, Global, LastElement, SpecializationConstant,
    SpecializationId, Variable, VariableId,
};
pub use effects::Effects;
pub use indexing::Allowed;
pub use inst::{Bits, Exactness, Inst, Mask, Op, Swizzle, Value};
pub use module::Module;
pub use rewrite::{Action, Plain, Rewrite, Rewriter};
