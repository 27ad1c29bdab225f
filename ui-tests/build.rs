//! Makes a documented module of each page of the manual, so that rustdoc runs its Rust examples.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../docs");
    let mut pages = vec![PathBuf::from("../README.md")];
    for entry in fs::read_dir("../docs")? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    let mut modules = String::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        modules += &format!("#[doc = include_str!({:?})]\nmod {name}_md {{}}\n", page.canonicalize()?);
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("manual.rs"), modules)
}
