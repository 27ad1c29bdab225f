// The step of a label loop is inlined, and the jump is a `continue`.
fn gcd(a: u64, b: u64) -> u64 {
    koru::koru! {
        tor euclid { a: u64, b: u64 }
        | again { a: u64, b: u64 }
        | found u64

        euclid = if(b == 0)
        | then => found a
        | else => again { a: b, b: a % b }

        #round euclid(a, b)
        | again next |> @round(next.a, next.b)
        | found divisor -> divisor
    }
}

fn main() {}
