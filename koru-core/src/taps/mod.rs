//! Observers become ordinary steps.

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

pub fn insert(_program: &mut Program, _faults: &mut Vec<Diagnostic>) {}
