const VOLUME: i64 = {
    #[allow(
        unreachable_code,
        arithmetic_overflow,
        unconditional_panic,
        clippy::diverging_sub_expression,
        clippy::manual_range_contains,
        clippy::too_many_arguments
    )] { 256i64 }
};
fn main() {}
