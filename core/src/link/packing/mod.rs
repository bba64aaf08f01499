//! The third step of linking: packs the remaining varyings into as few slots as possible.

mod bins;
mod diagram;
mod limit;
pub mod names;
pub mod pack;
pub mod plan;
