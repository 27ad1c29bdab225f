//! `koru fmt` on every conformance case and every Rust file of the project.

use std::path::Path;

use koru_cli::failure::Unparsed;
use koru_cli::units::{self, Settings, Subject};
use koru_cli::{format, listing};
use koru_core::environment::Stage;

use crate::sandbox::Sandbox;
use crate::support;

#[test]
fn the_standard_layout() {
    let untidy = r#"

import std/io   // for printing
tor weigh{kg:i64,tare : i64=1,}
  ! ask{n:i64}|yes|no
  |light
  |heavy i64


weigh=ask( n:kg )
      // Two ways.
      |yes|>if(kg-tare>5 and(kg<9))
       |then=>heavy kg*2
       |else=>light
      |no=>light
tor twice { n: i64 }->i64
twice=weigh(kg:n)|light|>_|heavy _|>_
|>capture{sum:0}
!as s|>captured{sum:s.sum+ -n}
|captured c->c.sum"#;
    let tidy = r#"import std/io // for printing
tor weigh { kg: i64, tare: i64 = 1, }
! ask { n: i64 } | yes | no
| light
| heavy i64

weigh = ask(n: kg)
// Two ways.
| yes |> if(kg-tare > 5 and (kg < 9))
    | then => heavy kg * 2
    | else => light
| no => light
tor twice { n: i64 } -> i64
twice = weigh(kg: n) | light |> _ | heavy _ |> _
    |> capture { sum: 0 }
        ! as s |> captured { sum: s.sum + -n }
        | captured c -> c.sum
"#;
    assert_eq!(format::file(untidy, Path::new("main.k")).unwrap(), tidy);
}

#[test]
fn a_file_without_code() {
    for (text, tidy) in [("", ""), (" \n\n", ""), ("  // Only this. ", "// Only this.\n")] {
        assert_eq!(format::file(text, Path::new("main.k")).unwrap(), tidy);
    }
}

#[test]
fn cases_keep_their_meaning_and_comments() {
    let (root, sandbox) = (support::project().join("tests/conformance"), Sandbox::with(&[]));
    let cases = support::files("tests/conformance", "k");
    let names: Vec<_> = cases.iter().map(|path| path.strip_prefix(&root).unwrap().to_str().unwrap()).collect();
    let meanings = || names.iter().map(|name| meaning(&sandbox.path(name))).collect::<Vec<_>>();
    names.iter().for_each(|name| sandbox.write(name, support::read(&root.join(name))));
    let before = meanings();
    for (name, path) in names.iter().zip(&cases) {
        let text = support::read(path);
        match format::file(&text, path) {
            Ok(formatted) => {
                assert_settled(&text, &formatted, path);
                sandbox.write(name, formatted);
            }
            Err(error) => {
                let is_no_file = path.with_extension("err").exists() || text.contains("// skip: file");
                assert!(error.is::<Unparsed>() && is_no_file, "{name}: {error}");
            }
        }
    }
    names.iter().zip(before).zip(meanings()).for_each(|((name, before), after)| assert_eq!(before, after, "{name}"));
}

#[test]
fn the_width_of_indentation_does_not_show() {
    for path in support::files("tests/conformance", "k") {
        let text = support::read(&path);
        // Free text and host code keep their own indentation.
        if text.lines().any(|line| line.trim_end().ends_with('{')) {
            continue;
        }
        let stretch =
            |line: &str| format!("{}{}  \r\n", "\t\t".repeat(line.len() - line.trim_start().len()), line.trim());
        let stretched: String = text.lines().map(stretch).collect();
        let [found, wanted] = [stretched, text].map(|text| format::file(&text, &path).ok());
        assert_eq!(found, wanted, "{}", path.display());
    }
}

#[test]
fn blocks_keep_their_meaning_and_comments() {
    for path in ["tests", "examples", "benches"].into_iter().flat_map(|folder| support::files(folder, "rs")) {
        let text = support::read(&path);
        let formatted = format::file(&text, &path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        assert_settled(&text, &formatted, &path);
    }
}

/// Only white space has changed, and it does not change again.
fn assert_settled(text: &str, formatted: &str, path: &Path) {
    let ink = |text: &str| text.replace(|letter: char| letter.is_whitespace() || letter == '\u{feff}', "");
    assert_eq!(ink(formatted), ink(text), "{}", path.display());
    assert_eq!(format::file(formatted, path).unwrap(), formatted, "{}", path.display());
}

/// The codes of a program's faults, and its flows.
fn meaning(path: &Path) -> (Vec<&'static str>, Option<String>) {
    let summary = || {
        let compilation = Subject::open(path, &Settings::default())?.each(Stage::Taps).remove(0).compilation;
        let flows = (!compilation.has_errors()).then(|| listing::program(&compilation.program));
        Ok((compilation.diagnostics.iter().map(|fault| fault.code).collect(), flows))
    };
    units::on_large_stack(summary).unwrap()
}
