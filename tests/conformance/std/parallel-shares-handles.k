// Threads read an outer map and text, and both can be changed again after the loop.
import std/fmt
import std/io
import std/panic
import std/string
import std/string-map

tor score { m: *std/string-map:Map_string_i64<map>, s: *std/string:String<instance> } -> i64
score = capture { sum: 0 }
! as t |> [parallel]for(0..600)
    ! each i |> std/fmt:ln("{{ s:S }}{{ i % 3 }}"): key |> std/string-map:get(m, k: key.text)
        | value v |> captured { sum: t.sum + v + s.data.len as i64 }
        | missing |> _
| captured all -> all.sum

std/string-map:new()
| err why |> std/panic:die(msg: why)
| map m |> std/string:from-page(text: "kk")
    | err why |> std/panic:die(msg: why)
    | ok page |> std/string:take(s: page): s |> std/string-map:set(m, k: "kk1", v: 10) |> score(m, s): before
        |> std/string:pop-char(s) |> std/string-map:set(m, k: "k0", v: 1) |> std/string-map:set(m, k: "k2", v: 2)
        |> score(m, s): after |> print.ln("{{ before:d }} {{ after:d }} {{ s:S }}")
