fn main() {
    koru::koru! {
        capture { left: 100[i64] }
        ! as t |> [parallel]for(0..10)
            ! each i |> captured { left: t.left - i as i64 }
    }
}
