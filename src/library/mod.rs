//! The run-time half of the standard library. Its other half is the Koru text in the compiler.

#[cfg(feature = "std")]
pub mod arguments;
#[cfg(feature = "std")]
pub mod files;
#[cfg(feature = "alloc")]
pub mod handles;
#[cfg(feature = "std")]
pub mod input;
#[cfg(feature = "alloc")]
mod parallel;
#[cfg(feature = "std")]
pub mod profiler;
#[cfg(feature = "std")]
mod program;
pub mod stores;
#[cfg(feature = "std")]
pub mod time;

#[cfg(feature = "alloc")]
pub use parallel::parallel_map;
#[cfg(feature = "std")]
pub use program::run_program;

/// Flushes standard output and panics with `message`.
#[cold]
#[track_caller]
pub fn trap(message: &str) -> ! {
    // The message tells more than a failure to write would.
    #[cfg(feature = "std")]
    drop(crate::print::drain());
    panic!("{message}")
}

/// The pieces of `text` between each `separator`. An empty separator splits nothing.
#[inline]
pub fn split<'t>(text: &'t str, separator: &str) -> impl Iterator<Item = &'t str> {
    let mut rest = Some(text);
    core::iter::from_fn(move || {
        let text = rest?;
        let found = match *separator.as_bytes() {
            [] => None,
            [byte] => text.split_once(char::from(byte)),
            _ => text.split_once(separator),
        };
        rest = found.map(|(_, after)| after);
        Some(found.map_or(text, |(piece, _)| piece))
    })
}
