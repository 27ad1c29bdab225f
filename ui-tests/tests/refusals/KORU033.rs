koru::koru! {
    tor give-back { skates: i64<rented!> }
    give-back = _
}

fn main() {}
