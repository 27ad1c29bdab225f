//! What the language promises of recursion: tail calls take no stack, and overlapping calls are memoized.

mod memo;
mod overlap;
mod rust_borrows;
mod table;
mod tail;

pub use memo::memoize;
pub use overlap::plan_memos;
pub use tail::loop_tail_calls;
