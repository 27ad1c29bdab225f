// Evaluated calls leave one literal, and no trace of their tors.
const VOLUME: i64 = koru::koru! {
    [comptime] tor cube { n: i64 } -> i64
    cube -> n * n * n

    tor halve { n: i64 } -> i64
    halve -> n / 2

    [comptime] tor shrink { n: i64 }
    | some i64
    | none
    shrink = halve(n): h |> if(h > 0)
    | then => some h
    | else => none

    cube(n: 2): a |> cube(n: a): b |> shrink(n: b)
    | some h -> h
    | none -> 0
};

fn main() {}
