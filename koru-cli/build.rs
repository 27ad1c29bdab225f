//! Embeds the runtime's sources and the error index, so that an installed `koru` needs no checkout.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let (mut runtime, mut errors) = (String::new(), String::new());
    embed(&linked("runtime/koru", "../src"), "src/", &mut runtime)?;
    embed(&linked("runtime/koru-format", "../koru-format/src"), "koru-format/src/", &mut runtime)?;
    embed(Path::new("errors"), "", &mut errors)?;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("runtime.rs"), format!("[{runtime}]"))?;
    fs::write(out.join("errors.rs"), format!("[{errors}]"))
}

/// `cargo package` copies what a link leads to. A checkout on a system without links has only the `target`.
fn linked(link: &str, target: &str) -> PathBuf {
    if Path::new(link).is_dir() { link.into() } else { target.into() }
}

/// Adds `(name, text),` to `table` for each file under `folder`, in a fixed order.
fn embed(folder: &Path, prefix: &str, table: &mut String) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if path.is_dir() {
            embed(&path, &format!("{name}/"), table)?;
        } else if name.ends_with(".rs") || name.ends_with(".md") {
            table.push_str(&format!("({name:?}, {:?}),\n", fs::read_to_string(path)?));
        }
    }
    Ok(())
}
