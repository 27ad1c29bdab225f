fn main() {
    koru::koru! {
        import std/io
        import std/taps

        tor weigh { kg: i64 }
        | light
        | heavy i64
        weigh = if(kg > 20)
        | then => heavy kg
        | else => light

        tap(we*)
        | heavy _ |> print.ln("heavy")
    }
}
