fn main() {
    koru::koru! {
        tor wash {}
        ! ?progress i64
        wash = progress(50)

        wash()
        ! progress _ |> _
    }
}
