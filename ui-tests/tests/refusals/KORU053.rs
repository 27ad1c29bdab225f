fn main() {
    koru::koru! {
        import std/io

        cond(7)
        | c _ |> std/io:print.ln("small")
        | c n when n > 5 |> std/io:print.ln("large")
    }
}
