fn eighth(n: i64) -> Result<i64, i64> {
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
        fn __halve(n: i64) -> __halve_types::Outcome<i64, i64> {
            if (n % 2i64) == 0i64 {
                return __halve_types::Outcome::Even(n / 2i64);
            } else {
                return __halve_types::Outcome::Odd(n);
            }
        }
        mod __halve_types {
            pub enum Outcome<T0, T1> {
                Even(T0),
                Odd(T1),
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
            'flow_: {
                {
                    let _at: i64 = 'branch_: {
                        let _survivor: i64 = 'scope__1: {
                            match __halve(n) {
                                __halve_types::Outcome::Even(_payload) => {
                                    break 'scope__1 _payload;
                                }
                                __halve_types::Outcome::Odd(_payload_1) => {
                                    break 'branch_ _payload_1;
                                }
                            };
                        };
                        let _survivor_1: i64 = 'scope__2: {
                            match __halve(_survivor) {
                                __halve_types::Outcome::Even(_payload_2) => {
                                    break 'scope__2 _payload_2;
                                }
                                __halve_types::Outcome::Odd(_payload_3) => {
                                    break 'branch_ _payload_3;
                                }
                            };
                        };
                        let _survivor_2: i64 = 'scope__3: {
                            match __halve(_survivor_1) {
                                __halve_types::Outcome::Even(_payload_4) => {
                                    break 'scope__3 _payload_4;
                                }
                                __halve_types::Outcome::Odd(_payload_5) => {
                                    break 'branch_ _payload_5;
                                }
                            };
                        };
                        break 'flow_ Ok(_survivor_2);
                    };
                    break 'flow_ Err(_at);
                };
            }
        }
    }
}
fn main() {}
