//! The Zig back end.
