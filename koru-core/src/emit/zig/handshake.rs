//! How `build.rs` tells the macro what it has built, so that a missing or stale library is never a linker's error.
//!
//! The script sets [`BUILD_VARIABLE`], and for each unit a variable that is named after it and holds a [`Built`].

use std::fmt;

use proc_macro2::TokenStream;

use super::Unit;
use crate::diagnostic::Diagnostic;
use crate::environment::Environment;
use crate::source::{Sources, Span};

/// It holds the name of the package, since a Cargo that a test starts inherits it.
pub const BUILD_VARIABLE: &str = "KORU_ZIG_BUILD";
/// Cargo reads a variable from one line.
const LINE_BREAK: &str = "\u{1f}";

/// What became of a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Built {
    Linked,
    /// Nothing will run, as on docs.rs, so there is no library.
    Stub,
    /// What Zig printed about its procs.
    Refused(String),
}

impl Built {
    pub fn parse(text: &str) -> Option<Built> {
        match text {
            "linked" => Some(Built::Linked),
            "stub" => Some(Built::Stub),
            _ => text.strip_prefix("refused ").map(|log| Built::Refused(log.replace(LINE_BREAK, "\n"))),
        }
    }
}

impl fmt::Display for Built {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Built::Linked => f.write_str("linked"),
            Built::Stub => f.write_str("stub"),
            Built::Refused(log) => write!(f, "refused {}", log.replace(['\r', '\0'], "").replace('\n', LINE_BREAK)),
        }
    }
}

/// What keeps the symbols of two packages apart.
pub fn salt(environment: &dyn Environment) -> String {
    ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|name| environment.variable(name).unwrap_or_default()).join(" ")
}

impl Unit {
    pub fn variable(&self) -> String {
        self.name.to_uppercase()
    }

    /// Whether there is a library to link, or why the `block` whose `[backend(zig)]` stands at `span` has none.
    pub(super) fn is_linked(
        &self,
        environment: &dyn Environment,
        sources: &mut Sources,
        block: &TokenStream,
        span: Span,
    ) -> Result<bool, Vec<Diagnostic>> {
        let unbuilt = |message: &str, help: &str| Err(vec![Diagnostic::error("KORU333", span, message, help)]);
        match environment.variable(&self.variable()).as_deref().and_then(Built::parse) {
            Some(Built::Linked) => Ok(true),
            Some(Built::Stub) => Ok(false),
            Some(Built::Refused(log)) => Err(self.block_diagnostics(&log, sources, block)),
            None if environment
                .variable(BUILD_VARIABLE)
                .is_some_and(|package| environment.variable("CARGO_PKG_NAME").is_some_and(|own| own == package)) =>
            {
                unbuilt(
                    "the Zig build is stale: `build.rs` did not see this block as it is now",
                    "touch `build.rs`, and give `koru` and `koru-zig` one version; it cannot see a block in a doc test \
                     or under a renamed macro, and needs `Build::source` for a file outside the package",
                )
            }
            None => unbuilt(
                "a Zig block needs a `build.rs` that compiles it",
                "add `koru-zig` to `[build-dependencies]`, and write `fn main() { koru_zig::build(); }` in `build.rs`",
            ),
        }
    }
}
