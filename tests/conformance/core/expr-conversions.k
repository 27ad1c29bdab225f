import std/io

tor wide { a: i64, b: f64, c: ?i64, d: []u8, e: i128, f: ?i64 }
wide = print.ln("{{ a:d }} {{ b:d }} {{ c.?:d }} {{ d.len:d }} {{ e:d }} {{ f == null:any }}")
tor narrow { byte: u8, real: f32, size: usize, minus: i8 }
narrow = wide(a: byte, b: real, c: byte, d: [1, 2, 3], e: size, f: null)
|> print.ln("{{ minus < size:any }} {{ byte + 1000[i16]:d }} {{ if (byte > 0) byte else 70000[u32]:d }}")
|> print.ln("{{ minus as u8:d }} {{ byte as i8:d }} {{ real as i64:d }} {{ true as u8:d }} {{ 1e20 * real as f64 > 0:any }} {{ (real * 1000) as u8:d }}")

narrow(byte: 200, real: 1.5, size: 7, minus: -1)
