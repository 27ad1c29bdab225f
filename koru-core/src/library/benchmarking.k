// Repeats a piece of work for a given time.

import std/time

[outside] pub tor run { seconds: i64 }
! pass
| done { passes: i64, seconds: f64 }

run = std/time:now(): start |> #again measure(start, passes: 0)
| took { passes, ns } when ns < seconds as i128 * 1_000_000_000 |> pass() |> @again(passes: passes + 1)
| took { passes, ns } => done { passes, seconds: ns as f64 / 1e9 }

tor measure { start: i128, passes: i64 }
| took { passes: i64, ns: i128 }

measure = std/time:now(): end => took { passes, ns: end - start }
