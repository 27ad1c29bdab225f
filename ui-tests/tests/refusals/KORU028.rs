fn main() {
    koru::koru! {
        import std/io

        if(2 > 1)
        | then |> std/io:print.ln("one")
        | then |> std/io:print.ln("two")
    }
}
