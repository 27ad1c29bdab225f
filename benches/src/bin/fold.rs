//! Compile time: a loop of a million rounds, run by the fold in an unoptimized macro, and by rustc as a `const`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use koru_benches::{Measured, Table};

const ROUNDS: u64 = 1_000_000;
const RUNS: usize = 3;

/// The same loop in both languages. `ROUNDS` is filled in, and each compilation checks its result.
struct Workload {
    name: &'static str,
    koru: &'static str,
    rust: &'static str,
    result: fn(u64) -> u64,
}

fn mix(hash: u64, round: u64) -> u64 {
    (hash ^ round).wrapping_mul(0x100_0000_01b3)
}

const WORKLOADS: [Workload; 2] = [
    Workload {
        name: "a hash, in one loop",
        koru: "[comptime] capture { hash: 1[u64] }
! as t |> for(0..ROUNDS)
    ! each i |> captured { hash: (t.hash ^ i as u64) *% 0x100_0000_01b3 }
| captured t -> t.hash",
        rust: "let (mut hash, mut i) = (1u64, 0);
while i < ROUNDS { hash = (hash ^ i).wrapping_mul(0x100_0000_01b3); i += 1; }
hash",
        result: |rounds| (0..rounds).fold(1, mix),
    },
    Workload {
        name: "the same, with a call in each round",
        koru: "tor mix { hash: u64, round: u64 } -> u64
mix -> (hash ^ round) *% 0x100_0000_01b3
[comptime] capture { hash: 1[u64] }
! as t |> for(0..ROUNDS)
    ! each i |> mix(t.hash, round: i as u64): hash |> captured { hash }
| captured t -> t.hash",
        rust: "const fn mix(hash: u64, round: u64) -> u64 { (hash ^ round).wrapping_mul(0x100_0000_01b3) }
let (mut hash, mut i) = (1u64, 0);
while i < ROUNDS { hash = mix(hash, i); i += 1; }
hash",
        result: |rounds| (0..rounds).fold(1, mix),
    },
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let executable = std::env::current_exe()?;
    let target = executable.ancestors().nth(2).ok_or("this program is not in a target folder")?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--package", "koru", "--target-dir"]).arg(target);
    succeed(cargo.current_dir(env!("CARGO_MANIFEST_DIR")))?;
    let mut table = Table::new(format!("`rustc --emit=metadata` of a constant that takes {ROUNDS} rounds"));
    for Workload { name, koru, rust, result } in WORKLOADS {
        let mut times = Vec::new();
        for (contender, value) in
            [("the fold", format!("koru::koru! {{\n{koru}\n}}")), ("`const`", format!("{{ {rust} }}"))]
        {
            let source = format!(
                "#![allow(long_running_const_eval)]\npub const VALUE: u64 = {};\nconst _: () = assert!(VALUE == {});\n",
                value.replace("ROUNDS", &ROUNDS.to_string()),
                result(ROUNDS),
            );
            times.push((contender.into(), seconds_to_check(&source, &target.join("debug"))?));
        }
        table.add(Measured { name: name.into(), times });
    }
    table.print();
    Ok(())
}

/// The fastest of a few runs. `built` is the folder of Cargo's `dev` profile.
fn seconds_to_check(source: &str, built: &Path) -> Result<f64> {
    let file = built.join("fold_benchmark.rs");
    fs::write(&file, source)?;
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "-Ldependency=deps",
        "--extern=koru=libkoru.rlib",
    ]);
    rustc.arg(&file).current_dir(built);
    (0..RUNS).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        succeed(&mut rustc)?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

fn succeed(command: &mut Command) -> Result<()> {
    let done = command.output()?;
    if done.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&done.stderr).into()) }
}
