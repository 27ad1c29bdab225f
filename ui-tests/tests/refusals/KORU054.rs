fn main() {
    koru::koru! {
        import std/io

        for(0..3)
        ! each i |> std/io:print.ln("{{ i:d }}")
        | done |> _
    }
}
