// A write to a value store retests the guards that read it: once for a value store, once per row for a container.
import std/io
import std/store

std/store:new(limits) { most: 10[i64], unused: i64 }
std/store:new(tank) { level: 7[i64] }
std/store:new(pipes, capacity: 4) { flow: i64 }

std/store(tank)
! level v when v > limits.most |> std/io:print.ln("tank {{ v:d }}")

std/store(limits)
! most v |> std/io:print.ln("limit {{ v:d }}")

std/store:watch(pipes)
! flow v when v > limits.most |> std/io:print.ln("pipe {{ v:d }}")

std/store:insert(pipes) { flow: 20 } |> std/store:insert(pipes) { flow: 3 } |> std/store:insert(pipes) { flow: 6 }
| row h |> std/store:stored { limits.unused: 1 } |> std/store:stored { limits.most: 5 } |> std/store:stored { pipes[h].flow: 8 }
