// A float prints as its shortest decimal, and `.digits` rounds that half away from zero.
import std/io

tor show { v: f64 }
show = print.ln("{{ v:f }}|{{ v:d:.2 }}|{{ v:f:.0 }}|{{ v:f:_>8.1 }}")

tor narrow { v: f32 }
narrow = print.ln("{{ v:f }} {{ v:any }} {{ v / 0.0:f }} {{ (v - v) / 0.0:f:.2 }} {{ -(v - v):f }}")

show(v: 7.0)
show(v: 1.005)
show(v: -99.96)
show(v: 1.5e-7)
show(v: 1.2e21)
narrow(v: 0.1)
