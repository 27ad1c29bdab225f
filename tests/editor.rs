//! What an editor is given, which tells a macro no positions.

use std::path::Path;

use koru_core::carrier::{Carried, Cutter};
use koru_core::environment::{Environment, Input, Options};
use koru_core::{Compilation, blocks, compile, emit, rust_code, syntax};
use proc_macro2::{Span, TokenStream};

/// Knows the item blocks of one file.
struct Neighbours(Vec<Compilation>);

impl Environment for Neighbours {
    fn read(&self, _: &Path) -> std::io::Result<String> {
        Err(std::io::ErrorKind::NotFound.into())
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn flag(&self, _: &str) -> bool {
        false
    }

    fn cfg(&self, _: &TokenStream) -> bool {
        true
    }

    fn carried(&self, path: &TokenStream, _: bool) -> Option<Carried> {
        let name = path.to_string();
        let declares = |block: &&Compilation| block.exports.tors.iter().any(|&tor| block.program[tor].name.is(&name));
        self.0.iter().find(declares).map(|block| Cutter::new(&block.exports, "").tor(&name))
    }
}

/// The expansions of the blocks of a Rust file.
fn expansions(text: &str, in_editor: bool) -> Vec<String> {
    let found = blocks::find(text, Path::new("lib.rs"), Path::new("")).unwrap();
    let inputs: Vec<_> = found
        .into_iter()
        .map(|found| match found.input {
            Input::Block { block, root } if in_editor => {
                let tokens = rust_code::respan(block.tokens, |_| Span::call_site());
                Input::Block {
                    block: syntax::Block { tokens, invocation: Span::call_site(), in_editor, ..block },
                    root,
                }
            }
            input => input,
        })
        .collect();
    let compiled =
        |neighbours: &Neighbours| inputs.iter().map(|input| compile(input, &Options::default(), neighbours)).collect();
    let blocks: Vec<_> = compiled(&Neighbours(compiled(&Neighbours(Vec::new()))));
    blocks.iter().map(|block| emit::rust::block(block).to_string()).collect()
}

#[test]
fn the_guess_is_right_for_the_examples() {
    for example in ["checkout", "chunked", "config", "logs"] {
        let text =
            std::fs::read_to_string(format!("{}/examples/{example}/src/lib.rs", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let built = expansions(&text, false);
        assert!(!built.is_empty());
        assert_eq!(expansions(&text, true), built, "{example}");
    }
}

#[test]
fn a_half_typed_block_keeps_its_items_and_its_arm() {
    let text = "koru! {
        tor rows {}
        ! row { level: &str }
        rows = row(level: \"a\")

        tor count { marker: &mut Vec<u8> }
        count = rows()
        ! row r |> { marker.push(1) } |> if(r.) | then |> _

        tor later {} -> i64
        later ->
    }";
    let expansion = &expansions(text, true)[0];
    for kept in ["fn rows", "fn count", "fn later", "marker . push (1)", ". _unfinished"] {
        assert!(expansion.contains(kept), "no `{kept}` in {expansion}");
    }
}

#[test]
fn a_column_and_an_annotation_are_taken_to_start_a_line() {
    let text = "koru! {
        import std/store
        state World
        std/store:new(cells, capacity: 8) {
            mass: i64
            spin: 0.0[f64]
            age: i64
        }

        tor total {} -> usize
        total -> cells.len

        [comptime] tor double { n: i64 } -> i64
        double -> n * 2
    }";
    assert_eq!(expansions(text, true), expansions(text, false));
}
