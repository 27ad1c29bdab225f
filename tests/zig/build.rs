//! Copies each file of `parity` without its `[backend(zig)]` lines, so that the same tests run on both back ends.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for entry in fs::read_dir("parity")? {
        let entry = entry?;
        fs::write(out.join(entry.file_name()), fs::read_to_string(entry.path())?.replace("[backend(zig)]", ""))?;
    }
    koru_zig::build();
    Ok(())
}
