//! Cleans up after inlining, so that the loop passes see plain `let`s, `if`s and writes.

mod constants;
mod dead;
mod records;
mod scopes;

pub use dead::remove_dead;

use super::usage::Usage;
use crate::ir::{Block, Program};

/// Each round opens up one more level of nested records. Stopping early is always safe.
const ROUNDS: usize = 3;

/// `steps` must be a whole flow, since what they do not read counts as unused. `shared` are its in-place parameters.
pub fn simplify(program: &mut Program, steps: &mut Block, shared: &[crate::ir::LocalId]) {
    let mut usage = Usage::of(program, steps);
    for round in 0..ROUNDS {
        let changed = scopes::open_scopes(program, steps) | records::split_records(program, steps, &usage);
        if changed {
            usage = Usage::of(program, steps);
        } else if round > 0 {
            break;
        }
        constants::propagate(program, steps, &usage);
    }
    remove_dead(program, steps, shared);
}
