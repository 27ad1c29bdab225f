import std/io

tor seed {} -> { grid: [2][3]i64, at: { r: usize, c: usize } }
seed -> { grid: [[0; 3]; 2], at: { r: 1, c: 2 } }

seed(): start |> capture { start }
! as t |> captured { grid[t.at.r][t.at.c]: 5, at.c: 0, grid[t.at.r][t.at.c]: 6, grid[0]: [1, 2, 3] }
| captured end |> print.ln("{{ end.grid[1][2]:d }} {{ end.grid[1][0]:d }} {{ end.grid[0][1]:d }} {{ start.grid[1][2]:d }}")
