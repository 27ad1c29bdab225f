fn main() {
    koru::koru! {
        tor sign { n: i64 } -> i64
        sign = if(n < 0)
        | then -> -1
        | else |> 1
    }
}
