//! The user's cache folder, which several `koru` processes may use at once.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

const PROGRAM_LIFETIME: Duration = Duration::from_secs(60 * 60);
const RUNTIME_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const SWEEP_INTERVAL: Duration = Duration::from_secs(5 * 60);

/// A folder of the cache, which is ours alone until this is dropped, or the process ends.
pub struct Entry {
    pub path: PathBuf,
    lock: File,
}

/// The folder of the program that is built from these `inputs`.
pub fn program(inputs: impl Hash) -> Result<Entry> {
    Entry::lock(&area("programs", PROGRAM_LIFETIME)?, inputs)
}

/// The folder of the runtime that is built from these `inputs`.
pub fn runtime(inputs: impl Hash) -> Result<Entry> {
    Entry::lock(&area("runtimes", RUNTIME_LIFETIME)?, inputs)
}

impl Entry {
    /// Waits while another process is building there.
    fn lock(area: &Path, inputs: impl Hash) -> Result<Entry> {
        let mut key = DefaultHasher::new();
        inputs.hash(&mut key);
        let path = area.join(format!("{:016x}", key.finish()));
        loop {
            let lock = fs::create_dir_all(&path).and_then(|()| File::create(path.join("lock")));
            let lock = lock.and_then(|lock| lock.lock().map(|()| lock)).with_context(|| unusable(&path))?;
            // The process that we waited for may have been removing it.
            if path.join("lock").exists() {
                return Ok(Entry { path, lock });
            }
        }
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
    let stamp = area.join("swept");
    if age(&stamp).is_none_or(|age| age > SWEEP_INTERVAL) {
        let entries = File::create(stamp).and_then(|_| fs::read_dir(&area)).with_context(|| unusable(&area))?;
        // What cannot be removed now is tried again next time.
        entries.flatten().for_each(|entry| drop(expire(&entry.path(), lifetime)));
    }
    Ok(area)
}

fn expire(entry: &Path, lifetime: Duration) -> Result<()> {
    let lock = File::open(entry.join("lock"))?;
    lock.try_lock()?;
    if age(&entry.join("lock")).is_some_and(|age| age > lifetime) {
        fs::remove_dir_all(entry)?;
    }
    Ok(())
}

fn age(file: &Path) -> Option<Duration> {
    fs::metadata(file).ok()?.modified().ok()?.elapsed().ok()
}

fn unusable(path: &Path) -> String {
    format!("cannot use the cache folder `{}` (KORU_CACHE_DIR names another)", path.display())
}
