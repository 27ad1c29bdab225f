//! The comptime evaluator.
