fn main() {
    koru::koru! {
        import std/io

        tor flip { n: i64 }
        | heads
        | tails
        flip = if(n % 2 == 0)
        | then => heads
        | else => tails

        flip(n: 3)
        | heads |> std/io:print.ln("heads")
    }
}
