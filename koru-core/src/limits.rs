//! Limits on size and nesting. They lie far above real programs, and keep time, memory and stack bounded.

use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Brackets, arms, types and operators inside one another.
pub const NESTING: usize = 256;
/// Bytes in one file.
pub const FILE_BYTES: usize = 8 << 20;
/// Tokens in one file or block.
pub const TOKENS: usize = 1_000_000;
/// Steps and expressions in a unit, once shared arms and transforms are written out.
pub const NODES: usize = 2_000_000;
/// Steps and expressions in the copies of shared `!` arms that cannot become a tor, such as those that hold Rust.
pub const COPIED_NODES: usize = 50_000;
/// Records, arrays and optionals inside one another. rustc follows a type only so far.
pub const TYPE_NESTING: usize = 32;
/// Fields in one type, at every depth.
pub const TYPE_FIELDS: usize = 10_000;
/// Numbers, booleans and texts in one constant that is written out.
pub const CONSTANT_PARTS: usize = 1 << 20;
/// Bytes in one value, and in one constant text.
pub const VALUE_BYTES: usize = 1 << 30;

/// Rows of one store, and cells of one grid.
pub const ROWS: usize = 1 << 30;

pub fn too_deep(span: Span) -> Diagnostic {
    exceeded(
        span,
        format!("this is nested more than {NESTING} levels deep"),
        "move the inner part into a tor of its own",
    )
}

pub fn exceeded(span: Span, message: String, help: &str) -> Diagnostic {
    Diagnostic::error("PARSE013", span, message, help)
}
