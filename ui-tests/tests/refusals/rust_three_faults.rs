koru::koru! {
    tor weigh { kg: i64 }
    | light
    | heavy i64
    weigh = if(kg < 5) | then => light | else => hevy kg

    tor width { text: string } -> i64
    width = double(n: text.len): n -> n

    tor double { n: i64 } -> i64
    double = weigh(kg: n)
    | light -> n
}

fn main() {
    let _: i64 = width("a") + double(1);
    let _: weigh::Outcome = weigh(1);
}
