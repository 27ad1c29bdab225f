//! Copies the flows with `[backend(zig)]` in each block, and compiles their rival `hand.zig`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use koru_zig::toolchain::Compiler;

const FLOWS: [&str; 2] = ["../src/bin/workloads/flows.rs", "src/crossings.rs"];

fn main() -> Result<(), Box<dyn Error>> {
    let (out, mut build) = (PathBuf::from(env::var("OUT_DIR")?), koru_zig::Build::new());
    for flows in FLOWS.map(Path::new) {
        println!("cargo::rerun-if-changed={}", flows.display());
        let text = fs::read_to_string(flows)?.replace("koru! {", "koru! {\n    [backend(zig)]").replace("//!", "//");
        let copy = out.join(flows.file_name().ok_or("no file name")?);
        fs::write(&copy, text)?;
        build.source(copy);
    }
    build.try_compile()?;

    let object = out.join("hand.o");
    let compiler = Compiler::find(env::var_os("ZIG").map(PathBuf::from).as_deref())?;
    println!("cargo::rustc-env=ZIG_VERSION={}", compiler.version);
    let mut zig = compiler.command();
    zig.args("build-obj src/hand.zig -OReleaseFast -mcpu=baseline -fPIC -fstrip -fno-compiler-rt".split(' '));
    zig.arg(format!("-femit-bin={}", object.display())).arg("--cache-dir").arg(out.join("cache"));
    println!("cargo::rustc-link-arg={}", object.display());
    if zig.status()?.success() { Ok(()) } else { Err("Zig refused `hand.zig`".into()) }
}
