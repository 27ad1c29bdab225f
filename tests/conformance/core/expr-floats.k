import std/io

tor real { x: f64, y: f32, zero: f64 }
real = print.ln("{{ @floor(x):d }} {{ @ceil(x):d }} {{ @round(x):d }} {{ @trunc(x):d }} {{ @abs(x):d }} {{ x % 2:d }} {{ @as(i32, @intFromFloat(x)):d }}")
|> print.ln("{{ y + 0.2:d }} {{ 0.1 + zero + 0.2:d }} {{ 1 / zero:d }} {{ zero / zero == zero / zero:any }} {{ -zero:d }} {{ @as(f32, @floatCast(x)):d }}")
|> print.ln("{{ @sin(zero):d }} {{ @cos(zero):d }} {{ @exp(zero):d }} {{ @log(zero + 1):d }} {{ @tan(zero):d }} {{ @min(x, y):d }} {{ @max(x, y, 3):d }}")

real(x: -2.5, y: 0.1, zero: 0)
