// A monotonic clock, and waiting on it.

[outside] pub tor now {} -> i128
proc now { koru::__private::time::now() }

[outside] pub tor elapsed { start: i128 } -> { ns: i128, us: f64, ms: f64, s: f64 }
elapsed = now(): end |> units(ns: end - start)

tor units { ns: i128 } -> { ns: i128, us: f64, ms: f64, s: f64 }
units -> { ns, us: ns as f64 / 1e3, ms: ns as f64 / 1e6, s: ns as f64 / 1e9 }

[outside] pub tor sleep-ms { ms: u64 }
proc sleep-ms { koru::__private::time::sleep(::core::time::Duration::from_millis(ms)); }

[outside] pub tor sleep-s { s: u64 }
proc sleep-s { koru::__private::time::sleep(::core::time::Duration::from_secs(s)); }

// Each tick is timed from the call, so a slow arm does not make the later ones drift.
[outside] pub tor every { ms: u64, count: usize }
! tick usize
| ?done

proc every {
    let mut metronome = koru::__private::time::Metronome::start(ms);
    for beat in 0..count {
        metronome.wait();
        tick!(beat);
    }
    Some(Outcome::Done)
}
