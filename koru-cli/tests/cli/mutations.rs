//! Damaged conformance cases never make the compiler or the formatter panic. `fuzz/` goes on from here.

use std::path::Path;

use koru_cli::session::{self, Settings};
use koru_cli::{build, format};
use koru_core::environment::{Backend, Input, Options, Stage};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::edited::Edited;
use crate::support;

#[derive(Clone, Debug)]
enum Damage {
    DropLine(Index),
    CopyLine(Index, Index),
    IndentLine(Index),
    DropWord(Index),
    CopyWord(Index, Index),
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        any::<Index>().prop_map(Damage::DropLine),
        any::<(Index, Index)>().prop_map(|(from, to)| Damage::CopyLine(from, to)),
        any::<Index>().prop_map(Damage::IndentLine),
        any::<Index>().prop_map(Damage::DropWord),
        any::<(Index, Index)>().prop_map(|(from, to)| Damage::CopyWord(from, to)),
    ]
}

fn apply(text: String, damage: &Damage) -> String {
    let separator = if matches!(damage, Damage::DropWord(_) | Damage::CopyWord(..)) { " " } else { "\n" };
    let mut parts: Vec<String> = text.split(separator).map(String::from).collect();
    let count = parts.len();
    match damage {
        Damage::DropLine(at) | Damage::DropWord(at) => drop(parts.remove(at.index(count))),
        Damage::CopyLine(from, to) | Damage::CopyWord(from, to) => parts[to.index(count)] = from.get(&parts).clone(),
        Damage::IndentLine(at) => parts[at.index(count)].insert_str(0, "    "),
    }
    parts.join(separator)
}

fn survives(text: &str, path: &Path, backend: Backend) {
    let options = Options { verify: true, ..Settings { backend, ..Settings::default() }.options(Stage::Optimize) };
    let compilation = koru_core::compile(&Input::Program(path.into()), &options, &Edited { path, text });
    assert!(compilation.diagnostics.iter().all(|fault| !fault.help.is_empty()), "{:?}", compilation.diagnostics);
    if !compilation.has_errors() {
        build::generate(&compilation, false);
        let formatted = format::file(text, path).unwrap();
        assert_eq!(format::file(&formatted, path).unwrap(), formatted);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_case_compiles_or_is_refused(
        path in prop::sample::select(support::files("tests/conformance", "k")),
        damages in prop::collection::vec(damage(), 1..3),
        backend in prop::sample::select(&[Backend::Rust, Backend::Zig][..]),
    ) {
        // Such a case spends the whole budget of the evaluator.
        prop_assume!(!support::read(&path).contains("endless") && !path.ends_with("reject-endless.k"));
        let text = damages.iter().fold(support::read(&path), apply);
        session::on_large_stack(|| Ok(survives(&text, &path, backend))).unwrap();
    }
}
