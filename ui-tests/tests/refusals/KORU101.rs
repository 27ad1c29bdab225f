fn main() {
    koru::koru! {
        import std/io

        if(2 > 1)
        | then yes |> std/io:print.ln("yes")
    }
}
