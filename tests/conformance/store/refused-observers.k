// Each observer here breaks one rule.
import std/io
import std/store

std/store:new(till) { cash: i64, rate: f64 }
! cash v when v > 0 |> std/io:print.ln("up")
! inserted _ |> std/io:print.ln("new")
! updated { old, new } |> std/io:print.ln("changed")
! rate v -> v

std/store:new(crates, capacity: 4) { code: i64 }
! code v |> std/io:print.ln("code")
! removed { kg } |> std/io:print.ln("gone")

std/store:clear(crates)

std/store(till)
! coins v |> std/io:print.ln("coins")

std/store:rule(crates)
! row { [row]c, [ordinal]n } |> std/io:print.ln("row")

[name(twice)]std/store:rule(crates)
! row _ |> std/io:print.ln("one")

[name(twice)]std/store:rule(crates)
! row _ |> std/io:print.ln("two")

[depends_on(nothing)]std/store:rule(crates)
! row _ |> std/io:print.ln("three")

[name(hen)|depends_on(egg)]std/store:rule(crates)
! row _ |> std/io:print.ln("hen")

[name(egg)|depends_on(hen)]std/store:rule(crates)
! row _ |> std/io:print.ln("egg")

for(0..2)
! each _ |> std/store:rule(crates)
    ! row _ |> std/io:print.ln("nested")
