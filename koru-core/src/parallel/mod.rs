//! Parallel loops.

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

pub fn split(_program: &mut Program, _faults: &mut Vec<Diagnostic>) {}
