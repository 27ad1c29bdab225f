//! Copies each file of `parity` without its `[backend(zig)]` lines, so that the same tests run on both back ends.

use std::path::PathBuf;
use std::{env, fs, io};

const MANUAL: &str = "../../docs/zig.md";

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for entry in fs::read_dir("parity")? {
        let entry = entry?;
        fs::write(out.join(entry.file_name()), fs::read_to_string(entry.path())?.replace("[backend(zig)]", ""))?;
    }
    // `build.rs` cannot see a doc test, so the manual's example is tested here.
    println!("cargo::rerun-if-changed={MANUAL}");
    let manual = fs::read_to_string(MANUAL)?;
    let example = manual.split("```").find_map(|fence| fence.strip_prefix("rust,ignore")).expect("an example");
    fs::write(out.join("manual.rs"), format!("{{{example}}}"))?;
    koru_zig::Build::new().source(out.join("manual.rs")).compile();
    Ok(())
}
