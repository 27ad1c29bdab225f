// Breadth-first search, with a list for the queue and a map for the distances.
import std/io
import std/list
import std/map
import std/panic

tor reach { m: *std/map:Map_i64_i64<map>, xs: *std/list:List_i64<list>, maze: string, at: i64, far: i64 }
reach = if(at >= 0 and at < maze.len and maze[@intCast(at)] != '#' and maze[@intCast(at)] != '\n')
| then |> std/map:contains(m, k: at)
    | yes |> _
    | no |> std/map:set(m, k: at, v: far) |> std/list:push(xs, v: at)

tor distance { m: *std/map:Map_i64_i64<map>, k: i64 } -> i64
distance = std/map:get(m, k)
| value far -> far
| missing |> std/panic:die(msg: "a queued cell has a distance")

tor solve { maze: string, width: i64 }
| steps i64
| walled-in

solve = std/map:new()
| err why |> std/panic:die(msg: why)
| map m |> std/list:new(i64)
    | err why |> std/panic:die(msg: why)
    | list xs |> reach(m, xs, maze, at: 0, far: 0) |> #next std/list:get(xs, i: 0)
        | out-of-bounds => walled-in
        | item at |> distance(m, k: at): far |> if(maze[@intCast(at)] == 'E')
            | then => steps far
            | else |> for([1, -1, width, -width])
                ! each move |> reach(m, xs, maze, at: at + move, far: far + 1)
                | done |> @next(i: next.i + 1)

std/io:read-stdin()
| ok maze |> solve(maze, width: 8)
    | steps n |> print.ln("{{ n:d }} steps")
    | walled-in |> print.ln("no way out")
| eof |> print.ln("no maze")
| failed why |> eprint.ln(why)
