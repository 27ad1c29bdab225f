///The types of the tor `countdown`.
pub mod countdown {
    ///How `countdown` ended.
    #[must_use]
    pub enum Outcome {
        ///The branch `lifted-off`.
        LiftedOff,
        ///The branch `held`.
        Held(u32),
    }
    ///Answers the effects of `countdown` from plain Rust.
    pub trait Handler {
        ///The effect `tick`.
        fn tick(&mut self, payload: u32) -> bool;
        ///The effect `halfway`.
        fn halfway(&mut self) {}
        #[doc(hidden)]
        #[inline]
        fn __koru_has(&self, _: &str) -> bool {
            true
        }
    }
    #[doc(hidden)]
    pub enum __Pulse<T0, T1> {
        Tick(T0),
        Halfway(T1),
    }
    #[doc(hidden)]
    pub enum __Reply<T0> {
        Tick(T0),
        __Plain,
    }
    #[doc(hidden)]
    pub enum __Tor {}
    #[doc(hidden)]
    pub mod __carriers {
        pub use {
            __koru_7afeaebe739567bc_1_0 as share, __koru_7afeaebe739567bc_1 as whole,
        };
    }
    #[doc(hidden)]
    pub mod __links {}
}
impl countdown::__Tor {
    #[inline]
    #[allow(
        unreachable_code,
        arithmetic_overflow,
        unconditional_panic,
        clippy::diverging_sub_expression,
        clippy::manual_range_contains,
        clippy::too_many_arguments
    )]
    #[doc(hidden)]
    pub fn run(
        from: u32,
        present: [bool; 2usize],
        mut handler: impl ::koru::__private::FnMut(
            countdown::__Pulse<u32, ()>,
        ) -> ::koru::__private::Resumed<countdown::__Reply<bool>>,
    ) -> ::koru::__private::Resumed<countdown::Outcome> {
        let _bound: usize = from as usize;
        let (mut _low, mut _high): (usize, usize) = (0usize, _bound);
        while _low < _high {
            _high -= 1;
            let _n: usize = _high;
            let _go: bool = match handler(countdown::__Pulse::Tick(_n as u32)) {
                ::koru::__private::Continue(countdown::__Reply::Tick(_resumed)) => {
                    _resumed
                }
                ::koru::__private::Break(_) => {
                    return ::koru::__private::Break(::koru::__private::Stop);
                }
                _ => ::koru::__private::unreachable(),
            };
            if _go {
                if (_n as u32) == (from / 2u32) {
                    let _ = if present[1usize] {
                        match handler(countdown::__Pulse::Halfway(())) {
                            ::koru::__private::Continue(_) => {}
                            ::koru::__private::Break(_) => {
                                return ::koru::__private::Break(::koru::__private::Stop);
                            }
                        }
                    };
                }
            } else {
                return ::koru::__private::Continue(countdown::Outcome::Held(_n as u32));
            }
        }
        ::koru::__private::Continue(countdown::Outcome::LiftedOff)
    }
}
#[inline]
#[allow(
    unreachable_code,
    arithmetic_overflow,
    unconditional_panic,
    clippy::diverging_sub_expression,
    clippy::manual_range_contains,
    clippy::too_many_arguments
)]
/// Counts down to zero, for as long as the handler agrees.
/**
```text
tor countdown { from: u32 }
! tick u32 -> bool
! ?halfway
| lifted-off
| held u32
```*/
pub fn countdown(
    from: u32,
    handler: &mut (impl countdown::Handler + ?::koru::__private::Sized),
) -> countdown::Outcome {
    ::koru::__private::finished(
        countdown::__Tor::run(
            from,
            [true, countdown::Handler::__koru_has(&*handler, "halfway")],
            #[inline(always)]
            |__pulse| ::koru::__private::Continue(
                match __pulse {
                    countdown::__Pulse::Tick(__payload) => {
                        let __reply = countdown::Handler::tick(&mut *handler, __payload);
                        countdown::__Reply::Tick(__reply)
                    }
                    countdown::__Pulse::Halfway(()) => {
                        let __reply = countdown::Handler::halfway(&mut *handler);
                        countdown::__Reply::__Plain
                    }
                },
            ),
        ),
    )
}
fn main() {}
