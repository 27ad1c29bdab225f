import std/io

const { word: "né" }
for(1..3)
! each end |> print.ln(word[0..end])
