// Zig works out whatever it knows while it compiles, and would refuse these where Koru only faults if they are reached.
import std/io
import std/args

const { zero: 0[i64], top: 255[u8], none: [0u8; 0] }

std/args:count(): given |> if(given > 9)
| then |> print.ln("{{ 7 / zero:d }} {{ 7 % zero:d }} {{ top + top:d }} {{ top << top:d }} {{ none[given]:d }}")
| else |> print.ln("{{ top +% top:d }} {{ top as i8:d }} {{ 1.0 / (zero as f64):f }} {{ -(zero as f64):f }} {{ none.len:d }}")
