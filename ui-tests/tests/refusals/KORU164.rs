fn main() {
    koru::koru! {
        import std/io

        capture { total: 0 }
        ! as cell |> captured { sum: cell.total + 1 }
        | captured last |> std/io:print.ln("{{ last.total:d }}")
    }
}
