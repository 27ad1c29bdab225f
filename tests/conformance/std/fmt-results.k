// Each result is separate, a hole needs no spec, and `fmt.blk` decodes escapes and adds no newline.
import std/io
import std/fmt

tor label { n: i64, high: u8 }
label = std/fmt:ln("bay {{ n }}"): first
    |> std/fmt:ln("{{ first.text }}/{{ n > 3 }}/{{ high:c }}"): { text }
    |> std/fmt:fmt.blk { <{{ text }}>\t! }: one
    |> std/fmt:fmt.blk {
        a\\b
          {{ n:d:3 }}
    }: two
    |> print("{{ first.text:s }} {{ one:s }} {{ two:s }}")
    |> std/io:free(content: one)

label(n: 4, high: 200)
