import std/io

tor show { text: string }
show = print.ln(text)

show(text: "(https://x) // no comment")
show(text: "{} {0} %s %d {{ x }} \\n \"q\" $x #y @z")
print.ln("a { b } c }} {s} \\ \x41\t|> ! |")
