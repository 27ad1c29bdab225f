//! States and obligations on Rust values, and across blocks.
#![deny(warnings)]

use std::cell::RefCell;

use koru::koru;

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn note(line: String) {
    LOG.with_borrow_mut(|log| log.push(line));
}

/// Neither `Copy` nor `Clone`, so an inserted call must move it exactly once.
pub struct Ticket(u32);

mod desk {
    use super::{Ticket, note};

    koru::koru! {
        pub tor issue { id: u32 } -> Ticket<open!>
        proc issue { Ticket(id) }

        pub tor stamp { ticket: Ticket<!open> } -> Ticket<stamped!>
        proc stamp { Ticket(ticket.0 + 100) }

        [!] pub tor cancel { ticket: Ticket<!open> }
        cancel = { note(format!("cancel {}", ticket.0)) }

        pub tor file { ticket: Ticket<!stamped> }
        file = { note(format!("file {}", ticket.0)) }

        pub tor punch { ticket: &mut Ticket<open>, holes: u32 }
        punch = { ticket.0 += holes }

        pub tor show { ticket: &Ticket<open|stamped> }
        show = { note(format!("show {}", ticket.0)) }

        pub tor pair { id: u32 }
        | both { first: Ticket<open!>, second: Ticket<open!> }
        | one Ticket<open!>
        pair = issue(id): first |> if(id > 1)
        | then |> issue(id: id + 1): second => both { first, second }
        | else => one first

        pub tor renew { ticket: Ticket<!open> }
        | again Ticket<open!>
        | final Ticket<stamped!>
        renew = if(ticket.0 < 3)
        | then => again Ticket(ticket.0 + 1)
        | else |> stamp(ticket): stamped => final stamped

        pub tor same { ticket: u32<S: _> } -> u32<S>
        same -> ticket

        pub tor serve { n: u32 }
        ! number u32
        serve = issue(id: n): ticket |> number(ticket.0) |> stamp(ticket) |> number(ticket.0)
    }
}

#[test]
fn inserted_calls_move_rust_values() {
    koru! {
        desk::issue(id: 1): a |> desk::issue(id: 2): b |> desk::stamp(ticket: b) |> { note(format!("{} {}", a.0, b.0)) }
    }
    assert_eq!(LOG.take(), ["1 102", "file 102", "cancel 1"]);
}

#[test]
fn a_reference_has_the_state_of_its_value() {
    koru! {
        desk::issue(id: 1): mut ticket |> desk::punch(ticket: &mut ticket, holes: 2) |> desk::stamp(ticket)
        |> desk::show(ticket: &ticket)
    }
    assert_eq!(LOG.take(), ["show 103", "file 103"]);
}

#[test]
fn rust_values_in_records_and_loops_are_settled() {
    for id in [1, 5] {
        koru! {
            desk::pair(id)
            | both { second } |> desk::show(ticket: &second)
            | one ticket |> #more desk::renew(ticket)
                | again next |> @more(ticket: next)
                | final _ |> _
        }
    }
    assert_eq!(LOG.take(), ["file 103", "show 6", "cancel 6", "cancel 5"]);
}

#[test]
fn an_async_discharger_is_awaited() {
    koru! {
        tor connect {} -> u32<live!>
        connect -> 7

        async tor hang-up { line: u32<!live> }
        hang-up = { note(format!("hang up {}", std::future::ready(line).await)) }

        async tor call {} -> u32
        call = connect(): line -> line + 1
    }
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    assert_eq!(std::pin::pin!(call()).poll(&mut context), std::task::Poll::Ready(8));
    assert_eq!(LOG.take(), ["hang up 7"]);
}

#[test]
fn each_path_settles_a_rust_value() {
    for urgent in [true, false] {
        koru! {
            desk::issue(id: 1): ticket |> if(urgent)
                | then |> desk::stamp(ticket): stamped |> desk::file(ticket: stamped)
            |> { note("next".into()) }
        }
    }
    assert_eq!(LOG.take(), ["file 101", "next", "cancel 1", "next"]);
}

#[test]
fn an_abandoned_callee_settles_before_its_caller() {
    let found = koru! {
        tor large {}
        | found u32
        | missing
        large = desk::issue(id: 9): _ |> desk::serve(n: 5)
            ! number n when n > 100 => found n
        => missing

        large()
        | found n -> n
        | missing -> 0
    };
    assert_eq!(found, 105);
    assert_eq!(LOG.take(), ["file 105", "cancel 9"]);
}

#[test]
fn a_question_mark_discharges() {
    fn check(text: &str) -> Result<u32, std::num::ParseIntError> {
        koru! {
            desk::issue(id: 1): a |> { text.parse::<u32>()? }: n |> desk::stamp(ticket: a) -> Ok(n)
        }
    }
    assert_eq!(check("7"), Ok(7));
    assert!(check("x").is_err());
    assert_eq!(LOG.take(), ["file 101", "cancel 1"]);
}

mod exits {
    use super::desk::{issue, serve};

    koru::koru! {
        pub tor read { text: &str }
        | number u32
        #[from] | bad std::num::ParseIntError
        read = issue(id: 1): _ |> serve(n: 2)
            ! number _ |> issue(id: 3): _ |> { text.parse::<u32>()? }: n => number n
        => number 0

        pub tor half { n: u32 } -> Option<u32>
        half = issue(id: n): _ |> { n.checked_sub(2)? }: m -> Some(m / 2)
    }
}

#[test]
fn a_question_mark_discharges_in_a_tor_and_in_an_arm() {
    use exits::{half, read};
    assert!(matches!(read("x"), read::Outcome::Bad(why) if why.to_string().contains("digit")));
    assert_eq!(LOG.take(), ["cancel 3", "cancel 2", "cancel 1"]);
    assert!(matches!(read("4"), read::Outcome::Number(4)));
    assert_eq!(LOG.take(), ["cancel 3", "cancel 2", "cancel 1"]);
    assert_eq!((half(1), half(6)), (None, Some(2)));
    assert_eq!(LOG.take(), ["cancel 1", "cancel 6"]);
}

#[test]
fn what_rust_gets_back_is_its_own() {
    let ticket = koru! { desk::issue(id: 3): ticket -> ticket };
    assert_eq!(LOG.take(), [""; 0]);
    desk::file(desk::stamp(ticket));
    assert_eq!((desk::same(4), LOG.take()), (4, vec!["file 103".into()]));
}
