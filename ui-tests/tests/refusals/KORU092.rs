fn main() {
    koru::koru! {
        import std/io

        tor double { n: i64 } -> i64
        double -> n * 2

        tor greet { name: string }
        greet = std/io:print.ln("hello, {{ name:s }}")

        double(n: 21) |> greet()
    }
}
