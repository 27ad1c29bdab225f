fn main() {
    koru::koru! {
        import std/list

        std/list:new(f64)
        | list _ |> _
        | err _ |> _
    }
}
