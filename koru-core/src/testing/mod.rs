//! Tests and their mocks, and the program that `koru test` runs.

mod harness;
mod mocks;
mod values;

pub use harness::{Comparison, Input, Plan, Suite, build_harness};
pub use mocks::{apply_mocks, check_mocks};

use crate::ir::Program;

/// Ends the tests' part in a whole program. What stood in for a tor is no longer one of its implementations.
pub fn leave_out(program: &mut Program) {
    for stand_in in std::mem::take(&mut program.tests).iter().flat_map(crate::ir::Test::stand_ins) {
        program[stand_in].declared = stand_in;
    }
}
