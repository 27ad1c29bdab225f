//! Tests and their mocks.

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

pub fn apply_mocks(_program: &mut Program, _faults: &mut Vec<Diagnostic>) {}
