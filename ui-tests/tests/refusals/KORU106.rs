fn main() {
    koru::koru! {
        import std/io

        for(0..2)
        ! each i |> for(0..2)
            ! each i |> std/io:print.ln("{{ i:d }}")
    }
}
