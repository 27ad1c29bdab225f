//! Makes a documented module of each page of the manual, so that rustdoc runs its Rust examples.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../docs");
    let mut pages = vec![PathBuf::from("../README.md")];
    for entry in fs::read_dir("../docs")? {
        pages.push(entry?.path());
    }
    pages.retain(|page| {
        page.extension().is_some_and(|extension| extension == "md") && !page.ends_with("docs/README.md")
    });
    pages.sort();
    let mut modules = String::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        modules += &format!("#[doc = include_str!({:?})]\nmod {name}_md {{}}\n", page.canonicalize()?);
    }
    modules += &format!("#[doc = {:?}]\nmod idioms_rows {{}}\n", idioms(&fs::read_to_string("../docs/idioms.md")?));
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("manual.rs"), modules)
}

/// One example that runs the Rust and the Koru of each row of `page`, and compares both with its last column.
fn idioms(page: &str) -> String {
    let constants = page.lines().find(|line| line.starts_with("const {")).expect("the page names its inputs");
    let mut example = format!(
        "```\nuse std::cmp::Reverse;\nuse itertools::{{Itertools, iproduct}};\nuse koru::Source;\n\
         let (xs, ys, words) = koru::koru! {{\n{constants}\n{{ (xs, ys, words) }}: inputs -> inputs\n}};\n\
         let words = words.each_ref().map(koru::Str::as_str);\n"
    );
    for row in page.lines().filter_map(|line| line.strip_prefix("| `")?.strip_suffix("` |")) {
        let cells: Vec<_> = row.split("` | `").map(|cell| cell.replace("\\|", "|")).collect();
        let [rust, _, koru, gives] = &cells[..] else { panic!("a row has four cells: {row}") };
        let (ending, collect) =
            if gives.starts_with('[') { (": all -> all", ".collect::<Vec<_>>()") } else { ("", "") };
        example += &format!("assert_eq!({rust}{collect}, {gives});\n");
        example += &format!("let given = koru::koru! {{\nimport std/seq\n{constants}\n{koru}{ending}\n}};\n");
        example += &format!("assert_eq!(given{collect}, {gives});\n");
    }
    example + "```"
}
