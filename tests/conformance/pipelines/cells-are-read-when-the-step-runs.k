// An operator sees a cell as it was when its step ran, and `keep:` sees it as it is.
import std/io
import std/seq

capture { step: 1[usize], seen: 0[usize], marks: [1, 2, 3] }
! as c |> std/seq:of(0..4) |> std/seq:select(i => i * c.step): scaled |> std/seq:of(c.marks): marks
    |> captured { step: 100, marks[0]: 50 }
    |> for(scaled, keep: c.seen < 3)
        ! each v |> captured { seen: c.seen + v, step: 7 } |> std/io:print.ln("{{ v:d }}")
    |> std/seq:sum(from: marks): total |> std/io:print.ln("{{ total:d }}")
