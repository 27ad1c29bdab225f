//! This is the README's example.

use std::process::Command;

#[test]
fn the_readme_shows_this_program_and_its_output() {
    let output = Command::new(env!("CARGO_BIN_EXE_koru-example-numbers")).output().unwrap();
    assert_eq!(output.stdout, b"line 3 is no number; 7 so far\n");
    let readme = include_str!("../../../README.md");
    assert!(readme.contains(include_str!("../src/main.rs")));
    assert!(readme.contains(str::from_utf8(&output.stdout).unwrap()));
}
