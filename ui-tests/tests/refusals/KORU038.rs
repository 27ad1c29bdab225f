fn main() {
    koru::koru! {
        import std/fmt
        import std/io

        std/fmt:ln("bay {{ 4:d }}"): tag |> std/io:print.ln(tag)
    }
}
