//! Builds and loads the original compiler's Zig, with ReleaseFast and for this CPU.

use std::error::Error;
use std::process::Command;

use libloading::Library;

pub type Workload = extern "C" fn(usize) -> i64;

pub struct Original {
    pub tripled: Workload,
    pub mixed: Workload,
}

/// Zig is `$ORIGINAL_ZIG`, or `$ZIG`, or else `zig` on the path.
pub fn load() -> Result<Original, Box<dyn Error>> {
    let folder = std::env::current_exe()?.with_file_name("original-zig");
    let library = folder.join(libloading::library_filename("original"));
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("original.zig"), include_str!("original.zig"))?;
    let mut zig = Command::new(["ORIGINAL_ZIG", "ZIG"].into_iter().find_map(std::env::var_os).unwrap_or("zig".into()));
    zig.args(["build-lib", "original.zig", "-dynamic", "-OReleaseFast", "-mcpu=native", "-fstrip", "-fno-compiler-rt"]);
    if !zig.args(["--cache-dir", "cache", "--global-cache-dir", "cache"]).current_dir(folder).status()?.success() {
        return Err("Zig failed".into());
    }
    // SAFETY: the library was just built from `original.zig`, which has no initializer and exports both functions with
    // this signature. It is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(Library::new(library)?));
        Ok(Original { tripled: *library.get("tripled")?, mixed: *library.get("mixed")? })
    }
}
