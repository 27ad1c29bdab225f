//! One static library for each unit, made only if the unit or the way of building it has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs, panic, thread};

use koru_core::emit::zig::{Built, Unit};

use crate::toolchain::{Compiler, Failure, Job, Target};
use crate::{Build, Error, cargo};

/// Says how each of `units` fared.
pub fn build(units: &[Unit], options: &Build) -> Result<Vec<Built>, Error> {
    let folder = cargo::out_folder()?;
    let compiler = match &options.zig {
        Some(program) => Compiler::at(program, "`Build::zig`")?,
        None => Compiler::find(cargo::watched("ZIG").as_deref().map(Path::new))?,
    };
    if let Some(doubt) = compiler.doubt() {
        println!("cargo::warning={doubt}");
    }
    let job = Job {
        target: Target::of(cargo::cfg, options.cpu.as_deref())?,
        compiler,
        debug_info: env::var("DEBUG").is_ok_and(|level| !matches!(&*level, "false" | "0" | "none")),
        release: env::var("OPT_LEVEL").is_ok_and(|level| level != "0"),
        cache: folder.with_extension("cache"),
    };
    fs::create_dir_all(&folder)?;
    remove_unused(&folder, units)?;
    println!("cargo::rustc-link-search=native={}", folder.display());
    in_parallel(units, |unit| archive(unit, &job, &folder)).into_iter().collect()
}

fn archive(unit: &Unit, job: &Job, folder: &Path) -> Result<Built, Error> {
    let mut settings = DefaultHasher::new();
    job.hash(&mut settings);
    let work = folder.join(&unit.name);
    let stamp = work.join(format!("{:016x}.built", settings.finish()));
    if let Some(built) = fs::read_to_string(&stamp).ok().and_then(|built| Built::parse(&built)) {
        return Ok(built);
    }
    if work.exists() {
        fs::remove_dir_all(&work)?;
    }
    let mut c = cc::Build::new();
    c.cargo_metadata(false);
    let built = match job.objects(&[unit], &work, &c) {
        Ok(objects) => c.objects(objects).out_dir(folder).try_compile(&unit.name).map(|()| Built::Linked)?,
        // Only the macro knows whether the block is used, and only it can point at a token.
        Err(Failure::Refused(log)) if unit.is_blamed(&log) => Built::Refused(log),
        Err(failure) => return Err(failure.into()),
    };
    fs::write(stamp, built.to_string())?;
    Ok(built)
}

/// Everything in `folder` has the name of its unit in its own.
fn remove_unused(folder: &Path, units: &[Unit]) -> Result<(), Error> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !units.iter().any(|unit| entry.file_name().to_string_lossy().contains(&unit.name)) {
            let remove = if entry.file_type()?.is_dir() { fs::remove_dir_all } else { fs::remove_file };
            remove(entry.path())?;
        }
    }
    Ok(())
}

/// Maps `units` in order, on as many threads as Cargo has jobs.
fn in_parallel<T: Send>(units: &[Unit], work: impl Fn(&Unit) -> T + Sync) -> Vec<T> {
    let jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1).clamp(1, units.len().max(1));
    let waiting = Mutex::new(units.iter().enumerate());
    let next = || waiting.lock().ok()?.next();
    let run = || std::iter::from_fn(next).map(|(number, unit)| (number, work(unit))).collect::<Vec<_>>();
    let mut done: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(run)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
            .collect()
    });
    done.sort_by_key(|(number, _)| *number);
    done.into_iter().map(|(_, result)| result).collect()
}
