fn habits(o: Option<Option<i32>>) {
    koru::koru! { for(0..2) ! each i |> let x = i }
    koru::koru! { for(0..2) ! each i |> i.count_ones() }
    koru::koru! { { o } | some x if x > 1 |> _ | _ |> _ }
    koru::koru! { { o } | Some(None) | None |> _ | _ |> _ }
    koru::koru! { { o } | some none |> _ | _ |> _ }
    koru::koru! { { o } | some some x |> _ | _ |> _ }
    koru::koru! { { o } | _ => 0 }
    koru::koru! { { o } | _ -> if true { 1 } else { 2 } }
    koru::koru! { cond({ a: 1 }) | c { a: b } |> _ }
    koru::koru! { struct Local; }
}

fn main() {
    habits(None);
}
