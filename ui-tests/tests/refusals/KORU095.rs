koru::koru! {
    import std/fmt

    tor label { n: i64 } -> string
    label = std/fmt:ln("no. {{ n:d }}"): line -> line.text
}

fn main() {}
