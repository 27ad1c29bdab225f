//! Builds small packages with Cargo, as a user would.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

const BUILD_SCRIPT: &str = "fn main() { koru_zig::build(); }";

struct Package {
    name: &'static str,
    folder: PathBuf,
}

/// What one run of Cargo printed.
struct Run {
    succeeded: bool,
    output: String,
    log: String,
}

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The project's own, in which the compiler is built already.
fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// A block with one tor, which gives `value`.
fn block(name: &str, value: &str) -> String {
    format!("koru::koru! {{\n    [backend(zig)]\n    pub tor {name} {{ n: u8 }} -> u8\n    {name} -> {value}\n}}\n")
}

fn main_printing(values: &str) -> String {
    format!("fn main() {{ print!(\"{{:?}}\", {values}); }}\n")
}

impl Package {
    /// `more` continues the manifest in its `[dependencies]`.
    fn without_script(name: &'static str, more: &str) -> Package {
        let package = Package { name, folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join("zig packages").join(name) };
        _ = fs::remove_dir_all(&package.folder);
        let head =
            format!("[package]\nname = {name:?}\nedition = \"2021\"\n[workspace]\n[profile.dev]\ndebug = false\n");
        package.write("Cargo.toml", &format!("{head}[dependencies]\nkoru.path = {:?}\n{more}\n", project()));
        fs::copy(project().join("Cargo.lock"), package.folder.join("Cargo.lock")).unwrap();
        package
    }

    fn new(name: &'static str, more: &str) -> Package {
        let more = format!("{more}\n[build-dependencies]\nkoru-zig.path = {:?}", project().join("koru-zig"));
        let package = Package::without_script(name, &more);
        package.write("build.rs", BUILD_SCRIPT);
        package
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn cargo(&self, arguments: &str) -> Run {
        self.cargo_with(arguments, &[])
    }

    fn cargo_with(&self, arguments: &str, variables: &[(&str, &str)]) -> Run {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["--offline", "--color=never"]).args(arguments.split(' ')).current_dir(&self.folder);
        let done = cargo.env("CARGO_TARGET_DIR", target()).envs(variables.iter().copied()).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Run { succeeded: done.status.success(), output: text(done.stdout), log: text(done.stderr) }
    }

    /// Each library of Zig that has been built for it, and when.
    fn libraries(&self) -> Vec<(PathBuf, SystemTime)> {
        let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        let is_own = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with(self.name);
        let files =
            entries(target().join("debug/build")).filter(is_own).flat_map(|run| entries(run.join("out/koru-zig")));
        let dated = |path: PathBuf| (path.clone(), path.metadata().unwrap().modified().unwrap());
        files.filter(|path| path.is_file()).map(dated).collect()
    }
}

impl Run {
    #[track_caller]
    fn output(self) -> String {
        assert!(self.succeeded, "{}{}", self.output, self.log);
        self.output
    }

    /// It failed with one error, which has all these `parts`.
    #[track_caller]
    fn assert_one_error(&self, parts: &[&str]) {
        let is_own = |line: &&str| {
            line.starts_with("error") && !line.contains("could not compile") && !line.contains("build script logged")
        };
        assert!(!self.succeeded && self.log.lines().filter(is_own).count() == 1, "{}", self.log);
        assert!(parts.iter().all(|part| self.log.contains(part)), "{}", self.log);
    }
}

#[test]
fn only_what_has_changed_is_built_again() {
    let package = Package::new("zig-edited", "");
    let program =
        |second: &str| block("first", "n + 1") + &block("second", second) + &main_printing("[first(1), second(1)]");
    package.write("src/main.rs", &program("n + 2"));
    assert_eq!(package.cargo("run").output(), "[2, 3]");
    let before = package.libraries();
    assert!(!package.cargo("build").log.contains("Compiling"));

    package.write("src/main.rs", &program("n + 3"));
    assert_eq!(package.cargo("run").output(), "[2, 4]");
    let after = package.libraries();
    assert_eq!((after.len(), after.iter().filter(|library| before.contains(library)).count()), (before.len(), 2));
}

#[test]
fn blocks_link_in_every_kind_of_target_and_in_a_dependency() {
    let base = Package::new("zig-base", "[lib]\ncrate-type = [\"rlib\", \"cdylib\"]");
    let exported = "#[no_mangle] pub extern \"C\" fn exported() -> u8 { next(0) }";
    base.write("src/lib.rs", &(block("next", "n + 1") + exported));
    let package = Package::new("zig-targets", "zig-base.path = \"../zig-base\"");
    package.write("src/lib.rs", &block("next", "n + 2"));
    package.write(
        "src/main.rs",
        &(block("next", "n + 2") + &main_printing("[zig_base::next(1), zig_targets::next(1), next(2)]")),
    );
    assert_eq!(package.cargo("run").output(), "[2, 3, 4]");

    // Neither folder was there when the script last ran.
    package.write("examples/alone.rs", &(block("next", "n + 5") + &main_printing("next(1)")));
    package.write("tests/alone.rs", &(block("next", "n + 5") + "#[test] fn adds() { assert_eq!(next(1), 6); }"));
    assert_eq!(package.cargo("run --example alone").output(), "6");
    assert!(package.cargo("test --test alone").output().contains("1 passed"));
}

#[test]
fn files_flags_and_options_reach_the_zig() {
    let package = Package::new("zig-inputs", "[features]\nloud = []");
    let included = "[backend(zig)]\nimport app/src/base\npub tor value {} -> u8\nvalue -> app/src/base:base()\n";
    package.write("src/value.k", included);
    package.write("src/base.k", "pub tor base {} -> u8\nbase -> 1\n");
    let gated = "koru::koru! {
        [backend(zig)]
        import std/comptime
        #[cfg(all(feature = \"loud\", not(test)))]
        tor volume {} -> u8
        #[cfg(all(feature = \"loud\", not(test)))]
        volume -> 11
        #[cfg(test)]
        tor tested {} -> u8
        tested -> 7
        tor flagged {} -> bool
        flagged = [comptime] std/comptime:flag(name: \"extra\"): on -> on
    }
    koru::include_koru!(\"src/value.k\");
    #[test] fn sees_its_own_tor() { assert_eq!(tested(), 7); }
    #[cfg(not(test))]\n";
    let text = gated.to_owned() + &main_printing("(value(), volume(), flagged())");
    package.write("src/main.rs", &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(package.cargo("run --features loud").output(), "(1, 11, false)");
    assert!(package.cargo("test --features loud").output().contains("1 passed"));

    package.write("src/base.k", "pub tor base {} -> u8\nbase -> 2\n");
    assert_eq!(package.cargo_with("run --features loud", &[("KORU_FLAGS", "extra")]).output(), "(2, 11, true)");
}

#[test]
fn overflow_follows_the_profile() {
    let package = Package::new("zig-wrapping", "[profile.dev.package.zig-wrapping]\noverflow-checks = false");
    package.write("src/main.rs", &(block("next", "n + 1") + &main_printing("next(255)")));
    assert_eq!(package.cargo("run").output(), "0");
}

#[test]
fn an_error_in_a_proc_is_on_its_token_unless_the_block_is_unused() {
    let package = Package::new("zig-faulty", "");
    let faulty = "koru::koru! {
    [backend(zig)]
    pub tor count { n: u8 }
    ! tick u8
    proc count|zig {
        _ = \"é\"; tick(n); tick(missing);
    }
}\n";
    package.write("src/lib.rs", faulty);
    package.cargo("check").assert_one_error(&["KORU332", "undeclared identifier 'missing'", "src/lib.rs:6:32"]);
    package.write("src/lib.rs", &format!("#[cfg(any())]\n{faulty}"));
    package.cargo("check").output();
}

#[test]
fn a_missing_build_script_is_named() {
    let package = Package::without_script("zig-scriptless", "");
    package.write("src/main.rs", &(block("next", "n") + &main_printing("next(1)")));
    package.cargo("build").assert_one_error(&["KORU333", "koru_zig::build()", "src/main.rs:2"]);
}

#[test]
fn a_block_that_the_script_cannot_see_is_named() {
    let package = Package::new("zig-unseen", "");
    package.write(
        "src/lib.rs",
        &format!("use koru::koru as flow;\n{}", block("next", "n").replace("koru::koru!", "flow!")),
    );
    package.cargo("build").assert_one_error(&["KORU333", "did not see this block"]);
}

#[test]
fn a_missing_zig_is_named_except_on_docs_rs() {
    let package = Package::new("zig-absent", "");
    package.write("src/lib.rs", &block("next", "n"));
    let absent = ("ZIG", "no-such-zig");
    package.cargo_with("check", &[absent]).assert_one_error(&["`ZIG` names `no-such-zig`", "pip install ziglang"]);
    package.cargo_with("check", &[absent, ("DOCS_RS", "1")]).output();
}

#[test]
fn a_crate_without_zig_blocks_needs_neither_cc_nor_koru_zig() {
    let package = Package::without_script("zig-free", "");
    package.write("src/lib.rs", "");
    let tree = package.cargo("tree --prefix none").output();
    let needs = |name: &str| tree.lines().any(|line| line.split(' ').next() == Some(name));
    assert!(needs("koru-core") && !needs("cc") && !needs("koru-zig"), "{tree}");
}
