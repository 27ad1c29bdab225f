import std/io

tor safe { d: i64, none: ?i64, some: ?i64 }
safe = print.ln("{{ d != 0 and 1 / d > 0:any }} {{ d == 0 || 1 / d > 0:any }} {{ if (d == 0) 0 else 1 / d:d }} {{ some orelse 1 / d:d }}")
|> print.ln("{{ none orelse 2 + 3:d }} {{ 1 + if (d == 0) 2 else 3 * 10:d }} {{ !(d == 0) == false:any }} {{ some == 4:any }} {{ none != null:any }}")

safe(d: 0, some: 4)
