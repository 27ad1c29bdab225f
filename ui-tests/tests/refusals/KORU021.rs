fn main() {
    koru::koru! {
        import std/io

        tor flip { n: i64 }
        | heads
        | tails
        flip = if(n % 2 == 0)
        | then => heads
        | else => tails

        for(0..3)
        ! each i |> flip(n: i as i64)
            | heads |> std/io:print.ln("heads")
        | tails |> std/io:print.ln("tails")
    }
}
