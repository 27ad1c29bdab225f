fn main() {
    koru::koru! {
        tor rent {} -> i64<rented!>
        rent -> 40

        tor give-back { skates: i64<!rented> }
        give-back = _

        rent(): skates |> for(0..3)
        ! each _ |> give-back(skates)
    }
}
