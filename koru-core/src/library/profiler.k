// A Chrome trace of every transition, written by taps.

* -> *
| Profile p |> record(p.source, p.branch, p.destination, at: p.timestamp_ns, is-pulse: false)
! Profile p |> record(p.source, p.branch, p.destination, at: p.timestamp_ns, is-pulse: true)

tor record { source: string, branch: string, destination: string, at: i64, is-pulse: bool }
proc record { koru::__private::profiler::record(source, branch, destination, at, is_pulse); }

// Sends the trace to this file, unless the variable `KORU_PROFILE` names one.
pub tor output { path: string }
proc output { koru::__private::profiler::set_output(path); }
