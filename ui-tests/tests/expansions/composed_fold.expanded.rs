const VOLUME: i64 = {
    #[allow(unreachable_code, arithmetic_overflow, unconditional_panic)] { 256i64 }
};
fn main() {}
