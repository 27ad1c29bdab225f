// The arm that three calls share stands once.
fn eighth(n: i64) -> Result<i64, i64> {
    koru::koru! {
        tor halve { n: i64 }
        | even i64
        | odd i64
        halve = if(n % 2 == 0) | then => even n / 2 | else => odd n

        tor keep { n: i64 } -> i64
        keep -> n

        halve(n) |> halve() |> halve() |> keep(): part
        | odd at -> Err(at)
        -> Ok(part)
    }
}

fn main() {}
