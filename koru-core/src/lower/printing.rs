//! The print family.
