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

/// The gate itself leaves an unnamed constant, which has Cargo watch `KORU_FLAGS`, and the braces that hold it.
#[test]
fn a_gated_tap_expands_as_no_tap_does() {
    let recorded = |name: &str| {
        let mut code = fs::read_to_string(format!("tests/expansions/{name}.expanded.rs")).unwrap();
        if let Some(start) = code.find("const _:") {
            code.replace_range(start..=start + code[start..].find(';').unwrap(), "");
        }
        code.replace(|letter: char| letter.is_whitespace() || "{},".contains(letter), "")
    };
    assert_eq!(recorded("tap_gated"), recorded("tap_none"));
    assert_ne!(recorded("tap_present"), recorded("tap_none"));
}

/// Codes that the macro cannot give here. The error index and the tests of the command have their cases.
const NOT_FROM_THE_MACRO: [&str; 5] = [
    "KORU029",  // It needs a release build.
    "KORU108",  // An unknown name is left to rustc.
    "KORU200",  // It needs two files in the root of the package that trybuild makes.
    "KORU332",  // Zig gives it, in a build script.
    "PARSE004", // rustc pairs the brackets first.
];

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
