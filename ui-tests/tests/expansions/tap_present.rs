fn main() {
    let kg = std::env::args().count() as i64;
    koru::koru! {
        tor weigh { kg: i64 }
        | light
        | heavy i64
        weigh = if(kg > 20)
        | then => heavy kg - 20
        | else => light

        weigh -> *
        | heavy over when over > 50 |> { std::process::abort() }

        weigh(kg)
        | light |> _
        | heavy over |> { std::process::exit(over as i32) }
    }
}
