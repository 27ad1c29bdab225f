fn main() {
    koru::koru! {
        import std/io

        std/io:print.ln("a") |> ~std/io:print.ln("b")
    }
}
