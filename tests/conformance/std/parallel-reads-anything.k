// A parallel body may read outer handles and text, change its own handles, print, and leave the loop.
import std/io
import std/list

tor total { xs: *std/list:List_i64<list> } -> i64
total = std/list:len(xs): n |> capture { sum: 0[i64] }
! as t |> [parallel]for(0..n)
    ! each i |> std/list:get(xs, i)
        | item v |> captured { sum: t.sum + v }
        | out-of-bounds |> _
| captured all -> all.sum

tor scratch { word: string } -> i64
scratch = capture { sum: 0[i64] }
! as t |> [parallel]for(0..word.len)
    ! each i |> std/list:new(i64)
        | list xs |> std/list:push(xs, v: word[i]) |> total(xs): v |> captured { sum: t.sum + v } |> print(".")
        | err why |> print.ln(why)
| captured all -> all.sum

tor find { wanted: usize }
| found
| missing
find = [parallel]for(0..50)
! each i when i * i == wanted => found
| done => missing

print("<") |> scratch(word: "abc"): n |> print.ln("> {{ n:d }}")
find(wanted: 49)
| found |> print.ln("found")
| missing |> print.ln("missing")
