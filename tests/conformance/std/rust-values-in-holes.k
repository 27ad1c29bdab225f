// skip: file zig release (Rust values)
// A hole borrows a Rust value, and prints it through `Display` or `Debug`, or as the number that it turns out to be.
import std/fmt
import std/io
import std/testing

{ (String::from("tern"), vec![3u8, 171], 1.005f64, 'é') }: (bird, codes, ratio, letter)
|> print.ln("{{ bird:s:>6 }} {{ bird:any }} {{ bird.len():d:0>3 }} {{ codes:any }} {{ letter:s }}")
|> print.ln("{% for code in &codes %}{{ code:X:0>2 }} {% endfor %}{{ ratio:f:.2 }} {{ u8::MAX:d }} {{ bird.as_bytes()[0]:c }}")
|> print.ln("{% if codes.is_empty() %}none{% else %}{{ format!(\"{bird}!\"):s }}{% endif %}")
|> print.ln(bird)
|> std/fmt:ln("{{ bird:s }} {{ Some(ratio) }}"): line |> println!("{}", line.text)
|> assert(codes.len() == 2) |> assert.eq(expected: vec![3u8, 171], actual: codes)
|> { drop((bird, codes)) }
