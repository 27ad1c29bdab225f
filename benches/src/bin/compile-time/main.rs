//! What Koru costs in compile time: inside rustc, on the command line, and as programs grow.

mod shapes;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use koru_benches::{Measured, Table, ratio};
use tempfile::TempDir;
use wait4::Wait4;

const TORS: usize = 200;
const RUNS: usize = 6;

/// A scratch folder, and the `koru` command as `cargo install` would build it.
struct Bench {
    folder: TempDir,
    koru: PathBuf,
}

/// What one command used, with all that it started.
struct Usage {
    processor_seconds: f64,
    bytes: f64,
}

fn main() {
    let release = std::env::current_exe().unwrap().with_file_name(format!("koru{}", std::env::consts::EXE_SUFFIX));
    run(Command::new(env!("CARGO")).args(["build", "--quiet", "--release", "--package", "koru-cli"]));
    let bench = Bench { folder: tempfile::tempdir().unwrap(), koru: release };
    bench.command();
    bench.growth();
    bench.crates();
}

impl Bench {
    fn crates(&self) {
        let source = format!("koru::koru! {{\n{}}}\n", shapes::library(TORS));
        self.package("with-macro", &source);
        let expansion = self.koru(&["emit", "with-macro/src/lib.rs"]).output().unwrap().stdout;
        // These lints pass over what a macro wrote. Printing them would slow the baseline.
        let expansion = format!("#![allow(unused, nonstandard_style)]\n{}", String::from_utf8(expansion).unwrap());
        self.package("expanded", &expansion);

        run(&mut self.cargo("with-macro", "fetch"));
        for (profile, level) in [("the default profile", "0"), ("an optimized macro", "2")] {
            let cargo = |package: &str, command: &str| {
                let mut cargo = self.cargo(package, command);
                cargo.env("CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL", level);
                cargo
            };
            let seconds = run(cargo("with-macro", "check").args(["--package", "koru"])).processor_seconds;
            println!("With {profile}, building `koru` and its dependencies takes {seconds:.0} s of processor time.\n");
            let mut table = Table::new(format!("`cargo check` of {TORS} tors after an edit, with {profile}"));
            for (manner, incremental) in [("incremental", "true"), ("not incremental", "false")] {
                let recheck = |package: &'static str, text: &str| {
                    let (mut edits, setting) =
                        (edits(text, "n % 7"), format!("profile.dev.package.{package}.incremental={incremental}"));
                    move || {
                        self.write(&format!("{package}/src/lib.rs"), &edits());
                        run(cargo(package, "check").args(["--config", &setting]))
                    }
                };
                let times = vec![
                    fastest("expansion pasted in", recheck("expanded", &expansion)),
                    fastest("`koru!`", recheck("with-macro", &source)),
                ];
                table.add(Measured { name: manner.into(), times });
            }
            table.print();
        }
    }

    fn command(&self) {
        self.write("hello.rs", "fn main() { println!(\"hello\"); }");
        let rustc = || run(Command::new("rustc").arg("hello.rs").current_dir(&self.folder));
        let mut table = Table::new("From source to a finished run");
        for (name, text) in [
            ("hello, world", "import std/io\nstd/io:print.ln(\"hello, n % 7 \")\n".into()),
            ("8 tors", (shapes::SHAPES[0].program)(8)),
        ] {
            let mut edits = edits(&text, "n % 7");
            let edited = || {
                self.write("edited.k", &edits());
                run(&mut self.koru(&["run", "edited.k"]))
            };
            self.write("same.k", &text);
            let unchanged = || run(&mut self.koru(&["run", "same.k"]));
            let times = vec![
                fastest("`rustc hello.rs`", rustc),
                fastest("`koru run` after an edit", edited),
                fastest("with no edit", unchanged),
            ];
            table.add(Measured { name: name.into(), times });
        }
        table.print();
    }

    fn growth(&self) {
        println!("**`koru emit` of a program ten times as large**\n");
        println!("| Ten times the | From | Time | Memory | Generated code |\n|---|--:|--:|--:|--:|");
        for shape in shapes::SHAPES {
            let [small, large] = [shape.size, 10 * shape.size].map(|size| self.cost(&(shape.program)(size)));
            let growth: Vec<String> = small.iter().zip(large).map(|(small, large)| ratio(large / small)).collect();
            println!("| {} | {} | {} |", shape.name, shape.size, growth.join(" | "));
        }
        println!();
    }

    /// The seconds and bytes that emitting `program` takes, and the length of the result without its indentation.
    fn cost(&self, program: &str) -> [f64; 3] {
        self.write("shape.k", program);
        let emit = || self.koru(&["emit", "shape.k"]);
        let (_, seconds) = fastest("", || run(&mut emit()));
        let bytes = run(&mut emit()).bytes;
        let code = emit().output().unwrap().stdout.iter().filter(|byte| !byte.is_ascii_whitespace()).count();
        [seconds, bytes, code as f64]
    }

    fn package(&self, name: &str, library: &str) {
        let project = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let dependency = format!("[dependencies]\nkoru = {{ path = {project:?} }}\n[workspace]");
        self.write(
            &format!("{name}/Cargo.toml"),
            &format!("[package]\nname = {name:?}\nedition = \"2024\"\n{dependency}"),
        );
        self.write(&format!("{name}/src/lib.rs"), library);
        fs::copy(project.join("Cargo.lock"), self.folder.path().join(name).join("Cargo.lock")).unwrap();
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn cargo(&self, package: &str, command: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([command, "--quiet"]).current_dir(self.folder.path().join(package));
        // Cargo would otherwise treat `koru` as local code, which a published crate is not.
        cargo.args(["--config", "profile.dev.package.\"*\".incremental=false"]);
        cargo.env("CARGO_TARGET_DIR", self.folder.path().join("target"));
        cargo
    }

    fn koru(&self, arguments: &[&str]) -> Command {
        let mut koru = Command::new(&self.koru);
        koru.args(arguments).current_dir(&self.folder).env("KORU_CACHE_DIR", self.folder.path().join("cache"));
        koru
    }
}

/// Gives `text` again and again, each time with another number in place of the 7 of its first `place`.
fn edits(text: &str, place: &'static str) -> impl FnMut() -> String + use<> {
    assert!(text.contains(place), "there is no `{place}` to edit");
    let (text, mut number) = (text.to_string(), 7);
    move || {
        number += 1;
        text.replacen(place, &place.replace('7', &number.to_string()), 1)
    }
}

/// A contender, and the least processor time of its runs. The first one warms the caches.
fn fastest(name: &str, mut run: impl FnMut() -> Usage) -> (String, f64) {
    (name.into(), (0..RUNS).map(|_| run().processor_seconds).fold(f64::INFINITY, f64::min))
}

fn run(command: &mut Command) -> Usage {
    let done = command.stdout(Stdio::null()).spawn().and_then(|mut child| child.wait4()).unwrap();
    assert!(done.status.success(), "{command:?} failed");
    Usage { processor_seconds: (done.rusage.utime + done.rusage.stime).as_secs_f64(), bytes: done.rusage.maxrss as f64 }
}
