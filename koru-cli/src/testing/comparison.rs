//! Runs the variants of one tor on the same inputs, and shrinks the first input on which they differ.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use koru_core::ir::Value;
use koru_core::testing::{Plan, Suite};

use super::inputs::{self, Maker};
use super::plain_panic;

/// Inputs for each tor, from small to large.
const INPUTS: u32 = 256;
/// A run that takes longer, or says more, is stopped.
const RUN_TIME: Duration = Duration::from_secs(2);
const RUN_BYTES: u64 = 1 << 20;
/// Larger inputs would only take longer still, so the search ends once this many runs were stopped.
const STOPPED_RUNS: usize = 2;
const SHRINK_TIME: Duration = Duration::from_secs(20);

pub enum Verdict {
    Agree(String),
    Differ(String),
    Skipped(String),
}

/// What one variant did with one input.
struct Run {
    /// Its pulses, and its outcome if that has a branch or a value.
    events: Vec<String>,
    end: End,
}

enum End {
    Returned,
    Panicked(String),
    /// Arithmetic or the stack overflowed. Where that happens depends on the build, so it shows no difference.
    Overflowed,
    Stopped,
}

struct Trial<'a> {
    executable: &'a Path,
    plan: &'a Plan,
    /// An empty folder, for variants that write files.
    folder: &'a Path,
}

pub fn compare(executable: &Path, plan: &Plan) -> Result<Verdict> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let (trial, mut maker) = (Trial { executable, plan, folder: folder.path() }, Maker::new(&plan.literals));
    let (mut tried, mut agreed, mut stopped) = (Vec::new(), 0, 0);
    for round in 0..INPUTS {
        let input: Vec<_> =
            plan.inputs.iter().map(|input| maker.value(&input.ty, f64::from(round) / f64::from(INPUTS))).collect();
        let words = trial.words(&input);
        if tried.contains(&words) {
            continue;
        }
        tried.push(words);
        let runs = trial.run(&input)?;
        if first_difference(&runs).is_some() {
            return trial.shrink(input, runs).map(|(input, runs)| Verdict::Differ(trial.report(&input, &runs)));
        }
        agreed += usize::from(runs.iter().all(Run::is_whole));
        stopped += usize::from(runs.iter().any(|run| matches!(run.end, End::Stopped)));
        if stopped == STOPPED_RUNS {
            break;
        }
    }
    let names: Vec<_> = plan.variants.iter().map(|(name, _)| &**name).collect();
    let agreement = format!("{} agree on {agreed} input{}", names.join(", "), if agreed == 1 { "" } else { "s" });
    Ok(match tried.len() - agreed {
        _ if agreed == 0 => Verdict::Skipped("on every input, a variant overflowed or took too long".into()),
        0 => Verdict::Agree(agreement),
        rest => Verdict::Agree(format!("{agreement}; on {rest} more, one overflowed or took too long")),
    })
}

impl Trial<'_> {
    fn words(&self, input: &[Value]) -> Vec<String> {
        let mut words = Vec::new();
        input.iter().zip(&self.plan.inputs).for_each(|(value, input)| inputs::encode(value, &input.ty, &mut words));
        words
    }

    fn run(&self, input: &[Value]) -> Result<Vec<Run>> {
        let words = self.words(input);
        self.plan.variants.iter().map(|(_, job)| self.run_job(*job, &words)).collect()
    }

    fn run_job(&self, job: usize, words: &[String]) -> Result<Run> {
        let mut command = Command::new(self.executable);
        command.arg(job.to_string()).args(words).current_dir(self.folder).env("RUST_BACKTRACE", "0");
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start a variant")?;
        let (mut stderr, (sender, chunks)) =
            (child.stderr.take().context("a pipe is missing")?.take(RUN_BYTES), mpsc::channel());
        thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(count @ 1..) = stderr.read(&mut chunk) {
                _ = sender.send(chunk[..count].to_vec());
            }
        });
        let (deadline, mut said) = (Instant::now() + RUN_TIME, Vec::new());
        let is_late = loop {
            match chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(chunk) => said.extend(chunk),
                Err(why) => break why == mpsc::RecvTimeoutError::Timeout,
            }
        };
        let is_stopped = is_late || said.len() as u64 == RUN_BYTES;
        if is_stopped {
            child.kill()?;
        }
        let (status, said) = (child.wait()?, String::from_utf8_lossy(&said));
        let events = said.split(Suite::OPEN).skip(1).filter_map(|rest| Some(rest.split_once(Suite::CLOSE)?.0.into()));
        let last_words = plain_panic(said.rsplit(Suite::CLOSE).next().unwrap_or_default());
        let end = match () {
            () if is_stopped => End::Stopped,
            () if status.success() => End::Returned,
            () if ["with overflow", "overflowed its stack", "memory allocation of"]
                .iter()
                .any(|sign| last_words.contains(sign)) =>
            {
                End::Overflowed
            }
            () => End::Panicked(last_words.lines().last().unwrap_or_default().into()),
        };
        Ok(Run { events: events.collect(), end })
    }

    /// Takes a simpler input for as long as one shows a difference too.
    fn shrink(&self, mut input: Vec<Value>, mut runs: Vec<Run>) -> Result<(Vec<Value>, Vec<Run>)> {
        let deadline = Instant::now() + SHRINK_TIME;
        let types: Vec<_> = self.plan.inputs.iter().map(|input| &input.ty).collect();
        'simpler: loop {
            let best = input.clone();
            for candidate in inputs::simpler_parts(&best, &|at| types[at]).chain(inputs::simpler_pairs(&best, &types)) {
                if Instant::now() > deadline {
                    break;
                }
                let candidate_runs = self.run(&candidate)?;
                if first_difference(&candidate_runs).is_some() {
                    (input, runs) = (candidate, candidate_runs);
                    continue 'simpler;
                }
            }
            return Ok((input, runs));
        }
    }

    fn report(&self, input: &[Value], runs: &[Run]) -> String {
        let input: Vec<_> =
            input.iter().zip(&self.plan.inputs).map(|(value, input)| inputs::shown(value, input)).collect();
        let at = first_difference(runs).unwrap_or(0);
        let place =
            if at == 0 { String::new() } else { format!(", after {at} equal pulse{}", if at == 1 { "" } else { "s" }) };
        let mut report = format!("    they differ on ({}){place}", input.join(", "));
        for ((name, _), run) in self.plan.variants.iter().zip(runs) {
            let event = run.events.get(at).cloned().unwrap_or_else(|| match &run.end {
                End::Returned => "ends".into(),
                End::Panicked(why) => format!("panics: {why}"),
                End::Overflowed => "overflows".into(),
                End::Stopped => "takes too long".into(),
            });
            report.push_str(&format!("\n    {name}: {}", event.replace('\n', "\\n")));
        }
        report
    }
}

impl Run {
    fn is_whole(&self) -> bool {
        matches!(self.end, End::Returned | End::Panicked(_))
    }

    /// What it did in place `at`: an event, or how it ended. `None` if that is not known.
    fn deed(&self, at: usize) -> Option<&str> {
        self.events.get(at).map(String::as_str).or(match self.end {
            _ if at > self.events.len() => None,
            End::Returned => Some("returns"),
            End::Panicked(_) => Some("panics"),
            End::Overflowed | End::Stopped => None,
        })
    }
}

/// The first place in which two runs are known to have done different things.
fn first_difference(runs: &[Run]) -> Option<usize> {
    (0..=runs.iter().map(|run| run.events.len()).max()?).find(|&at| {
        let mut deeds = runs.iter().filter_map(|run| run.deed(at));
        deeds.next().is_some_and(|first| deeds.any(|other| other != first))
    })
}
