koru::koru! {
    tor hand-out {}
    ! ?pair i64<rented!>
    hand-out = pair(40)
}

fn main() {}
