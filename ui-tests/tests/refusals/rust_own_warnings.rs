#![deny(warnings)]

koru::koru! {
    tor coin { unused: i64 }
    | heads i64
    | tails
    coin => tails
}

fn main() {
    koru::koru! {
        coin(unused: 1)
        | heads also-unused |> todo!()
        | tails |> { Some(1) }
            | some mine |> { let other = 2; }
            | none |> _
    }
    coin(2);
}
