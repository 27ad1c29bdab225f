import std/io
import parts/wheel

pub tor start { turns: usize }
! turned usize
start = for(0..turns)
! each i |> turned(i)

tor secret {}
secret = _

print.ln("engine loaded")
