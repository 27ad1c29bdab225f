//! The checks that need the whole program, after the fold.

mod borrows;
mod keeping;
mod made_sources;
mod purity;
mod states;

pub use borrows::{lends, settle_borrows};
pub use purity::{Conduct, Purity};
pub use states::moves_obligations;

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

/// Checks purity, states and lent text, and inserts the calls that discharge obligations.
pub fn check(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    Purity::of(program).check_marks(program, faults);
    keeping::check(program, faults);
    states::check(program, faults);
}
