import std/io

tor sample {}
! at { name: string, place: { x: f64, y: i8 }, open: bool }
! all []const i64
! maybe ?i64
! beat
sample = at(name: "a \"b\"", place: { y: -2, x: 1.5 }, open: true) |> all([1, 2]) |> maybe(3) |> beat()

sample -> *
! Audit { branch, payload, timestamp_ns } |> print.ln("{{ branch:s }}=<{{ payload:s }}> {{ timestamp_ns > 1_600_000_000_000_000_000:any }}")

sample()
! at _ |> _
! all _ |> _
! maybe _ |> _
! beat |> _
