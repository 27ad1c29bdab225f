//! How `build.rs` tells the macro what it has built, so that a missing or stale library is never a linker's error.
//!
//! The script sets [`BUILD_VARIABLE`], and for each unit a variable that is named after it and holds a [`Built`].

use std::fmt;

use super::{Bridge, Unit};
use crate::Compilation;
use crate::diagnostic::Diagnostic;
use crate::environment::{Backend, Environment, Input};
use crate::source::Span;
use crate::syntax::Block;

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
}

/// Finds the Zig that `build.rs` has made of `input`, or adds to the errors of `compilation` why there is none.
/// Without a bridge, the Rust back end writes the flows, which is enough for what is never run.
pub fn link(
    compilation: &mut Compilation,
    input: &Input,
    world: &dyn Environment,
    overflow_checks: bool,
) -> Option<Bridge> {
    let block = if let Input::Block { block, .. } = input { Some(block) } else { None };
    let is_whole = !compilation.has_errors() && !compilation.incomplete && block.is_none_or(|block| !block.in_editor);
    if compilation.backend != Backend::Zig || !is_whole {
        return None;
    }
    let (unit, bridge) = super::both_sides(&compilation.program, &salt(world), overflow_checks)?;
    let faults = match world.variable(&unit.variable()).as_deref().and_then(Built::parse) {
        Some(Built::Linked) => return Some(bridge),
        Some(Built::Stub) => Vec::new(),
        Some(Built::Refused(log)) => {
            let tokens = block.map(|block| block.tokens.clone()).unwrap_or_default();
            unit.block_diagnostics(&log, &mut compilation.sources, &tokens)
        }
        None => vec![unbuilt(block, world)],
    };
    compilation.diagnostics.extend(faults);
    None
}

/// It stands on the first token, where `[backend(zig)]` is.
fn unbuilt(block: Option<&Block>, world: &dyn Environment) -> Diagnostic {
    let has_script =
        world.variable(BUILD_VARIABLE).is_some_and(|package| Some(package) == world.variable("CARGO_PKG_NAME"));
    let (code, message, help) = match block {
        Some(block) if is_generated(block, world) => (
            "KORU330",
            "a block that a macro generates cannot go to Zig, since `build.rs` has to read it",
            "write the block out, or remove `[backend(zig)]`",
        ),
        _ if has_script => (
            "KORU333",
            "the Zig build is stale: `build.rs` did not see this block as it is now",
            "touch `build.rs`, and give `koru` and `koru-zig` one version; it cannot see a block in a doc test or under \
             a renamed macro, and needs `Build::source` for a file outside the package",
        ),
        _ => (
            "KORU333",
            "a Zig block needs a `build.rs` that compiles it",
            "add `koru-zig` to `[build-dependencies]`, and write `fn main() { koru_zig::build(); }` in `build.rs`",
        ),
    };
    Diagnostic::error(code, Span::default(), message, help)
}

/// Whether `block` has come through another macro. Tokens that a procedural one makes up stand for its whole call.
fn is_generated(block: &Block, world: &dyn Environment) -> bool {
    let first = block.tokens.clone().into_iter().next().and_then(|first| first.span().source_text());
    // Only the text before the block counts, since what rustc parses for a macro has no positions.
    let (text, start) = (world.read(&block.path).unwrap_or_default(), block.invocation.start());
    let line_start: usize = text.split_inclusive('\n').take(start.line.saturating_sub(1)).map(str::len).sum();
    let before: String = text[..line_start].chars().chain(text[line_start..].chars().take(start.column)).collect();
    first.is_some_and(|text| !text.starts_with(['[', '~'])) || ends_inside_macro_rules(&before)
}

/// Brackets in literals and comments may mislead this, which then only chooses the other message.
fn ends_inside_macro_rules(text: &str) -> bool {
    let Some((_, definition)) = text.rsplit_once("macro_rules!") else { return false };
    let mut depth = 0;
    for bracket in definition.matches(['{', '}', '(', ')']) {
        depth += if matches!(bracket, "{" | "(") { 1 } else { -1 };
        if depth == 0 {
            return false;
        }
    }
    true
}
