// A missing file and a folder each end in their branch.
import std/io
import std/fs

tor show { path: string }
show = std/io:read-file(path)
| ok text |> print(text)
| not-found |> print.ln("not found")
| failed why |> print.ln(why)

show(path: "no-such-folder/almanac.txt")
show(path: ".")

std/fs:read-lines(path: ".")
! line l |> print.ln(l)
| done _ |> print.ln("done")
| failed why |> print.ln(why)

std/fs:write-file(path: "no-such-folder/almanac.txt", content: "frost")
| written |> print.ln("written")
| failed why |> print.ln(why)
