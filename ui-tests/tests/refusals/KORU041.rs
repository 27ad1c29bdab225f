fn main() {
    koru::koru! {
        tor step { n: i64 }
        | more i64
        | done
        step = if(n > 0)
        | then => more n - 1
        | else => done

        step(n: 3)
        | more left |> @again(n: left)
        | done |> _
    }
}
