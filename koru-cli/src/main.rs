//! The `koru` command: its arguments and its exit status.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, ValueEnum};
use koru_cli::failure::WrongCall;
use koru_cli::units::{self, Settings};
use koru_cli::{commands, report, testing};
use koru_core::environment::{Backend, Stage};

/// Runs, checks, formats and draws Koru programs.
///
/// `check`, `emit`, `explain`, `fmt` and `graph` also take a .rs file, and work on its `koru!` blocks.
#[derive(Parser)]
#[command(name = "koru", version)]
enum Command {
    /// Build and run a program
    #[command(override_usage = "koru run [OPTIONS] <FILE> [ARGS]...")]
    Run {
        #[command(flatten)]
        target: Target,
        /// The program, and then its own arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "FILE")]
        words: Vec<OsString>,
    },
    /// Build a program into an executable
    Build {
        #[command(flatten)]
        target: Target,
        file: PathBuf,
        /// Where to write the executable
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Make every Koru check, without rustc or Zig
    Check {
        #[command(flatten)]
        target: Target,
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Print the generated code
    Emit {
        #[command(flatten)]
        target: Target,
        /// Print the flows as they are after this pass instead
        #[arg(long)]
        stage: Option<StageName>,
        file: PathBuf,
    },
    /// Show what the compiler decided for a file, or what an error code means
    Explain {
        #[command(flatten)]
        target: Target,
        /// A file, or a code such as KORU022
        #[arg(value_name = "FILE|CODE")]
        subject: PathBuf,
    },
    /// Run a program's tests, and compare the variants of its tors
    Test {
        #[command(flatten)]
        target: Target,
        file: PathBuf,
    },
    /// Rewrite files in the standard layout
    Fmt {
        /// Change nothing, and fail if a file would change
        #[arg(long)]
        check: bool,
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Print tors, branches and taps as a Mermaid diagram
    Graph {
        #[command(flatten)]
        target: Target,
        file: PathBuf,
    },
}

#[derive(Args)]
struct Target {
    /// Optimize, leave out overflow checks, and set the gate `release`
    #[arg(long)]
    release: bool,
    /// The language to generate
    #[arg(long, default_value = "rust")]
    backend: BackendName,
    /// Set a build flag; may be repeated
    #[arg(long = "flag", value_name = "NAME", value_delimiter = ',')]
    flags: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    Rust,
    Zig,
}

#[derive(Clone, Copy, ValueEnum)]
enum StageName {
    Lower,
    Fold,
    Taps,
    Optimize,
}

fn main() -> ExitCode {
    let command = Command::parse();
    units::on_large_stack(|| execute(command)).unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        report::error(&error);
        ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
    })
}

fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run { target, words } => return commands::run(Path::new(&words[0]), &words[1..], &target.into()),
        Command::Test { target, file } => return testing::test(commands::program_file(&file)?, &target.into()),
        Command::Build { target, file, output } => commands::build(&file, &output, &target.into())?,
        Command::Check { target, files } => commands::check(&files, &target.into())?,
        Command::Emit { target, stage, file } => commands::emit(&file, stage.map(Stage::from), &target.into())?,
        Command::Explain { target, subject } => commands::explain(&subject, &target.into())?,
        Command::Fmt { check, files } => commands::format(&files, check)?,
        Command::Graph { target, file } => commands::graph(&file, &target.into())?,
    }
    Ok(ExitCode::SUCCESS)
}

impl From<Target> for Settings {
    fn from(Target { release, backend, flags }: Target) -> Settings {
        let backend = match backend {
            BackendName::Rust => Backend::Rust,
            BackendName::Zig => Backend::Zig,
        };
        Settings { release, backend, flags }
    }
}

impl From<StageName> for Stage {
    fn from(name: StageName) -> Stage {
        match name {
            StageName::Lower => Stage::Lower,
            StageName::Fold => Stage::Fold,
            StageName::Taps => Stage::Taps,
            StageName::Optimize => Stage::Optimize,
        }
    }
}
