fn main() {
    koru::koru! {
        tor width {} -> i64
        proc width { 80 }

        [comptime] width(): w |> println!("{w}")
    }
}
