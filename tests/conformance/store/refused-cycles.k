// A cycle is refused once, at its first observer.
import std/store

std/store:new(ping) { i64 }

std/store(pong)
! pong v |> std/store:stored { ping: v }

std/store:new(pong) { i64 }

std/store(ping)
! ping v when false |> std/store:stored { pong: v }

std/store:new(cells, capacity: 9) { age: i64 }

std/store:rule(cells)
! row c when c.age > 3 |> std/store:insert(cells) { age: 0 }

std/store:new(leaves, capacity: 9) { next: i64 }
! removed { next } |> std/store:take(leaves[next])
    | item _ |> _

std/store:new(limit) { i64 }
std/store:new(level) { i64 }

std/store(level)
! level v when v > limit |> std/store:stored { limit: v }

std/store:stored { ping: 1 }
