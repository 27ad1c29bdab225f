fn main() {
    let kg = std::env::args().count() as i64;
    {
        #[inline]
        #[allow(
            unreachable_code,
            arithmetic_overflow,
            unconditional_panic,
            clippy::diverging_sub_expression,
            clippy::manual_range_contains,
            clippy::too_many_arguments
        )]
        fn __weigh(kg: i64) -> __weigh_types::Outcome<i64> {
            if kg > 20i64 {
                return __weigh_types::Outcome::Heavy(kg - 20i64);
            } else {
                return __weigh_types::Outcome::Light;
            }
        }
        mod __weigh_types {
            pub enum Outcome<T0> {
                Light,
                Heavy(T0),
            }
        }
        #[allow(
            unreachable_code,
            arithmetic_overflow,
            unconditional_panic,
            clippy::diverging_sub_expression,
            clippy::manual_range_contains,
            clippy::too_many_arguments
        )]
        {
            {
                match __weigh(kg) {
                    __weigh_types::Outcome::Light => {}
                    __weigh_types::Outcome::Heavy(over) => {
                        {
                            let _payload: i64 = over;
                            let _over: i64 = _payload;
                            if _over > 50i64 {
                                { std::process::abort() };
                            }
                        };
                        { std::process::exit(over as i32) };
                    }
                };
            };
        }
    }
}
