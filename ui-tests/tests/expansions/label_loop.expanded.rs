fn gcd(a: u64, b: u64) -> u64 {
    {
        #[allow(
            unreachable_code,
            arithmetic_overflow,
            unconditional_panic,
            clippy::diverging_sub_expression,
            clippy::manual_range_contains,
            clippy::too_many_arguments
        )]
        {
            'flow_: {
                let mut _a: u64 = a;
                let mut _b: u64 = b;
                'again_: loop {
                    if _b == 0u64 {
                        break 'flow_ _a;
                    } else {
                        let _b_1: u64 = _a % _b;
                        {
                            (_a, _b) = (_b, _b_1);
                            continue 'again_;
                        };
                    }
                }
            }
        }
    }
}
fn main() {}
