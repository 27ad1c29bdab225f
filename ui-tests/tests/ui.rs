//! Refusals and expansions. `src/lib.rs` has the layout.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

#[test]
fn refusals_read_as_recorded() {
    trybuild::TestCases::new().compile_fail("tests/refusals/*.rs");
}

#[test]
fn expansions_read_as_recorded() {
    macrotest::expand("tests/expansions/*.rs");
}

/// Codes that the macro never gives: it leaves an unknown name to rustc, and `KORU200` needs two files in the root of
/// the package that trybuild makes. The conformance cases have them.
const NOT_FROM_THE_MACRO: [&str; 2] = ["KORU108", "KORU200"];

#[test]
fn every_code_has_a_refusal() {
    let recorded: String = files("tests/refusals", "stderr").map(|path| fs::read_to_string(path).unwrap()).collect();
    let codes = files("../koru-cli/errors", "md").map(|page| page.file_stem().unwrap().to_str().unwrap().to_owned());
    let missing: BTreeSet<_> = codes.filter(|code| !recorded.contains(&format!(": {code}"))).collect();
    assert_eq!(missing, NOT_FROM_THE_MACRO.map(String::from).into());
}

fn files(folder: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(move |path| path.extension().is_some_and(|own| own == extension))
}
