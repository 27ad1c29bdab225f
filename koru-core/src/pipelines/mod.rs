//! Sources become loops.

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

pub fn fuse(_program: &mut Program, _faults: &mut Vec<Diagnostic>) {}
