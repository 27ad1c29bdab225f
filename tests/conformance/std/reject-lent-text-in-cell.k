// Nor can a slice of it be kept in a cell.
import std/string

capture { last: "" }
! as c |> std/string:split(s: "a b", sep: " ")
    ! piece p |> captured { last: p[0..1] }
    | done _ |> _
