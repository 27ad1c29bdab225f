fn main() {
    koru::koru! {
        import std/io

        const { loads: [3, 5, 8] }
        [parallel]for(loads)
        ! each kg |> std/io:print.ln("{{ kg:d }}")
    }
}
