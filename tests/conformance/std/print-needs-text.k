// Without a template, a print takes a string; the record of `std/fmt:ln` is not one.
import std/io
import std/fmt

print.ln(42)
std/fmt:ln("bay"): tag |> print.ln(tag)
std/fmt:ln("lost")
