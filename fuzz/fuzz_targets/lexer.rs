//! Any text lexes to tokens that lie in order within it, or to a diagnostic that points into it.
#![no_main]

use koru_core::source::SourceId;
use koru_core::syntax::{Dialect, Placement, lex};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for dialect in [Dialect::File, Dialect::Rust] {
        match lex(text, SourceId(0), dialect, Placement::Trusted) {
            Ok(tokens) => {
                assert!(tokens.list().iter().all(|token| text.get(token.span.range()).is_some()));
                assert!(tokens.list().is_sorted_by(|before, after| before.span.end <= after.span.start));
            }
            Err(fault) => assert!(text.get(fault.span.range()).is_some(), "{fault:?} points outside the text"),
        }
    }
});
