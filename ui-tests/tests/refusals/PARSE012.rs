fn main() {
    koru::koru! {
        tor mask { a: u8, b: u8, c: u8 } -> u8
        mask -> a | b & c
    }
}
