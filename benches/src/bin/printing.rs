//! A `.k` program's templates beside Rust's formatting. Each contender is a process that writes to the null device.

use std::env;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use koru_benches::{Row, Table};

const LINES: usize = 1_000_000;
/// Enough to show that the contenders print the same.
const COMPARED_LINES: usize = 5_000;

fn main() -> Result<(), Box<dyn Error>> {
    if let [way, kind, count] = &env::args().skip(1).collect::<Vec<_>>()[..] {
        let stdout = io::stdout().lock();
        return Ok(match way.as_str() {
            "buffered" => rust_lines(BufWriter::new(stdout), kind, count.parse()?),
            _ => rust_lines(stdout, kind, count.parse()?),
        }?);
    }
    let this = env::current_exe()?;
    let program = this.with_file_name("print-lines").with_extension(env::consts::EXE_EXTENSION);
    build(&program)?;

    let mut table = Table::new("A million lines");
    for (name, kind) in [("two integers", "integers"), ("three padded columns", "columns"), ("two floats", "floats")] {
        let command = |way: Option<&str>, count: usize| {
            let mut command = Command::new(if way.is_some() { &this } else { &program });
            command.args(way).args([kind, &count.to_string()]);
            command
        };
        let [ours, theirs] = [None, Some("buffered")].map(|way| command(way, COMPARED_LINES).output());
        assert!(ours?.stdout == theirs?.stdout, "{name}: the outputs differ");
        let run = |way| assert!(command(way, LINES).stdout(Stdio::null()).status().is_ok_and(|end| end.success()));
        table.measure(
            Row::new(name)
                .with("Koru", || run(None))
                .with("`BufWriter`", || run(Some("buffered")))
                .with("locked `stdout()`", || run(Some("locked"))),
        );
    }
    table.print();
    Ok(())
}

fn build(program: &Path) -> Result<(), Box<dyn Error>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--package", "koru-cli", "--", "build", "--release", "programs/print.k", "-o"]);
    let status = cargo.arg(program).current_dir(env!("CARGO_MANIFEST_DIR")).status()?;
    if status.success() { Ok(()) } else { Err("cannot build programs/print.k".into()) }
}

fn rust_lines(mut out: impl Write, kind: &str, count: usize) -> io::Result<()> {
    match kind {
        "integers" => (0..count).try_for_each(|i| writeln!(out, "item {i} squared is {}", i * i)),
        "columns" => (0..count).try_for_each(|i| writeln!(out, "{i:>8} {kind:<12}{i:0>6x}")),
        _ => (0..count).try_for_each(|i| writeln!(out, "{0} is about {0:.2}", i as f64 / 7.0)),
    }?;
    out.flush()
}
