fn main() {
    koru::koru! {
        import std/io

        for(0..3)
        ! each i when i == 0 |> std/io:print.ln("first")
        ! each _ |> std/io:print.ln("later")
        ! each _ |> std/io:print.ln("again")
    }
}
