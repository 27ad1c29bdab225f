//! Past a limit comes a diagnostic, and just below it a result, within 2 GB.

use koru_core::limits::{FILE_BYTES, NESTING, TOKENS};

use crate::sandbox::{Finished, Sandbox, finish};
use crate::support::nests::{NESTS, wrapped};

fn block(text: &str) -> String {
    format!("fn main() {{ koru::koru! {{\n{text}\n}}; }}")
}

/// Calls `koru` on a file, with its memory capped where the system can.
fn capped(command: &str, file: &str, text: &str) -> Finished {
    let sandbox = Sandbox::with(&[(file, text)]);
    if !cfg!(target_os = "linux") {
        return sandbox.koru(&format!("{command} {file}"));
    }
    let script = format!("ulimit -v 2000000 && exec \"$0\" {command} {file}");
    finish(sandbox.tool("sh").args(["-c", &script, env!("CARGO_BIN_EXE_koru")]))
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for nest in NESTS {
        for depth in [NESTING + 1, 10_000] {
            capped("check", "deep.k", &nest(depth)).said(1, &["error[PARSE013]"]);
        }
        capped("check", "deep.rs", &block(&nest(10_000))).said(1, &["error[PARSE013]"]);
    }
    let references = format!("tor f {{ n: {} }}", wrapped(10_000, "& ", "u8", ""));
    capped("check", "deep.rs", &block(&references)).said(1, &["error[PARSE013]"]);
}

#[test]
fn nesting_just_below_the_limit_passes_every_command() {
    for nest in NESTS {
        for command in ["emit", "emit --stage optimize", "fmt", "graph"] {
            capped(command, "deep.k", &nest(NESTING - 8)).printed();
        }
    }
}

#[test]
fn a_huge_file_is_refused() {
    capped("check", "huge.k", &" ".repeat(FILE_BYTES + 1)).said(1, &["error[PARSE013]", "larger than"]);
    capped("check", "huge.k", &"_".repeat(TOKENS + 1).replace('_', "_\n")).said(1, &["error[PARSE013]", "tokens"]);
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    let finished = capped("check", "flood.k", &"tor 1\n".repeat(1000)).said(1, &["900 more are not shown"]);
    assert_eq!(finished.err.matches("error[").count(), 100);
}

#[test]
fn a_fault_in_an_endless_line_gives_its_place() {
    let text = format!("{}absent()", "if(true) ".to_string() + &" ".repeat(20_000) + "| then |> ");
    assert!(capped("check", "wide.k", &text).said(1, &["--> wide.k:1:20020"]).err.len() < 1000);
}
