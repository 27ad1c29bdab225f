//! Tors as plain Rust sees them.

use koru::koru;

/// The user's own names, which generated ones must not meet.
#[derive(Debug, Clone, PartialEq)]
struct Outcome(u8);
#[derive(Debug, Clone, PartialEq)]
struct Charge(u8);
struct Handler;
type Result<T> = std::result::Result<T, Handler>;

koru! {
    #[derive(Debug, Clone, PartialEq)]
    tor poll { limit: i64, at: { x: i64, y: i64 } }
    ! seen i64
    ! ?idle
    ! ?rate i64 -> bool
    ! pick string | keep i64 | drop
    | full { at: i64, note: string }
    | empty

    poll = seen(at.x + at.y) |> idle() |> pick("a" ++ "b")
    | keep k when rate |> rate(k): good => full { at: k + @intFromBool(good), note: "rated" }
    | keep k => full { at: k, note: if (idle) "idle" else "busy" }
    | drop => empty
}

koru! {
    #[derive(Debug, PartialEq)]
    tor bill { amount: u8 }
    ! charge { inner: Charge } -> Result<Outcome>
    | outcome Outcome
    | result { tries: Option<self::Charge> }

    bill = charge(inner: Charge(amount))
    | ok o => outcome o
    | err Handler => result { tries: Some(Charge(1)) }

    tor gen { type: i64 } -> { loop: i64 }
    gen -> { loop: type }

    tor net.open {} -> i64
    net.open -> 1

    [rename(reopen)] tor net-open {} -> i64
    net-open -> 2

    tor maybe { on: bool }
    | ?yes
    maybe = if(on) | then => yes

    tor echo { handler: &str, state: i64, present: i64 }
    ! ?trim &str -> &str
    | length usize
    echo = if(trim)
    | then |> trim(handler): t => length t.len() + @as(usize, @intCast(state + present))
    | else => length 0
}

#[derive(Default)]
struct Least(Vec<String>);

#[koru::handler]
impl poll::Handler for Least {
    fn seen(&mut self, n: i64) {
        self.0.push(n.to_string());
    }

    #[cfg(any())]
    fn idle(&mut self) {}

    fn pick(&mut self, name: &str) -> poll::PickAnswer {
        self.0.push(name.into());
        poll::PickAnswer::Keep(5)
    }
}

struct Unmarked;

impl poll::Handler for Unmarked {
    fn seen(&mut self, _: i64) {}

    fn pick(&mut self, _: &str) -> poll::PickAnswer {
        poll::PickAnswer::Keep(5)
    }
}

const AT: poll::At = poll::At { x: 1, y: 2 };

#[test]
fn presence_follows_the_methods_that_are_written() {
    let mut least = Least::default();
    assert_eq!(poll(0, AT, &mut least), poll::Outcome::Full(poll::Full { at: 5, note: "busy".into() }));
    assert_eq!(least.0, ["3", "ab"]);
}

#[test]
fn a_handler_may_be_a_trait_object() {
    let handler: &mut dyn poll::Handler = &mut Least::default();
    assert!(matches!(poll(0, AT, handler), poll::Outcome::Full(poll::Full { at: 5, .. })));
}

#[test]
#[should_panic = "the handler of `poll` has no method for `rate`"]
fn without_the_attribute_every_effect_is_present() {
    let _ = poll(0, AT, &mut Unmarked);
}

#[test]
fn generated_names_do_not_meet_the_users() {
    struct Bank;

    impl bill::Handler for Bank {
        fn charge(&mut self, charge: bill::Charge) -> Result<Outcome> {
            if charge.inner.0 > 0 { Ok(Outcome(charge.inner.0)) } else { Err(Handler) }
        }
    }

    assert_eq!(bill(3, &mut Bank), bill::Outcome::Outcome(Outcome(3)));
    assert_eq!(bill(0, &mut Bank), bill::Outcome::Result(bill::Result { tries: Some(Charge(1)) }));
}

#[test]
fn names_follow_rusts_rules() {
    let r#gen::Output { r#loop } = r#gen(4);
    assert_eq!((r#loop, net_open(), reopen()), (4, 1, 2));
    assert!(matches!((maybe(true), maybe(false)), (Some(maybe::Outcome::Yes), None)));
}

#[test]
fn a_reply_may_borrow_from_its_pulse() {
    struct Trim;

    impl echo::Handler for Trim {
        fn trim<'t>(&mut self, text: &'t str) -> &'t str {
            text.trim()
        }
    }

    assert!(matches!(echo(" ab ", 10, 100, &mut Trim), echo::Outcome::Length(112)));
    assert_eq!(koru! { echo(handler: "abc", state: 0, present: 0) ! trim t -> &t[1..] | length n -> n }, 2);
}
