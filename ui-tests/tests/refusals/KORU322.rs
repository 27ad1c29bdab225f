fn main() {
    koru::koru! {
        import std/testing
        import std/time

        tor is-late { deadline: i128 } -> bool
        is-late = std/time:now(): t -> t > deadline

        test("a deadline passes") {
            is-late(deadline: 5): late |> assert(late)
        }
    }
}
