// A for tag takes ranges, arrays, slices and strings.
import std/io

tor show { rows: [2][2]i64, names: []string, word: string }
show = print.ln("{% for row in rows %}({% for v in row %}{{ v:d }};{% endfor %}){% endfor %}")
    |> print.ln("{% for name in names %}{{ name:s }}{% for _ in 0..name.len %}.{% endfor %}{% endfor %}")
    |> print.ln("{%for b in word%}{{b:c}}={{b:x}} {%endfor%}{% for i in 3..1 %}never{% endfor %}|")

show(rows: [[1, 2], [3, 4]], names: ["ab", "c"], word: "Hi")
