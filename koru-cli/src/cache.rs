//! The user's cache folder, which several `koru` processes may use at once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

/// A program is started within moments of its build.
const PROGRAM_LIFETIME: Duration = Duration::from_secs(60);
const RUNTIME_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A folder of the cache, which is ours alone until this is dropped, or the process ends.
pub struct Entry {
    pub path: PathBuf,
    lock: File,
}

/// A new folder to build a program in. It outlives this process, since the program takes the process over.
pub fn program() -> Result<Entry> {
    let area = area("programs", PROGRAM_LIFETIME)?;
    let folder = tempfile::Builder::new().prefix("").tempdir_in(&area).with_context(|| unusable(&area))?;
    Entry::lock(folder.keep())
}

/// The folder of the runtime that has this key. It waits while another process is building there.
pub fn runtime(key: u64) -> Result<Entry> {
    Entry::lock(area("runtimes", RUNTIME_LIFETIME)?.join(format!("{key:016x}")))
}

impl Entry {
    fn lock(path: PathBuf) -> Result<Entry> {
        let lock = fs::create_dir_all(&path).and_then(|()| File::create(path.join("lock")));
        let entry = Entry { lock: lock.with_context(|| unusable(&path))?, path };
        entry.lock.lock().with_context(|| unusable(&entry.path))?;
        Ok(entry)
    }
}

impl Drop for Entry {
    /// The lifetime counts from the last use. If that cannot be noted, the entry only expires sooner.
    fn drop(&mut self) {
        drop(self.lock.set_modified(SystemTime::now()));
    }
}

/// Gives a part of the cache, after removing the entries in it that have gone unused for `lifetime`.
fn area(name: &str, lifetime: Duration) -> Result<PathBuf> {
    let chosen = std::env::var_os("KORU_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("koru")));
    let area = std::path::absolute(root.context("there is no cache folder; name one in KORU_CACHE_DIR")?.join(name))?;
    fs::create_dir_all(&area).with_context(|| unusable(&area))?;
    for entry in fs::read_dir(&area).with_context(|| unusable(&area))?.flatten() {
        // What cannot be removed now is tried again next time.
        let _ = expire(&entry.path(), lifetime);
    }
    Ok(area)
}

fn expire(entry: &Path, lifetime: Duration) -> Result<()> {
    let lock = File::open(entry.join("lock"))?;
    if lock.metadata()?.modified()?.elapsed()? > lifetime {
        lock.try_lock()?;
        fs::remove_dir_all(entry)?;
    }
    Ok(())
}

fn unusable(path: &Path) -> String {
    format!("cannot use the cache folder `{}` (KORU_CACHE_DIR names another)", path.display())
}
