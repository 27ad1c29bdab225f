koru::koru! {
    [backend(zig)]
    tor next { n: u8 } -> u8
    next -> n + 1
}

fn main() {
    assert_eq!(next(1), 2);
}
