import std/io

capture { names: [""; 3], r: [{ s: "", n: 0 }; 2] }
! as c |> captured { names[1]: "x" ++ c.names[0], r[1].s: c.names[1] ++ "y", names[0]: c.r[1].s[1..] }
| captured c |> for(c.names)
    ! each s |> std/io:print.ln("[{{ s:s }}]")
