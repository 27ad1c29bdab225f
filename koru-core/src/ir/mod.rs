//! The one typed IR. Lowering produces it, every later pass rewrites it, and the emitters print it.
//!
//! Names are gone: locals, labels, globals and tors are ids that are unique in the whole program. Control is
//! structured, and every way out of a construct is a [`StepKind::Leave`] that names a label.

mod contract;
mod declaration;
mod exits;
mod expr;
mod graph;
mod host;
mod ops;
mod program;
mod splice;
mod step;
mod types;
mod value;
mod verify;
mod walk;

pub use contract::*;
pub use exits::*;
pub use expr::*;
pub use graph::*;
pub use host::*;
pub use ops::*;
pub use program::*;
pub use splice::*;
pub use step::*;
pub use types::*;
pub use value::*;
pub use verify::*;
pub use walk::*;
