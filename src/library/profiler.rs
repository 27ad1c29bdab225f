//! `std/profiler`: writes transitions in the Chrome trace format, as a JSON array.
//!
//! A tap sees only where calls end. So each event is the time from the transition before it, on the same thread, up
//! to this one. The file is whole JSON after every write, so a trace survives a panic or a kill.

use std::cell::Cell;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write as _};
use std::path::PathBuf;
use std::string::String;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::time::epoch_ns;

const VARIABLE: &str = "KORU_PROFILE";
const DEFAULT_PATH: &str = "koru-profile.json";
/// About 130 MB of trace. Viewers take little more.
const MOST_EVENTS: usize = 1_000_000;
/// Events wait in memory until they fill this many bytes, or until one comes this long after the last write.
const BATCH_BYTES: usize = 64 << 10;
const BATCH_NS: i64 = 200_000_000;
const CLOSING: &str = "\n]\n";

struct Trace {
    path: Option<PathBuf>,
    file: Option<File>,
    waiting: String,
    events: usize,
    /// When the first event came, and when the file was last written.
    origin: i64,
    written: i64,
}

static TRACE: Mutex<Trace> =
    Mutex::new(Trace { path: None, file: None, waiting: String::new(), events: 0, origin: 0, written: 0 });

/// One thread's row in the viewer.
struct Track {
    number: usize,
    /// When its last event was done with.
    idle_since: Cell<Option<i64>>,
}

impl Drop for Track {
    fn drop(&mut self) {
        trace().write();
    }
}

std::thread_local! {
    static TRACK: Track = {
        static TRACKS: AtomicUsize = AtomicUsize::new(1);
        Track { number: TRACKS.fetch_add(1, Ordering::Relaxed), idle_since: Cell::new(None) }
    };
}

fn trace() -> MutexGuard<'static, Trace> {
    TRACE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Chooses the file. What has been written to another stays there.
pub fn set_output(path: &str) {
    let mut trace = trace();
    if std::env::var_os(VARIABLE).is_none() && trace.path.as_ref().is_none_or(|known| known.as_os_str() != path) {
        (trace.path, trace.file) = (Some(path.into()), None);
    }
}

pub fn record(source: &str, branch: &str, destination: &str, at: i64, is_pulse: bool) {
    // A thread that is being torn down has no track any more.
    _ = TRACK.try_with(|track| {
        let mut trace = trace();
        if trace.events == 0 {
            (trace.origin, trace.written) = (at, at);
        }
        if trace.events < MOST_EVENTS {
            let since = track.idle_since.get().filter(|_| source != "koru:start").unwrap_or(at).min(at);
            let (start, length) = (Micros(since - trace.origin), Micros(at - since));
            let (kind, process, thread) = (if is_pulse { "pulse" } else { "outcome" }, std::process::id(), track.number);
            // Koru's names hold no character that JSON escapes.
            _ = write!(
                trace.waiting,
                ",\n{{\"name\":\"{source}\",\"cat\":\"{kind}\",\"ph\":\"X\",\"ts\":{start},\"dur\":{length},\
                \"pid\":{process},\"tid\":{thread},\"args\":{{\"branch\":\"{branch}\",\"destination\":\"{destination}\"}}}}"
            );
        } else if trace.events == MOST_EVENTS {
            std::eprintln!("koru: the profile ends after {MOST_EVENTS} events; mark hot tors `[opaque]` to see more");
        }
        trace.events = trace.events.saturating_add(1);
        if source == "koru:end" || trace.waiting.len() >= BATCH_BYTES || at - trace.written >= BATCH_NS {
            trace.write();
            trace.written = at;
        }
        track.idle_since.set(Some(epoch_ns()));
    });
}

impl Trace {
    /// A profile that cannot be written ends with one message, and the program goes on.
    fn write(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let named = || std::env::var_os(VARIABLE).map_or(DEFAULT_PATH.into(), PathBuf::from);
        let path = self.path.get_or_insert_with(named).clone();
        if let Err(error) = self.append(&path) {
            std::eprintln!("koru: cannot write the profile to `{}`: {error}", path.display());
            self.events = usize::MAX;
        }
        self.waiting.clear();
    }

    fn append(&mut self, path: &std::path::Path) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file.seek(SeekFrom::End(-(CLOSING.len() as i64))).map(|_| file)?,
            None => {
                self.waiting.replace_range(..1, "[");
                self.file.insert(File::create(path)?)
            }
        };
        self.waiting.push_str(CLOSING);
        file.write_all(self.waiting.as_bytes())
    }
}

/// Nanoseconds, shown in the format's unit.
struct Micros(i64);

impl std::fmt::Display for Micros {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{:03}", self.0.max(0) / 1000, self.0.max(0) % 1000)
    }
}
