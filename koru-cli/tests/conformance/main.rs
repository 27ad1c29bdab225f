//! Runs the cases in `tests/conformance` and the examples of the manual. `tests/conformance/README.md` has the format.

mod batch;
mod cases;
mod generated;
mod manual;
mod mutants;
#[path = "../support/mod.rs"]
mod support;
mod verdict;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::thread;

use koru_cli::units::on_large_stack;
use libtest_mimic::{Arguments, Trial};

use crate::batch::Batch;
use crate::cases::{Case, Expected, Mode};

/// The cases of one batch become one executable. Those that import files need their own folder as the package root.
type BatchKey = (Mode, Option<std::path::PathBuf>);

fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("KORU_CACHE_DIR", support::cache()) };

    let batches = Arc::new(OnceLock::new());
    let mut wanted: BTreeMap<BatchKey, Vec<Arc<Case>>> = BTreeMap::new();
    let mut trials = Vec::new();
    let (cases, filter) = (cases::all(), arguments.filter.as_deref().unwrap_or_default());
    let derived = [
        manual::examples(scratch.path()),
        cases::nested(scratch.path()),
        generated::cases(scratch.path(), filter),
        mutants::of(&cases, scratch.path(), filter),
    ];
    for case in cases.into_iter().chain(derived.into_iter().flatten()).map(Arc::new) {
        for &mode in &case.modes {
            let trial = trial(case.clone(), mode, batches.clone());
            if !arguments.list && !arguments.is_filtered_out(&trial) && case.is_built() {
                wanted.entry(batch_key(&case, mode)).or_default().push(case.clone());
            }
            trials.push(trial);
        }
    }
    batches.get_or_init(|| build_all(&wanted, scratch.path()));
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn trial(case: Arc<Case>, mode: Mode, batches: Arc<OnceLock<BTreeMap<BatchKey, Batch>>>) -> Trial {
    Trial::test(format!("{}::{}", mode.name(), case.name), move || {
        let verdict = match &case.expected {
            Expected::Faults(faults) => on_large_stack(|| verdict::faults(&case, mode, faults)),
            Expected::Code(code) => on_large_stack(|| verdict::only_code(&case, code.as_deref())),
            Expected::Builds => batches.wait()[&batch_key(&case, mode)].command(&case).map(drop),
            Expected::BuildsIfAccepted => {
                let built = batches.wait()[&batch_key(&case, mode)].command(&case);
                built.map(drop).map_err(|error| error.context(case.text.clone()))
            }
            Expected::Runs(run) => {
                batches.wait()[&batch_key(&case, mode)].command(&case).and_then(|command| verdict::run(command, run))
            }
        };
        verdict.map_err(|error| format!("{error:#}").into())
    })
}

fn batch_key(case: &Case, mode: Mode) -> BatchKey {
    (mode, (mode == Mode::Macro && case.imports_files()).then(|| case.folder().into()))
}

fn build_all(wanted: &BTreeMap<BatchKey, Vec<Arc<Case>>>, scratch: &Path) -> BTreeMap<BatchKey, Batch> {
    thread::scope(|scope| {
        let builders: Vec<_> = (wanted.iter().enumerate())
            .map(|(number, (key, cases))| {
                let folder = scratch.join(format!("batch-{number}"));
                scope.spawn(move || (key.clone(), on_large_stack(|| Batch::build(key.0, cases, &folder)).unwrap()))
            })
            .collect();
        builders.into_iter().map(|builder| builder.join().unwrap()).collect()
    })
}
