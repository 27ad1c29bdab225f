//! The kernels that were written after tuning.

use crate::Kernel;

pub const KERNELS: &[Kernel] = &[];
