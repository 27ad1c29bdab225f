//! The parser ends without a panic on any tokens, from both front ends, with and without positions.
#![no_main]

use koru_core::environment::Input;
use koru_core::source::{SourceId, Sources};
use koru_core::syntax::{Dialect, Parser, Placement, lex, read_block};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut readings = vec![
        lex(text, SourceId(0), Dialect::File, Placement::Trusted),
        lex(text, SourceId(0), Dialect::Rust, Placement::Untrusted),
        lex(text, SourceId(0), Dialect::Rust, Placement::Editor),
    ];
    if let Some(Input::Block { block, .. }) = koru_fuzz::block(text) {
        readings.push(read_block(&block, &mut Sources::default()));
    }
    for tokens in readings.iter().flatten() {
        Parser::unit(tokens, &mut Vec::new());
    }
});
