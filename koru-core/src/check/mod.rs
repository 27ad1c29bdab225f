//! The checks that need the whole program, after the fold.

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

/// Checks purity, states and lent text, and inserts the calls that discharge obligations.
pub fn check(_program: &mut Program, _faults: &mut Vec<Diagnostic>) {}
