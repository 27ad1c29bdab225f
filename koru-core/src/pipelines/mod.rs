//! Sources: [`operators`] defines each operator as a tor, and [`fuse`] turns chains of them into loops.

mod fusion;
pub mod operators;
mod rust;

pub use fusion::{Reuse, fuse, lends_inputs};
pub use operators::MODULE;

use crate::ir::Type;

/// Whether a value of this type is a source or has one inside.
pub fn holds_source(ty: &Type) -> bool {
    ty.any(&|part| matches!(part, Type::Source(_)))
}
