import std/io

tor take { small: u8, big: u128, low: i128, real: f32 }
take = print.ln("{{ small:d }} {{ big:d }} {{ low:d }} {{ real:d }}")

take(small: 1000 - 900, big: 340282366920938463463374607431768211455, low: -170141183460469231731687303715884105728, real: 3)
print.ln("{{ (1 << 70) >> 68:d }} {{ 7 / 2:d }} {{ 7.0 / 2:d }} {{ -7 % 2:d }} {{ -9223372036854775808:d }} {{ -128[i8]:d }}")
