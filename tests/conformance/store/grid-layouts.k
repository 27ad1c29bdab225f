// Both layouts behave alike, a block swaps, and an ending leaves a sweep.
import std/io
import std/grid

[layout(row)]std/grid:new(rows, dimensions: 2x2) { heat: 0.5[f32], open: true[bool], n: 0[u16] }
[layout(column)]std/grid:new(columns, size: 4) { n: 3[u16] }

tor first-shut {} -> f32
first-shut = std/grid:sweep(rows)
! sweep c when !c.open -> c.heat
-> -1.0

first-shut(): none |> std/io:print.ln("{{ none:f }}")
std/grid:stored { rows[1, 1].open: false, rows[3].heat: 2.5, rows[0].n: columns[0].n, columns[0].n: rows[0].n }
first-shut(): heat |> std/io:print.ln("{{ heat:f }}")

std/grid:for(0..2, rows)
! reverse-each i |> std/io:print.ln("{{ rows[i].n:d }} {{ columns[i as u128].n:d }} {{ rows[i].heat:f }}")
