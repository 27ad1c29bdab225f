// Each fault is on its own token, and the block's tors still exist for Rust.
koru::koru! {
    tor weigh { grams: u32 }
    | light
    | heavy u32
    weigh = if(grams < 500)
    | then => light
    | else => heavy "a lot"

    tor sort { grams: u32 } -> u32
    sort = weigh(grams)
    | light -> 1

    tor stamp {}
    stamp = sort(gram: 20)
}

fn main() {
    stamp();
}
