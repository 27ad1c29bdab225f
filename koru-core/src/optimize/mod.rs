//! The optimizer.

use crate::environment::Options;
use crate::ir::Program;

pub fn optimize(_program: &mut Program, _options: &Options) {}
