//! Taps on tors whose payloads, callers or observers are Rust.
#![deny(warnings)]

use std::cell::RefCell;

use koru::koru;

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn log(line: impl ToString) {
    LOG.with_borrow_mut(|log| log.push(line.to_string()));
}

fn logged() -> String {
    LOG.take().join("; ")
}

/// Neither `Clone` nor `Copy`, so an observer can only borrow it.
#[derive(Debug, PartialEq)]
pub struct Parcel(String);

fn parcel(name: &str) -> Parcel {
    Parcel(name.into())
}

mod depot {
    use super::{Parcel, log};

    koru::koru! {
        pub tor sort<T> { item: T, parcel: Parcel } where T: std::fmt::Debug
        ! scan &str -> bool
        ! ?beep String
        | kept { item: T, parcel: Parcel }
        | lost

        sort = beep({ log("beep is built"); format!("{item:?}") }) |> scan(&parcel.0): ok |> if(ok)
        | then => kept { item, parcel }
        | else => lost

        sort -> *
        ! scan name |> { log(format_args!("scan {name}")) }
        ! beep text |> { log(format_args!("beep {text}")) }
        | kept { parcel } |> { log(format_args!("kept {}", parcel.0)) }
        | Transition t |> { log(format_args!("{} to '{}'", t.branch, t.destination)) }

        pub tor depth { n: u32 } -> u32
        depth = if(n == 0)
        | then -> 0
        | else |> depth(n: n - 1): d -> d + 1

        depth -> *
        | result |> { log(result) }

        pub tor parse { text: &str }
        | number u8
        #[from] | failed std::num::ParseIntError
        parse = { text.parse::<u8>()? }: n => number n

        pub tor chime {}
        ! ?one
        ! ?two
        ! ?three
        ! ?four u8
        chime = one() |> two() |> three() |> four(2 * 2)

        pub tor native { n: u8 } -> u8
        ! ?half u8
        proc native {
            half!(n / 2);
            n + u8::from(present!(half))
        }

        pub async tor wait { n: u8 } -> u8
        ! ask u8 -> u8
        wait = ask(n)

        parse -> *
        | failed why |> { log(why) }

        chime -> *
        ! Audit a |> { log(format_args!("{}={}", a.branch, a.payload)) }

        native -> *
        ! half |> { log(half) }
        | result |> { log(result) }

        wait -> *
        | result |> { log(result) }
    }
}

#[test]
fn a_call_from_rust_is_a_transition_in_the_tors_own_block() {
    struct Scanner;
    #[koru::handler]
    impl depot::sort::Handler for Scanner {
        fn scan(&mut self, name: &str) -> bool {
            log("handler");
            name == "books"
        }
    }
    assert!(
        matches!(depot::sort(7, parcel("books"), &mut Scanner), depot::sort::Outcome::Kept(kept) if kept.item == 7)
    );
    assert_eq!(logged(), "scan books; handler; kept to ''; kept books");
    assert!(matches!(depot::parse("x"), depot::parse::Outcome::Failed(_)));
    assert_eq!(logged(), "invalid digit found in string");
}

#[test]
fn each_call_is_seen_once() {
    assert_eq!(depot::depth(2), 2);
    assert_eq!(logged(), "0; 1; 2");
    assert_eq!(koru! { depot::depth(n: 1): d -> d }, 1);
    assert_eq!(logged(), "0; 1");
}

#[test]
fn another_block_arms_only_the_effects_that_it_names() {
    koru! {
        depot::sort(item: "x", parcel: parcel("toys"))
        ! scan _ -> false
        ! beep _ |> { log("arm") }
        | kept _ |> _
        | lost |> _

        depot::chime()
        ! two |> { log("arm") }
        ! four _ |> { log("arm") }

        depot::native(n: 8)

        depot::native(n: 8)
        ! half _ |> { log("arm") }
    }
    assert_eq!(logged(), "beep is built; beep \"x\"; arm; scan toys; lost to ''; two=; arm; four=4; arm; 8; 4; arm; 9");
}

#[test]
fn an_async_tor_is_observed_when_it_ends() {
    let mut future = std::pin::pin!(async {
        koru! {
            depot::wait(n: 4).await: n
            ! ask n -> n + 1
            -> n
        }
    });
    let polled = future.as_mut().poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    assert_eq!((polled, logged()), (std::task::Poll::Ready(5), "5".into()));
}

#[test]
fn observers_see_a_value_that_patterns_take_apart() {
    let is_heavy = |parcel: &Parcel| {
        log("guard");
        parcel.0.len() > 4
    };
    for name in ["piano", "pen", ""] {
        koru! {
            tor fetch { name: &str } -> Result<Parcel, String>
            fetch -> if (name.is_empty()) Err("nameless".to_string()) else Ok(parcel(name))

            tor truck { p: Parcel }
            truck = { drop(p) }

            tor bike { text: String }
            bike = { drop(text) }

            fetch -> *
            | Transition t |> { log(t.destination) }

            fetch -> bike
            | result r |> { log(format_args!("{r:?}")) }

            fetch(name)
            | ok p when is_heavy(&p) |> truck(p)
            | ok Parcel(mut text) |> bike(text: { text.push('!'); text })
            | err _ |> _
        }
    }
    assert_eq!(logged(), "guard; main:truck; guard; Ok(Parcel(\"pen\")); main:bike; ");
}

#[test]
fn observers_see_a_record_whose_fields_arms_take() {
    for kg in [1, 50] {
        koru! {
            tor weigh { kg: u32 }
            | weighed { kg: u32, parcel: Parcel }
            weigh => weighed { kg, parcel: parcel("box") }

            tor truck { parcel: Parcel }
            truck = { drop(parcel) }

            weigh -> *
            | weighed w |> { log(&w.parcel.0) }

            weigh -> truck
            | weighed { kg } |> { log(kg) }

            weigh(kg)
            | weighed { kg, parcel } when kg > 20 |> truck(parcel)
            | weighed { parcel } |> { drop(parcel) }
        }
    }
    assert_eq!(logged(), "box; 50; box");
}

#[test]
fn an_observer_neither_sees_nor_hides_the_callers_names() {
    fn count() -> u8 {
        9
    }
    let total = koru! {
        tor one {} -> u8
        one -> 1

        one -> *
        | result n |> { log(count() + n) }

        koru:start -> *
        | done |> { log("start") }

        koru:end -> *
        | done |> { log("end") }

        one(): count |> one(): n |> { log(format_args!("{count}{n}")) } -> count + n
    };
    assert_eq!((total, logged()), (2, "start; 10; 10; 11; end".into()));
}

mod meter {
    koru::koru! {
        import std/store

        pub state Meter
        std/store:new(used) { units: 0[i64] }

        [pure] pub tor draw { units: i64 } -> i64
        draw -> units

        pub tor total {} -> i64
        total -> used.units

        draw -> *
        | result units |> std/store:stored { used.units: used.units + units }
    }
}

#[test]
fn a_tor_whose_observer_uses_a_store_takes_the_state() {
    let mut state = meter::Meter::new();
    meter::draw(&mut state, 2);
    koru! { meter::draw(state: &mut state, units: 3) }
    assert_eq!(meter::total(&mut state), 5);
}

#[test]
fn taps_of_both_blocks_see_a_call_whose_result_is_dropped() {
    use depot::depth;
    koru! {
        depth -> *
        | result n |> { log(format_args!("here {n}")) }

        depot::depth(n: 0) |> depth(n: 0)
    }
    koru! { depth(n: 0) }
    assert_eq!(logged(), "0; here 0; 0; here 0; 0");
}
