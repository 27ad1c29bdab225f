//! The commands on the blocks of a Rust file.

use crate::sandbox::Sandbox;

const LIB: &str = r#"mod scale {
    koru::koru! {
        /// Sorts a parcel.
        #[cfg(feature = "unheard-of")]
        pub tor weigh<T: Into<u64>> { kg: T }
        | light
        | heavy u64

        weigh = { kg.into() }: grams |> if(grams > 5)
        | then => heavy grams
        | else => light
    }
}

fn   untouched( n:u32 ) -> u64 {
    koru::koru! {
        scale::weigh(kg: n)
        | light -> 0
        | heavy kg |> println!( "{kg}" ) -> kg
    }
}
"#;

fn library(text: &str) -> Sandbox {
    Sandbox::with(&[("lib.rs", text)])
}

#[test]
fn check_finds_a_tor_in_another_block() {
    assert_eq!(library(LIB).koru("check lib.rs").printed(), "");
    let faulty = LIB.replace("        | light -> 0\n", "");
    for text in [faulty.clone(), format!("\u{feff}{}", faulty.replace('\n', "\r\n"))] {
        library(&text)
            .koru("check lib.rs")
            .said(1, &["error[KORU022]", "--> lib.rs:17:9", "17 |         scale::weigh"]);
    }
}

#[test]
fn a_block_that_calls_outside_the_file_is_only_parsed() {
    let text = LIB.replace("scale::weigh", "other::measure");
    library(&text).koru("check lib.rs").said(0, &["note: the block at lib.rs:16", "only parsed"]);
    library(&text.replace("| light -> 0", "| light")).koru("check lib.rs").said(1, &["error[PARSE003]"]);
}

#[test]
fn included_files_and_imports_start_at_the_package_root() {
    let sandbox = Sandbox::with(&[
        ("Cargo.toml", ""),
        ("src/deep/lib.rs", "koru::include_koru!(\"flows/door.k\");\n"),
        ("flows/door.k", "import app/flows/latch\npub tor open {}\nopen = app/flows/latch:lift()\n"),
        ("flows/latch.k", "pub tor lift {}\n| stuck\nlift => stuck\n"),
    ]);
    sandbox.koru("check src/deep/lib.rs").said(1, &["error[KORU022]", "door.k:3:8"]);
}

#[test]
fn templates_and_files_without_blocks_get_a_note() {
    library("macro_rules! m { ($t:ident) => { koru::koru! { tor $t {} } } }")
        .koru("check lib.rs")
        .said(0, &["macro_rules"]);
    library("// koru! { | }\nconst A: &str = \"koru! { | }\";").koru("check lib.rs").said(0, &["no `koru!` block"]);
    library("fn main() { koru! { it\" } }").koru("check lib.rs").said(1, &["error[PARSE001]", "lib.rs:1:"]);
}

#[test]
fn emit_explain_and_graph_name_each_block() {
    let sandbox = library(LIB);
    let code = sandbox.koru("emit lib.rs").printed();
    assert!(code.starts_with("// lib.rs:2\n") && code.contains("\n// lib.rs:16\n"), "{code}");
    assert!(code.contains("pub fn weigh<") && syn::parse_file(&code).is_ok(), "{code}");
    assert!(sandbox.koru("explain lib.rs").printed().contains("# lib.rs:16\n"));
    let diagram = sandbox.koru("graph lib.rs").printed();
    assert_eq!(diagram.matches("subgraph").count(), 2, "{diagram}");
}

#[test]
fn fmt_changes_only_the_koru_in_blocks() {
    let untidy = LIB.replace("        | light -> 0\n        | heavy kg |> ", "   |light->0\n   |heavy kg|>");
    for newline in ["\n", "\r\n"] {
        let sandbox = library(&untidy.replace("        scale::", "   scale::").replace('\n', newline));
        assert_eq!(sandbox.koru("fmt lib.rs").printed(), "");
        assert_eq!(sandbox.read("lib.rs"), LIB.replace('\n', newline));
    }
}

#[test]
fn fmt_leaves_a_block_whose_columns_mean_nothing() {
    let text = "fn f() { koru::koru! { if(true)\n  |then|>{ g() }\n} }\n";
    let sandbox = library(text);
    sandbox.koru("fmt lib.rs").said(0, &["left as it is"]);
    assert_eq!(sandbox.read("lib.rs"), text);
}
