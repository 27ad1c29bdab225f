//! Koru in a package of its own: another edition, no `std`, a renamed dependency, included files and rustfmt.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

struct Package(PathBuf);

impl Package {
    fn new(name: &str, edition: u32, dependency: &str, library: &str) -> Package {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let package = Package(Path::new(env!("CARGO_TARGET_TMPDIR")).join("guests").join(name));
        let dependency = dependency.replace("PATH", &format!("path = {:?}", root.to_str().unwrap()));
        package.write(
            "Cargo.toml",
            &format!(
                "[package]\nname = \"{name}\"\nedition = \"{edition}\"\n[workspace]\n[dependencies]\n{dependency}\n"
            ),
        );
        package.write("Cargo.lock", &fs::read_to_string(root.join("Cargo.lock")).unwrap());
        package.write("src/lib.rs", library);
        package
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.0.join(file).parent().unwrap()).unwrap();
        fs::write(self.0.join(file), text).unwrap();
    }

    /// What Cargo prints, as an error if it fails.
    fn cargo(&self, arguments: &str) -> Result<String, String> {
        self.cargo_with(&[], arguments)
    }

    fn cargo_with(&self, variables: &[(&str, &str)], arguments: &str) -> Result<String, String> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.env_remove("KORU_FLAGS").envs(variables.iter().copied());
        cargo.args(arguments.split(' ')).current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.with_file_name("target"));
        let output = cargo.env("CARGO_NET_OFFLINE", "true").env("CARGO_PROFILE_DEV_DEBUG", "false").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() { Ok(text) } else { Err(text) }
    }
}

const BARE: &str = r#"
#![no_std]
#![forbid(unsafe_code, rust_2018_idioms, missing_docs)]
#![deny(warnings)]
//! A guest.

flows::koru! {
    /// Fires each word.
    pub async tor words<'t> { text: &'t str }
    ! word &'t str -> bool
    ! ?gap
    | done { count: usize, last: string }

    words = capture { count: 0[usize] }
    ! as seen |> for(text.split(' '))
        ! each w when w.is_empty() |> gap()
        ! each w |> word(w): counts |> captured { count: seen.count + @intFromBool(counts) }
    | captured c => done { c.count, last: "none" }
}

/// Adds up numbers.
pub async fn sum(text: &str) -> Option<u32> {
    let mut sum = 0;
    flows::koru! {
        words(text).await
        ! word w |> { sum += core::future::ready(w).await.parse::<u32>().ok()? } -> true
        | done _ |> for([1u32, 2]) ! each n |> { sum += n }
    }
    Some(sum)
}
"#;

#[test]
fn each_edition_builds_without_std_under_another_name() {
    for edition in [2018, 2021, 2024] {
        let dependency = "flows = { package = \"koru\", PATH, default-features = false }";
        let package = Package::new(&format!("bare-{edition}"), edition, dependency, BARE);
        package.cargo("build").unwrap_or_else(|log| panic!("{log}"));
    }
}

#[test]
fn an_included_file_rebuilds_and_its_errors_name_their_line() {
    let library = "koru::include_koru!(\"src/flows.k\");\npub const N: i64 = koru::koru! { [comptime] answer(): n -> n };\nconst _: () = assert!(N == 42);";
    let package = Package::new("included", 2024, "koru = { PATH }", library);
    package.write("src/flows.k", "\u{feff}import app/parts\r\npub tor answer {} -> i64\r\nanswer -> parts:six()\r\n");
    package.write("parts.k", "pub tor six {} -> i64\nsix -> 42\n");
    package.cargo("check").unwrap_or_else(|log| panic!("{log}"));
    assert!(!package.cargo("check").unwrap().contains("Checking included"));

    package.write("parts.k", "pub tor six {} -> i64\n\nsix -> \"six\"\n");
    let log = package.cargo("check").unwrap_err();
    assert!(log.contains("TYPE003") && log.contains("at parts.k:3:8"), "{log}");
    assert!(!package.cargo("tree --edges normal,build").unwrap().contains(" cc "));
}

#[test]
fn rustfmt_never_changes_a_meaning_unnoticed() {
    let library = "pub const N: i64 = {\nkoru::koru! {\n  [comptime] if(false)\n  | then |> if(true)\n    | then -> 1\n  | else -> 2\n  -> 3\n}\n};\nconst _: () = assert!(N == 2);\n";
    let package = Package::new("formatted", 2024, "koru = { PATH }", library);
    for style in ["", "tab_spaces = 2", "hard_tabs = true"] {
        package.write("src/lib.rs", library);
        package.write("rustfmt.toml", style);
        package.cargo("fmt").unwrap();
        assert_ne!(fs::read_to_string(package.0.join("src/lib.rs")).unwrap(), library);
        match package.cargo("check") {
            Ok(_) => {}
            Err(log) => {
                assert!(style.contains("hard_tabs") && log.contains("PARSE002") && !log.contains("E0080"), "{log}")
            }
        }
    }
}

const UNITS: &str = r#"
koru::koru! {
    tor factor {} -> i64
    factor -> 1609

    [comptime] pub tor miles { n: i64 } -> i64
    miles = factor(): f -> n * f

    [comptime] pub tor scaled { expr: Expression } -> Source
    scaled -> quote { factor(): f -> $expr * f }
}
"#;

const STAGED: &str = r#"
const FAR: i64 = koru::koru! { units::miles(n: 2): m -> m };

fn main() {
    let n = 3i64;
    koru::koru! {
        import std/comptime
        [profile] import std/profiler

        tor say { text: string }
        say = print!("{text} ")

        [flag(loud)] say -> *
        | done |> print!("! ")

        std/comptime:read(path: "motto.txt")
        | ok text |> say(text)
        | failed why |> say(text: why)

        std/comptime:env(name: "STAGED_MOOD")
        | found text |> say(text)
        | missing |> _

        units::scaled(n): m |> println!("{FAR} {m}")
    }
}
"#;

#[test]
fn the_fold_crosses_crates_and_follows_files_variables_and_flags() {
    Package::new("units", 2024, "koru = { PATH }", UNITS);
    let package = Package::new("staged", 2024, "koru = { PATH }\nunits = { path = \"../units\" }", "");
    let run = |variables| package.cargo_with(variables, "run --quiet").unwrap_or_else(|log| panic!("{log}"));
    package.write("src/main.rs", STAGED);
    package.write("src/motto.txt", "first");
    _ = fs::remove_file(package.0.join("koru-profile.json"));
    assert_eq!(run(&[]), "first 3218 4827\n");
    package.write("src/motto.txt", "second");
    assert_eq!(run(&[]), "second 3218 4827\n");
    assert_eq!(run(&[("STAGED_MOOD", "calm")]), "second calm 3218 4827\n");
    assert_eq!(run(&[("STAGED_MOOD", "calm"), ("KORU_FLAGS", "profile,loud")]), "second ! calm ! 3218 4827\n");
    assert_eq!(fs::read_to_string(package.0.join("koru-profile.json")).unwrap().matches("main:say").count(), 2);
}
