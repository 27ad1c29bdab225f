import std/io

tor whole { a: i8, b: i8, wide: i128, huge: u128 }
whole = print.ln("{{ a / b:d }} {{ a % b:d }} {{ @divFloor(a, b):d }} {{ @mod(a, b):d }} {{ @abs(a):d }} {{ a >> 1:d }} {{ ~a:d }}")
    |> print.ln("{{ wide / (b as i128):d }} {{ wide < huge:any }} {{ huge as f32:f }} {{ wide as u8:d }} {{ huge >> 127:d }} {{ @min(a, b) *% 2:d }}")

tor real { x: f64, y: f32 }
real = print.ln("{{ x % 2.0:f }} {{ @mod(x, 2.0):f }} {{ @mod(x, -2.0):f }} {{ @divFloor(x, 2.0):f }} {{ @round(x):f }} {{ @trunc(y):f }}")
    |> print.ln("{{ x as i8:d }} {{ x as u64:d }} {{ y as i128:d }} {{ @max(x, 1.0):f }} {{ @min(y, 1.0):f }} {{ x == x:any }} {{ y * 0.1:f }}")

for([-128i8, -7, 127])
! each a |> for([-3i8, 2])
    ! each b |> whole(a, b, wide: -170141183460469231731687303715884105728, huge: 340282366920938463463374607431768211455)
for([-5.5, 2.5, -0.0, 1e30, 0.0])
! each x |> real(x, y: x as f32) |> real(x: x / x, y: (1.0 / x) as f32)
