fn main() {
    koru::koru! {
        import std/io

        tor count { n: usize }
        ! tick usize
        count = for(0..n)
        ! each i |> tick(i)

        count(n: 3)
        ! tick i |> std/io:print.ln("{{ i:d }}")
        |* |> std/io:print.ln("done")
    }
}
