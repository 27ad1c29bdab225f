// The fold walks the Koru implementation of a tor that runs a proc, and defers a void proc.
// skip: zig (an untagged proc is Rust)
import std/io

tor place {} -> string
place -> "folded"
proc place { "ran".into() }

tor note { n: i64 }
proc note { println!("note {n}"); }

tor both {} -> string
both = for(0..2)
! each i |> note(n: i as i64 * 10)
| done |> place()

[comptime] both(): w |> print.ln(w)
place(): w |> print.ln(w)
