fn main() {
    koru::koru! {
        import std/io

        tor read { n: i64 }
        | ok i64
        | bad string
        read => ok n

        tor check { n: i64 }
        | fine
        | bad i64
        check => bad n

        read(n: 1) |> check()
        | fine |> _
        | bad _ |> std/io:print.ln("failed")
    }
}
