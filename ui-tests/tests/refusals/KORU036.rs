fn main() {
    koru::koru! {
        import std/io

        tor origin {} -> { x: i64, y: i64 }
        origin -> { x: 0, y: 0 }

        origin(): { z } |> std/io:print.ln("here")
    }
}
