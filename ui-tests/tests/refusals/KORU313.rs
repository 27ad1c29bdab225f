fn main() {
    koru::koru! {
        [comptime(steps: 1000)] capture { sum: 0[usize] }
        ! as t |> for(0..2000)
            ! each i |> captured { sum: t.sum + i }
    }
}
