import std/io

tor open { path: string }
| ok i64
| bad string
open = if(path == "")
| then => bad "no path"
| else => ok @intCast(path.len)
tor read { fd: i64 }
! progress i64
| ok u8
| bad string
read = progress(fd) |> if(fd > 3)
| then => bad "too long"
| else => ok @intCast(fd)
tor decode { byte: u8 }
! progress i64
| ok string
| bad string
decode = progress(-1) |> if(byte == 1)
| then => bad "too short"
| else => ok "fine"
tor load { path: string }
| ok string
| bad string
load = open(path) |> read() |> decode()
! progress n |> print.ln("at {{ n:d }}")
| bad why => bad "load: " ++ why

for(["", "a", "ab", "abcd"])
! each path |> load(path)
    | ok text |> print.ln(text)
    | bad why |> print.ln(why)
