fn main() {
    koru::koru! {
        tor wash {}
        ! progress i64
        wash = if(progress)
        | then |> progress(50)
    }
}
