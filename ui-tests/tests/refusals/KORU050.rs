fn main() {
    koru::koru! {
        import std/io

        cond(7)
        | c n when n > 5 |> std/io:print.ln("large")
    }
}
