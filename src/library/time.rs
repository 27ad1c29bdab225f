//! `std/time`.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Nanoseconds since the first reading.
pub fn now() -> i128 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos().cast_signed()
}

/// Nanoseconds since the Unix epoch, or 0 if the clock is set before that.
pub fn epoch_ns() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as i64)
}

pub fn sleep(time: Duration) {
    crate::print::flush();
    std::thread::sleep(time);
}

/// Beats at whole periods from its start.
#[derive(Debug)]
pub struct Metronome {
    start: Instant,
    period: Duration,
    due: Duration,
}

impl Metronome {
    pub fn start(milliseconds: u64) -> Metronome {
        Metronome { start: Instant::now(), period: Duration::from_millis(milliseconds), due: Duration::ZERO }
    }

    /// Sleeps until the next beat, unless that is already late.
    pub fn wait(&mut self) {
        self.due = self.due.saturating_add(self.period);
        sleep(self.due.saturating_sub(self.start.elapsed()));
    }
}
