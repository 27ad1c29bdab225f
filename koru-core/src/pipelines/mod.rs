//! Sources become loops.

pub mod operators;
mod rust;

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

pub use operators::MODULE;

pub fn fuse(_program: &mut Program, _faults: &mut Vec<Diagnostic>) {}
