// A tor is a function, an `Outcome` and a `Handler`.
koru::koru! {
    /// Counts down to zero, for as long as the handler agrees.
    pub tor countdown { from: u32 }
    ! tick u32 -> bool
    ! ?halfway
    | lifted-off
    | held u32

    countdown = for(0..from)
    ! reverse-each n |> tick(n as u32): go |> if(go)
        | then when n as u32 == from / 2 |> halfway()
        | then |> _
        | else => held n as u32
    => lifted-off
}

fn main() {}
