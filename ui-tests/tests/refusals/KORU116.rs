koru::koru! {
    import std/string

    tor size { s: *std/string:String<std/string:view> } -> usize
    size = std/string:len(s)
}

fn main() {}
