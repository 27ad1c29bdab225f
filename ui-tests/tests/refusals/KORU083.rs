koru::koru! {
    [!] tor refund { skates: i64<!rented> } -> i64
    refund -> 5
}

fn main() {}
