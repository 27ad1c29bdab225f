import std/io

tor self { self: i64, Self: i64, crate: { super: i64, self: i64 }, __: i64 }
! self i64
| Self
| self_
| _1
| __
self = self(self + Self + crate.super + crate.self + __) => __
self(self: 1, Self: 2, crate: { super: 3, self: 4 }, __: 5)
! self super |> std/io:print.ln("{{ super:d }}")
| Self |> _
| self_ |> _
| _1 |> _
| __ |> std/io:print.ln("ok")
