fn main() {
    koru::koru! {
        import std/comptime

        [comptime] tor pairs { n: i64 } -> i64
        pairs = if(n % 2 == 0)
        | then -> n / 2
        | else |> std/comptime:error(message: "the count must be even")

        pairs(n: 7)
    }
}
